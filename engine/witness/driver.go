package witness

import (
	"context"
	"io"
)

// A Driver replays cases in the woven program.
//
// Its process speaks JSON, a value on each line. It starts with a Reply for loading the project.
// For each Request it sends such a Reply again, and then one for each case.
type Driver struct {
	// Calls are those that the project's tests made.
	Calls []Recorded
	// Start starts a process with a mutant on, or with zero one that traces. Two may run at once.
	Start func(ctx context.Context, mutant int) (io.ReadWriteCloser, error)
	// Marks returns the mutants and marks that a site of a Reply stands for. If it is nil, sites are marks.
	Marks func(site int) []int
	// Alone has the numbers of further mutants that it can't switch on.
	Alone []int
	// Suits reports whether a test file can take a case. If it is nil, each can.
	Suits func(file string, steps Case) bool
}

// A Recorded call is one that a test made into the project. A Ref in it names the ID of the call that gave the object.
type Recorded struct {
	ID int `json:"id"`
	// File has the test, and is relative to the project.
	File string `json:"file"`
	Call Value  `json:"call"`
}

// A Request asks for some cases to be run, with a mutant on or else traced.
type Request struct {
	Mutant int `json:"mutant"`
	// Reload asks for the project to be loaded anew first, with the mutant on.
	Reload bool   `json:"reload"`
	Cases  []Case `json:"cases"`
}

// A Reply says how loading went, or a case.
type Reply struct {
	// Stale says that this process can't load the project again. It is then replaced.
	Stale bool `json:"stale,omitempty"`
	// Sites are those that a trace reached.
	Sites []int `json:"sites,omitempty"`
	// Signatures are those of the project's functions, and of the methods of each type when it first turns up.
	Signatures []Signature `json:"signatures,omitempty"`
	// Outcome is nil for a case that can't be built, or that does not end.
	Outcome *Outcome `json:"outcome,omitempty"`
}

// A Signature shows how a function or method is called.
type Signature struct {
	// Call has an example or a Hole for each argument that is needed, and for the receiver.
	Call Value `json:"call"`
	// Optional has further arguments as its Items and Keys.
	Optional Value `json:"optional"`
}

// An Outcome is all that can be seen after a case.
type Outcome struct {
	// Steps has one for each step that began.
	Steps []Result `json:"steps"`
	// Error is how the last of those failed.
	Error *Error `json:"error,omitempty"`
	// Arguments are the Items of the last step as it left them. Those that it can't have changed are Opaque.
	Arguments []Value `json:"arguments,omitempty"`
	// Printed is what the case printed, or warned of. No test checks it.
	Printed string `json:"printed,omitempty"`
}

// A Result is what one step gave, as it is when the case has ended.
type Result struct {
	Values []Value `json:"values"`
	// Type names that of the first value, if it is an object that later steps may use.
	Type string `json:"type,omitempty"`
	// Fallible says that an error is returned after the Values, and Awaited that they came as a promise.
	Fallible bool `json:"fallible,omitempty"`
	Awaited  bool `json:"awaited,omitempty"`
	// Held says that the first value must be in a variable for its methods to be called.
	Held bool `json:"held,omitempty"`
}

// An Error is an exception, a panic, or an error that was returned.
type Error struct {
	// Class is a Name.
	Class   Value  `json:"class"`
	Message string `json:"message"`
	// Fault marks what the language raises for a mistake, such as a missing attribute. No test pins one.
	Fault bool `json:"fault,omitempty"`
}
