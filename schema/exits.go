package schema

// An ExitKind is a way in which code or tests stay out of a mutation run.
type ExitKind string

// The kinds of exit.
const (
	// ExitIgnored is mutants that a comment, or another tool's setting, spares.
	ExitIgnored ExitKind = "ignored"
	// ExitGenerated is a file that says that it is generated.
	ExitGenerated ExitKind = "generated"
	// ExitLink is a link to code that is not mutated.
	ExitLink ExitKind = "link"
	// ExitUnread is code that is too large, does not parse, or is in no build.
	ExitUnread ExitKind = "unread"
	// ExitTest is a test that is declared and was not run.
	ExitTest ExitKind = "test"
	// ExitSkipped is a test that was skipped.
	ExitSkipped ExitKind = "skipped"
	// ExitAccepted is an `accept` section.
	ExitAccepted ExitKind = "accepted"
	// ExitPolicy is a setting of the policy: `mutation_unsafe`, or one that a lock leaves to the repository.
	ExitPolicy ExitKind = "policy"
)

// ExitKinds returns every kind, in the order in which reports list them.
func ExitKinds() []ExitKind {
	return []ExitKind{ExitIgnored, ExitGenerated, ExitLink, ExitTest, ExitUnread, ExitPolicy, ExitAccepted, ExitSkipped}
}

// An Exit is one place where code or a test stays out of a mutation run.
type Exit struct {
	Kind ExitKind `json:"kind"`
	File string   `json:"file"`
	// Line is zero for a whole file.
	Line int `json:"line"`
	// Name is that of the function, the test, the accepted mutant or the setting.
	Name   string `json:"name"`
	Reason string `json:"reason"`
	// Mutants counts those behind it. It is zero where that is unknown.
	Mutants int `json:"mutants"`
	// New says, in a run with a base, that the change adds or widens it.
	New bool `json:"new"`
}

// A WorstCase has the scores that remain if the tests would miss every mutant behind the
// exits that the policy does not allow. A locked verdict must pass on these too.
type WorstCase struct {
	// Kinds are those of the exits that it counts.
	Kinds      []ExitKind `json:"kinds"`
	Score      *float64   `json:"score"`
	LogicScore *float64   `json:"logic_score"`
	TotalScore *float64   `json:"total_score"`
	// These are the same scores with the accepted mutants left out.
	ScoreWithoutAccepted      *float64 `json:"score_without_accepted"`
	LogicScoreWithoutAccepted *float64 `json:"logic_score_without_accepted"`
	TotalScoreWithoutAccepted *float64 `json:"total_score_without_accepted"`
}
