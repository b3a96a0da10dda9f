package schema

// A Class says what sort of change a mutant makes.
type Class string

// The classes.
const (
	Logic    Class = "logic"
	Argument Class = "argument"
	Text     Class = "text"
	// Logging is for any change to code that only logs, counts, traces or shows progress.
	Logging Class = "logging"
)

// Classes returns every class, in the order in which reports list them.
func Classes() []Class { return []Class{Logic, Argument, Text, Logging} }

// A MutantStatus is one of the statuses of mutation-testing-report-schema.
type MutantStatus string

// The statuses that cupel gives.
const (
	Killed       MutantStatus = "Killed"
	Timeout      MutantStatus = "Timeout"
	Survived     MutantStatus = "Survived"
	NoCoverage   MutantStatus = "NoCoverage"
	CompileError MutantStatus = "CompileError"
	// RuntimeError means that cupel could not tell; the mutant's Reason says why.
	RuntimeError MutantStatus = "RuntimeError"
	Ignored      MutantStatus = "Ignored"
	// Pending mutants were not reached before the run stopped.
	Pending MutantStatus = "Pending"
)

// Detected reports whether the tests noticed the mutant.
func (s MutantStatus) Detected() bool { return s == Killed || s == Timeout }

// Missed reports whether the mutant survived, or is uncovered.
func (s MutantStatus) Missed() bool { return s == Survived || s == NoCoverage }

// A Mutant is one change to one file, and what the tests made of it.
type Mutant struct {
	// ID survives edits elsewhere in the file.
	ID string
	// Block is the name of the mutation block that made it.
	Block string
	// File is relative to the project, with forward slashes.
	File string
	// Start and End are byte offsets into the file as it is saved. Putting
	// Replacement between them gives exactly the program that is tested.
	Start, End  int
	Replacement string
	Mutator     string
	Class       Class
	// Function is the enclosing named function, as "Name" or "Type.Name". Outside
	// any function it is the declared name, or "<module>".
	Function string
	// Doubt says why it may well change nothing, where the language could not prove that.
	Doubt string
	// WholeFunction says, in a run on a change, that the run has every mutant of its function.
	WholeFunction bool

	Status MutantStatus
	Reason string
	// KilledBy and CoveredBy hold indexes into Mutants.Tests.
	KilledBy  []int32
	CoveredBy []int32
	// Accepted is the policy's reason for living with this survivor, or uncovered mutant.
	Accepted string
	// Capped marks a survivor that summaries and reviews leave out, since enough are shown.
	Capped bool
	// Change is set, in a run that compares with a base, on each logic mutant that the
	// tests miss. LostKiller names the test that detected a Lost one at the base, if one did.
	Change     Blame
	LostKiller string
	// Witness is an input that tells a survivor from the real code, as "fee(5000) gives 0, and
	// 499 with the mutant". LikelyEquivalent says that a long search found none.
	Witness          string
	LikelyEquivalent bool
	// WeakWitness says that the witness calls private code, has an input of a stray type, or shows only which error comes.
	WeakWitness bool
}

// A Blame says what a change has to do with a mutant that the tests miss.
type Blame string

// The answers of a comparison with the base.
const (
	// Introduced mutants are not at the base.
	Introduced Blame = "introduced"
	// Lost mutants were detected at the base.
	Lost Blame = "lost"
	// Inherited mutants were missed at the base too.
	Inherited Blame = "inherited"
	// Uncompared mutants could not be judged at the base.
	Uncompared Blame = "uncompared"
)

// A Change counts what a change did to the logic mutants. Accepted ones are left out.
type Change struct {
	// Ref names the base as the user did, and Base is the commit of the merge base.
	Ref  string `json:"ref"`
	Base string `json:"base,omitempty"`

	NewSurvivors int `json:"new_survivors"`
	NewUncovered int `json:"new_uncovered"`
	Lost         int `json:"lost"`
	// Inherited counts the missed mutants of the result that the base missed too.
	Inherited int `json:"inherited"`
	// Uncompared counts those that could not be judged, in the change or at its base.
	Uncompared int `json:"uncompared"`
	// Gaps says why the base could not be tested.
	Gaps []string `json:"gaps,omitempty"`
}

// A Source is a file that has mutants.
type Source struct {
	Language string
	Text     string
}

// A TestName is a test as reports show it. File may be empty.
type TestName struct {
	File string
	Name string
}

// Mutants is the content of mutation.json.
type Mutants struct {
	// Sources are keyed by path.
	Sources map[string]Source
	Tests   []TestName
	// List is ordered by block, file and position.
	List []Mutant
}

// A Mutation is the result of a mutation block. A score is null when no mutant
// counts towards it.
type Mutation struct {
	// Complete says that every mutant of the block was judged: no time limit,
	// interruption or lost part, and nothing that narrows a run, such as --part, --since or --mutant.
	Complete bool `json:"complete"`
	// Incomplete gives the reasons why it is not.
	Incomplete []string `json:"incomplete,omitempty"`
	// Method identifies the engine, the path and the mutators. Scores of
	// different methods are not comparable.
	Method string `json:"method"`
	Engine string `json:"engine"`
	// Since is the ref of a run that covers only what changed.
	Since string `json:"since,omitempty"`
	// Change is set in a run that a change verdict judges.
	Change *Change `json:"change,omitempty"`
	// Sample is set by --sample.
	Sample *Sample `json:"sample,omitempty"`
	// Plan is set in a part. It identifies the code and the split that all parts must share.
	Plan string `json:"plan,omitempty"`

	Score      *float64 `json:"score"`
	LogicScore *float64 `json:"logic_score"`
	TotalScore *float64 `json:"total_score"`
	// These are the same scores with the accepted mutants left out.
	ScoreWithoutAccepted      *float64 `json:"score_without_accepted,omitempty"`
	LogicScoreWithoutAccepted *float64 `json:"logic_score_without_accepted,omitempty"`
	TotalScoreWithoutAccepted *float64 `json:"total_score_without_accepted,omitempty"`
	// EngineScore is the score of an outside engine, by that tool's own formula.
	EngineScore *float64 `json:"engine_score,omitempty"`

	Mutants           int `json:"mutants"`
	Detected          int `json:"detected"`
	Killed            int `json:"killed"`
	TimedOut          int `json:"timed_out"`
	Survived          int `json:"survived"`
	LogicSurvivors    int `json:"logic_survivors"`
	ArgumentSurvivors int `json:"argument_survivors"`
	TextSurvivors     int `json:"text_survivors"`
	LoggingSurvivors  int `json:"logging_survivors"`
	// Accepted survivors are among Survived, and count in the scores.
	Accepted  int `json:"accepted"`
	Uncovered int `json:"uncovered"`
	Ignored   int `json:"ignored"`
	NotViable int `json:"not_viable"`
	Undecided int `json:"undecided"`
	Pending   int `json:"pending"`
	// Fallbacks counts the mutants that left the fast path for the reference path.
	Fallbacks int `json:"fallbacks"`
	// Cached counts those whose result an earlier run gave, and Capped the survivors
	// that summaries leave out.
	Cached int `json:"cached"`
	Capped int `json:"capped"`
	// Audited counts the results that were checked on the reference path.
	Audited       int            `json:"audited"`
	Disagreements []Disagreement `json:"disagreements"`

	// Exits are the places where code or tests stay out of the run. ExitCounts counts
	// them by kind, and NewExits those that the change adds.
	Exits      []Exit           `json:"exits"`
	ExitCounts map[ExitKind]int `json:"exit_counts,omitempty"`
	NewExits   int              `json:"new_exits"`
	// WorstCase is set for a locked block with exits that its allow_exits does not list.
	WorstCase *WorstCase `json:"worst_case,omitempty"`

	// KillMatrix is set where the block asks for one.
	KillMatrix *KillMatrix `json:"kill_matrix,omitempty"`

	// Functions has every function with a mutant, most logic survivors first.
	Functions []Function `json:"functions"`
	// SkippedFailing has the tests that skip_failing left out.
	SkippedFailing []FailedTest `json:"skipped_failing,omitempty"`
	// Baseline is set when the tests fail without any mutant.
	Baseline *Baseline `json:"baseline_failure,omitempty"`
	// StaleAccepted are accepted survivors that have expired, died or gone.
	StaleAccepted []StaleAccepted `json:"stale_accepted,omitempty"`
	// Suggested is set after `cupel suggest`, and for a block with `suggest`.
	Suggested *Suggested `json:"suggested,omitempty"`
	// Notes are what the reader should know, such as a region that did not parse.
	Notes   []string `json:"notes,omitempty"`
	Seconds float64  `json:"seconds"`
	// Timing lets a later run estimate its time, and balance its parts.
	Timing *Timing `json:"timing,omitempty"`
}

// A Sample is some mutants picked at random, and what they say of the score of all.
type Sample struct {
	// Size counts the mutants that were picked, and Of those that could have been.
	Size int    `json:"size"`
	Of   int    `json:"of"`
	Seed uint64 `json:"seed"`
	// Score is the sample's own. With 95% confidence, that of all lies between Low and High, and so
	// within Margin points of it. They are null when no mutant of the sample counts towards a score.
	Score  *float64 `json:"score"`
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	Margin *float64 `json:"margin"`
}

// A Function counts the mutants of one function.
type Function struct {
	File              string `json:"file"`
	Name              string `json:"name"`
	Line              int    `json:"line"`
	Mutants           int    `json:"mutants"`
	Detected          int    `json:"detected"`
	LogicSurvivors    int    `json:"logic_survivors"`
	ArgumentSurvivors int    `json:"argument_survivors"`
	TextSurvivors     int    `json:"text_survivors"`
	LoggingSurvivors  int    `json:"logging_survivors"`
	Uncovered         int    `json:"uncovered"`
}

// A Baseline describes tests that fail without any mutant.
type Baseline struct {
	Tests []FailedTest `json:"tests"`
	// Output is the end of what the tests printed.
	Output string `json:"output"`
}

// A FailedTest is a test that failed. File and Line are set where known.
type FailedTest struct {
	Name    string `json:"name"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message,omitempty"`
}

// StaleAccepted is an entry of the accepted survivors that no longer applies.
type StaleAccepted struct {
	ID  string `json:"id"`
	Why string `json:"why"`
}

// A Disagreement is a mutant to which the two paths gave different answers. The
// reports have the reference path's.
type Disagreement struct {
	ID        string       `json:"id"`
	Fast      MutantStatus `json:"fast"`
	Reference MutantStatus `json:"reference"`
}
