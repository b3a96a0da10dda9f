//go:build !linux

package world

// A watcher that is never quiet makes Reset look at each file.
type watcher struct{}

func (*watcher) watch([]string) {}
func (*watcher) quiet() bool    { return false }
func (*watcher) close()         {}
