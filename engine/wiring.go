package engine

// A Wiring is a Weaving in a form that works under any test command, in one workspace.
// The woven code finds its request and its log by paths that are written into it.
type Wiring struct {
	// Files are written into the workspace, over those of the Weaving.
	Files map[string][]byte
	// Env is added to the command's environment.
	Env []string
	// Alone has the numbers of further mutants that it does not hold.
	Alone []int
	// Select empties the log and asks for a mutant, or with zero for a trace.
	// Unless Switches is set, it is asked only for traces.
	Select   func(mutant int) error
	Switches bool
	// Reached returns the marks that a trace reached, each once for every process that did.
	Reached func() ([]int, error)
}
