package schema

import "unicode/utf8"

// The types here are mutation-testing-report-schema, version 2. Fields under
// "cupel's own" are extra properties, which that schema allows and viewers ignore.

// maxInlineTests is the longest list of covering tests that stands in a mutant's
// coveredBy. Longer ones repeat from mutant to mutant and would be most of the
// file, so each is written once, in testSets.
const maxInlineTests = 20

type mutationReport struct {
	SchemaVersion string                    `json:"schemaVersion"`
	Thresholds    map[string]int            `json:"thresholds"`
	Framework     map[string]string         `json:"framework"`
	Files         map[string]*reportFile    `json:"files"`
	TestFiles     map[string]reportTestFile `json:"testFiles,omitempty"`

	// cupel's own
	TestSets [][]int32 `json:"testSets,omitempty"`
}

type reportFile struct {
	Language string         `json:"language"`
	Source   string         `json:"source"`
	Mutants  []reportMutant `json:"mutants"`

	// cupel's own
	SourceBytes []byte `json:"sourceBase64,omitempty"`
}

type reportMutant struct {
	ID           string         `json:"id"`
	MutatorName  string         `json:"mutatorName"`
	Location     reportLocation `json:"location"`
	Replacement  string         `json:"replacement"`
	Status       MutantStatus   `json:"status"`
	StatusReason string         `json:"statusReason,omitempty"`
	KilledBy     []string       `json:"killedBy,omitempty"`
	CoveredBy    []string       `json:"coveredBy,omitempty"`

	// cupel's own
	Block            string `json:"block"`
	Class            Class  `json:"class"`
	Function         string `json:"function"`
	Doubt            string `json:"doubt,omitempty"`
	WholeFunction    bool   `json:"wholeFunction,omitempty"`
	Accepted         string `json:"accepted,omitempty"`
	Capped           bool   `json:"capped,omitempty"`
	Change           Blame  `json:"change,omitempty"`
	LostKiller       string `json:"lostKiller,omitempty"`
	Witness          string `json:"witness,omitempty"`
	WeakWitness      bool   `json:"weakWitness,omitempty"`
	LikelyEquivalent bool   `json:"likelyEquivalent,omitempty"`
	CoveredBySet     *int   `json:"coveredBySet,omitempty"`
	ReplacementBytes []byte `json:"replacementBase64,omitempty"`
}

type reportLocation struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

type reportTestFile struct {
	Tests []reportTest `json:"tests"`
}

// A reportTest's ID is its index in Mutants.Tests.
type reportTest struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// blockSuffix keeps ids unique in the file when two blocks made the same mutant.
func blockSuffix(block string) string { return "@" + block }

// bytesBeyondJSON returns text that a JSON string can't hold, such as Latin-1, or nil.
func bytesBeyondJSON(text string) []byte {
	if utf8.ValidString(text) {
		return nil
	}
	return []byte(text)
}
