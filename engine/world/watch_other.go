//go:build !linux

package world

// A watcher that never works makes Reset look at each file.
type watcher struct{ opens bool }

func (*watcher) watch([]string)                        {}
func (*watcher) working() bool                         { return false }
func (*watcher) drain(func(string, string, bool)) bool { return true }
func (*watcher) quiet() bool                           { return false }
func (*watcher) close()                                {}
