package shipping

// Days returns how long a parcel travels.
func Days(kilometres int, express bool) int {
	if express && kilometres < 1000 {
		return 1
	}
	return 2 + kilometres/500
}
