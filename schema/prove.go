package schema

// A ProofVerdict says whether a test tells the worlds before and after a fix apart.
type ProofVerdict string

// The verdicts of a proof.
const (
	Proven       ProofVerdict = "PROVEN"
	NotProven    ProofVerdict = "NOT_PROVEN"
	Inconclusive ProofVerdict = "INCONCLUSIVE"
)

// A Proof is the result of a prove block, and what `cupel prove --json` prints.
type Proof struct {
	Verdict ProofVerdict `json:"verdict"`
	// Reason says why, and what to do about it.
	Reason string `json:"reason"`
	// NotAFix says what else the change is, where an advisory proof has nothing to advise.
	NotAFix string     `json:"not_a_fix,omitempty"`
	Before  ProofWorld `json:"before"`
	After   ProofWorld `json:"after"`
	// Subjects are the tests that the change added or edited.
	Subjects []ProofTest `json:"subjects"`
	// Others are the other tests that broke, or may have.
	Others []ProofTest `json:"others,omitempty"`
	// Fix has the files in which the two worlds differ.
	Fix []string `json:"fix,omitempty"`
	// Unsure has the changed files that may be the product's or the tests'. Both worlds have today's.
	Unsure []UnsureFile `json:"unsure,omitempty"`
	// Differences names the dependencies and tools that differ between the worlds.
	Differences []string `json:"differences,omitempty"`
	// Hunks and Mutants are measured on request, and never change the verdict.
	Hunks   []ProofChange `json:"hunks,omitempty"`
	Mutants []ProofChange `json:"mutants,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
	Seconds float64       `json:"seconds"`
	// TestSeconds is the part of Seconds that the test runs took.
	TestSeconds float64 `json:"test_seconds"`
}

// An UnsureFile is one whose side cupel can't tell.
type UnsureFile struct {
	File string `json:"file"`
	Why  string `json:"why"`
}

// A ProofWorld sums up what the subjects did in one world: "FAIL 2/2".
type ProofWorld struct {
	// Source says where the world came from.
	Source string `json:"source,omitempty"`
	// Status is the first of TIMEOUT, FAIL, SKIP and PASS that a subject had, or NONE.
	Status string `json:"status"`
	// Count says in how many of the Runs.
	Count int `json:"count"`
	Runs  int `json:"runs"`
}

// A ProofTest is one test, and what its runs show.
type ProofTest struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Finding is one word for programs, such as "proves" or "passes_before".
	Finding string `json:"finding"`
	Reason  string `json:"reason"`
	// Before and After have one word for each run: "passed", "skipped", "absent",
	// or the kind of failure, such as "assertion".
	Before []string `json:"before"`
	After  []string `json:"after"`
	// Message is that of the failure that the Finding rests on, and At its place.
	Message string `json:"message,omitempty"`
	At      string `json:"at,omitempty"`
}

// A ProofChange is a hunk of the fix undone, or a mutant of a fixed line.
type ProofChange struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Diff shows the hunk or the mutant, in lines that start with - or +.
	Diff   string            `json:"diff"`
	Status ProofChangeStatus `json:"status"`
	// Detail names the test that noticed, or says why none could be asked.
	Detail string `json:"detail,omitempty"`
}

// A ProofChangeStatus says what the tests made of a ProofChange.
type ProofChangeStatus string

// The statuses of a ProofChange.
const (
	Noticed   ProofChangeStatus = "noticed"
	Unnoticed ProofChangeStatus = "unnoticed"
	// Untested means that the tests did not build or run with the change.
	Untested ProofChangeStatus = "untested"
)
