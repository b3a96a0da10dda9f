// Package bill splits bills.
package bill

// Split shares some cents among people as evenly as it can.
func Split(cents, people int) []int {
	shares := make([]int, people)
	for i := range shares {
		shares[i] = cents / people // The bug: the remainder is lost.
	}
	return shares
}
