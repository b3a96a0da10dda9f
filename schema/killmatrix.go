package schema

// A KillMatrix says what each test is worth. The matrix itself is the KilledBy of each mutant.
type KillMatrix struct {
	// Tests are those that run code with a mutant, and those that the change adds.
	Tests []TestWorth `json:"tests"`
}

// A TestWorth is what one outermost test kills.
type TestWorth struct {
	File string `json:"file,omitempty"`
	Name string `json:"name"`
	Line int    `json:"line,omitempty"`
	// Reaches counts the mutants whose code it runs, and Kills those that fail it.
	Reaches int `json:"reaches"`
	Kills   int `json:"kills"`
	// Added says that the change declares it. NewKills counts its kills that no older test has.
	Added    bool `json:"added,omitempty"`
	NewKills int  `json:"new_kills,omitempty"`
	// Unsure says that it is flaky or can't run by itself, so it gets no Finding.
	Unsure  bool        `json:"unsure,omitempty"`
	Finding TestFinding `json:"finding,omitempty"`
}

// A TestFinding is why a test is worth a look.
type TestFinding string

// The findings about tests.
const (
	// NeverFails runs code, and passes with every mutant.
	NeverFails TestFinding = "never_fails"
	// Redundant kills only what the tests without a finding kill too.
	Redundant TestFinding = "redundant"
	// NothingNew is added by the change, and kills only what older tests kill too.
	NothingNew TestFinding = "nothing_new"
)
