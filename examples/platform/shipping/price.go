// Package shipping prices parcels.
package shipping

// Price returns the cost of a parcel in cents.
func Price(grams int) int {
	if grams <= 500 {
		return 400
	}
	return 400 + (grams-500)/10
}
