// Package sandbox keeps the processes of one workspace from harming anything else.
//
// A Box has a supervisor: this same program, started once, which forks the box's processes for it.
// So a process costs a message, and not a sandbox of its own.
//
//	cupel                          supervisor                      tests
//	  Box.Launch ── channel ──►    a spawner's thread ── fork ──►  write, connect, kill
//	  watcher  ◄────────────────── seccomp notifications ──────────────┘
//
// What holds the tests in depends on the Level:
//
//	             Namespaces                               Landlock
//	files        writes go to overlays, which Reset drops writes are refused
//	processes    see only each other                      can't signal others, from Linux 6.12
//	network      a loopback of their own, or the host's   the host's
//
// The watcher notes each call that would have gone another way without the box, as a Refusal.
// By those the engine knows which results it can't trust, and what a suite needs.
package sandbox

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/cupel/cupel/schema"
)

// A Plan says what a box allows. Its paths are absolute, and have no links.
type Plan struct {
	Level schema.IsolationLevel
	// OwnNetwork needs namespaces.
	OwnNetwork bool
	// Own are the workspace's folders, and Writable the further paths that may really be written.
	Own, Writable []string
	// Installed are folders among Own whose files are hard links, which other workspaces share. Spared are
	// patterns, over paths from Project, for what tools may leave there from one reset to the next.
	Installed, Spared []string
	Project           string
	// Caches may really be written while the box shares them. Under Landlock, files can always be added there.
	Caches []string
	// Guarded are the user's project and home folder, which get overlays wherever they are.
	Guarded []string
	// Repository is the user's git folder. Git tries to touch objects there, and copes with a refusal.
	Repository string
	// Learn lets writes through under Landlock, and only notes them.
	Learn bool
	// Servers says that the box will be asked for servers.
	Servers bool
}

// A Patience says when the box's processes count as stuck, before their time limit.
type Patience struct {
	// Limit is the time limit. Once they have had Waiting, they are stuck if nothing will wake them within it.
	Limit, Waiting time.Duration
	// Working, unless it is zero, bounds the time in which any of them is on a core.
	Working time.Duration
}

// A Need is a kind of thing that a box can keep from a process.
type Need int

// The needs.
const (
	// Network is an address beyond the box's own loopback.
	Network Need = iota
	// Socket is a Unix socket of the host, which an overlay hides.
	Socket
	// Write changes a file, and Entry makes or removes a name in a folder.
	Write
	Entry
	// Signal is to a process outside the box.
	Signal
	// Supervisor says that the box itself broke down.
	Supervisor
)

// A Refusal is something that a process tried, and would have got without the box.
type Refusal struct {
	Need Need
	// What is the address, path or process.
	What string
}

func (r Refusal) String() string {
	return fmt.Sprintf([...]string{
		Network: "a connection to %s", Socket: "a connection to %s", Write: "a write to %s", Entry: "a change of %s",
		Signal: "a signal to %s", Supervisor: "to go on, as %s",
	}[r.Need], r.What)
}

// Within reports whether a path is one of some others, or below one.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		relative, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(relative)
	})
}
