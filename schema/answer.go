package schema

// An Answer starts each document that a command prints with --json. A command that
// fails before it has more to say prints only this.
type Answer struct {
	// Format is 1. Later releases add fields, and keep those there are.
	Format int `json:"format"`
	// ExitCode is the command's own.
	ExitCode int `json:"exit_code"`
	// Error says what went wrong, if the command itself did.
	Error string `json:"error,omitempty"`
}

// Head lets a command fill in the Answer of any document.
func (a *Answer) Head() *Answer { return a }

// A RunAnswer is what `cupel run --json` prints. It covers this run alone, and the fields
// that result.json has too mean the same.
type RunAnswer struct {
	Answer
	// Out is the absolute path of the output folder.
	Out      string `json:"out,omitempty"`
	Narrowed bool   `json:"narrowed,omitempty"`
	// Remaining counts the mutants that survived or are uncovered, and that the policy does not accept.
	Remaining int `json:"remaining"`
	// Mutants has those first, in the order in which to work on them. The accepted and the
	// undecided follow, and in a narrowed run all others.
	Mutants  []MutantAnswer      `json:"mutants"`
	Mutation map[string]Mutation `json:"mutation,omitempty"`
	Prove    map[string]Proof    `json:"prove,omitempty"`
	Fuzz     map[string]Fuzz     `json:"fuzz,omitempty"`
	Property map[string]Property `json:"property,omitempty"`
	Verdicts map[string]Verdict  `json:"verdicts"`
	Steps    []Step              `json:"steps"`
	// Updated has the mutation blocks as the output folder now has them, if this run updated an earlier one.
	Updated map[string]Totals `json:"updated,omitempty"`
}

// Totals are the main fields of a Mutation.
type Totals struct {
	Score      *float64 `json:"score"`
	LogicScore *float64 `json:"logic_score"`
	TotalScore *float64 `json:"total_score"`
	Mutants    int      `json:"mutants"`
	Detected   int      `json:"detected"`
	Survived   int      `json:"survived"`
	Uncovered  int      `json:"uncovered"`
	Pending    int      `json:"pending"`
}

// A ShowAnswer is what `cupel show --json` prints.
type ShowAnswer struct {
	Answer
	// Edited says that the mutant's file is no longer as it was tested.
	Edited bool `json:"edited,omitempty"`
	// Mutants has the mutant once for each block that made it.
	Mutants []MutantAnswer `json:"mutants"`
}

// A MutantAnswer is all that a program needs to act on one mutant.
type MutantAnswer struct {
	ID    string `json:"id"`
	Block string `json:"block"`
	// File is relative to the project, with forward slashes.
	File     string `json:"file"`
	Function string `json:"function"`
	// Start and End enclose Original in the file as it was tested. End is just past it.
	Start       Position `json:"start"`
	End         Position `json:"end"`
	Original    string   `json:"original"`
	Replacement string   `json:"replacement"`
	// Diff has the changed lines, each after "-" or "+", for reading.
	Diff    string       `json:"diff"`
	Mutator string       `json:"mutator"`
	Class   Class        `json:"class"`
	Status  MutantStatus `json:"status"`
	// Finding, from `run`, numbers the remaining mutants from 1. Those with one number are likely to die by one test.
	Finding int `json:"finding,omitempty"`
	// Doubt says why it may well change nothing.
	Doubt string `json:"doubt,omitempty"`
	// Reason says why it survived, or how its killer failed.
	Reason string `json:"reason,omitempty"`
	// Accepted is the policy's reason for living with it.
	Accepted string `json:"accepted,omitempty"`
	// Change says what a change has to do with it, in a run that compares with a base.
	Change Blame `json:"change,omitempty"`
	// Witness is an input that tells it from the real code. LikelyEquivalent says that a long search found none.
	Witness          string       `json:"witness,omitempty"`
	LikelyEquivalent bool         `json:"likely_equivalent,omitempty"`
	KilledBy         []TestAnswer `json:"killed_by,omitempty"`
	// CoveredBy has the tests that reach it: from `run` the first five. Covering counts them all.
	CoveredBy []TestAnswer `json:"covered_by,omitempty"`
	Covering  int          `json:"covering"`
}

// A TestAnswer names a test. File is left out where it is not known.
type TestAnswer struct {
	File string `json:"file,omitempty"`
	Name string `json:"name"`
}
