// Package activity tells what a tree of processes is doing, in terms that a busy machine does not change.
package activity

import "time"

// A Sample is one look at all descendants of a process.
type Sample struct {
	// Runnable counts the threads that want a core, or wait for a disk.
	Runnable int
	// CPU is the processor time that they have had, with that of the children that they waited for.
	CPU time.Duration
	// Resident is their memory, in bytes.
	Resident uint64
}
