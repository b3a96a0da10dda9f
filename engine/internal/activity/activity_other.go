//go:build !linux || !(amd64 || arm64)

package activity

// Supported reports whether processes can be watched on this system.
func Supported() bool { return false }

// Own is never called here.
func Own() Sample { return Sample{} }

// Memory is never called here.
func Memory() uint64 { return 0 }
