package switchboard

// Int returns an integer constant, or what the mutant makes of it.
//
//go:norace
//go:noinline
func Int(site int, original int64) int64 {
	if Variant[site] == 0 || At(site) == 0 {
		return original
	}
	return int64(values[site].bits)
}

// Uint is Int for unsigned types.
//
//go:norace
//go:noinline
func Uint(site int, original uint64) uint64 {
	if Variant[site] == 0 || At(site) == 0 {
		return original
	}
	return values[site].bits
}

// Float is Int for floating-point types.
//
//go:norace
//go:noinline
func Float(site int, original float64) float64 {
	if Variant[site] == 0 || At(site) == 0 {
		return original
	}
	return values[site].float
}

// String is Int for strings.
//
//go:norace
//go:noinline
func String(site int, original string) string {
	if Variant[site] == 0 || At(site) == 0 {
		return original
	}
	return values[site].text
}

// Bool is Int for booleans.
//
//go:noinline
func Bool(site int, original bool) bool {
	return original == (At(site) == 0)
}
