package switchboard

// Each workspace gets this file with values of its own.
const (
	sites  = 1
	folder = ""
)
