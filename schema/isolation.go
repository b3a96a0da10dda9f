package schema

import "slices"

// An IsolationLevel says what keeps tests from harming the machine.
type IsolationLevel string

// The levels.
const (
	// NoIsolation is a copy of the project, and no more.
	NoIsolation IsolationLevel = "none"
	// Landlock refuses writes outside the workspace.
	Landlock IsolationLevel = "landlock"
	// Namespaces lets such writes succeed in a private layer, and gives each worker its own processes and loopback.
	Namespaces IsolationLevel = "namespaces"
)

// IsolationLevels returns the levels, weakest first.
func IsolationLevels() []IsolationLevel { return []IsolationLevel{NoIsolation, Landlock, Namespaces} }

// Below reports whether a level is weaker than another.
func (l IsolationLevel) Below(other IsolationLevel) bool {
	return slices.Index(IsolationLevels(), l) < slices.Index(IsolationLevels(), other)
}

// Isolation is the least that any tests of a run got.
type Isolation struct {
	Level IsolationLevel `json:"level"`
	// Network is "private" if every worker had a loopback of its own and nothing else, and otherwise "host".
	Network string `json:"network"`
	// Writable has the paths outside the workspaces that tests could really change, whatever the level.
	Writable []string `json:"writable,omitempty"`
	// Notes say why it is not more.
	Notes []string `json:"notes,omitempty"`
}

// Join returns the least of two. Either may be nil.
func (i *Isolation) Join(other *Isolation) *Isolation {
	if i == nil {
		return other
	}
	if other == nil {
		return i
	}
	joined := *i
	if other.Level.Below(i.Level) {
		joined.Level = other.Level
	}
	if other.Network != i.Network {
		joined.Network = "host"
	}
	joined.Writable = slices.Compact(slices.Sorted(slices.Values(slices.Concat(i.Writable, other.Writable))))
	joined.Notes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(i.Notes, other.Notes))))
	return &joined
}
