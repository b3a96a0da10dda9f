//go:build !linux

package opened

// Watch counts nothing on this system.
func Watch(string, []string) (stop func() map[string]int) {
	return func() map[string]int { return nil }
}
