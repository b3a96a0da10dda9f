package mutantview_test

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestCountsNameOnlyWhatHappened(t *testing.T) {
	t.Parallel()
	for want, result := range map[string]schema.Mutation{
		"No mutants.": {},
		"1 mutant: 1 survived (0 logic, 0 argument, 1 text).":                             {Mutants: 1, Survived: 1, TextSurvivors: 1},
		"1 mutant: 1 killed. 1 came from the cache. An audit of 1 found no disagreement.": {Mutants: 1, Killed: 1, Cached: 1, Audited: 1},
		"1,220 mutants: 1,200 killed, 2 timed out, 3 ignored, 4 not viable, 5 undecided, 6 not reached.": {
			Mutants: 1220, Killed: 1200, TimedOut: 2, Ignored: 3, NotViable: 4, Undecided: 5, Pending: 6,
		},
	} {
		testcheck.Equal(t, (&mutantview.Block{Mutation: result}).Counts(), want)
	}
}

func TestAnOutcomeGivesWhatExplainsAMutantBest(t *testing.T) {
	t.Parallel()
	block := &mutantview.Block{All: &schema.Mutants{Tests: []schema.TestName{{Name: "TestA", File: "a_test.go"}, {Name: "b.py::test_b", File: "b.py"}}}}
	for want, mutant := range map[string]schema.Mutant{
		"killed by TestA (a_test.go)":   {Status: schema.Killed, KilledBy: []int32{0, 1}, Reason: "it failed"},
		"timed out in b.py::test_b":     {Status: schema.Timeout, KilledBy: []int32{1}},
		"timed out":                     {Status: schema.Timeout, CoveredBy: []int32{0}},
		"survived, accepted: it is log": {Status: schema.Survived, Accepted: "it is log", Reason: "no test makes this differ"},
		"undecided: the test is flaky":  {Status: schema.RuntimeError, Reason: "the test is flaky"},
		"survived 1 test":               {Status: schema.Survived, CoveredBy: []int32{0}},
		"survived":                      {Status: schema.Survived},
	} {
		testcheck.Equal(t, block.Outcome(mutant), want)
	}
}

func TestAFailedTestHasAsMuchOfAPlaceAsIsKnown(t *testing.T) {
	t.Parallel()
	for want, test := range map[string]schema.FailedTest{"a.py:1": {File: "a.py", Line: 1}, "a.py": {File: "a.py"}, "": {Line: 3}} {
		testcheck.Equal(t, mutantview.FailedTestPlace(test), want)
	}
}

func TestAnOutsideEnginesOwnScoreStandsBesideCupels(t *testing.T) {
	t.Parallel()
	stage := reporttest.Scored(99.99, 100)
	stage.Mutation().Engine, stage.Mutation().EngineScore, stage.Mutation().Fallbacks = "mutmut", new(71.5), 1
	reporttest.Contains(t, view(t, stage).console, "Score 99.99%   Logic score 100.0%   Total score none   Score by mutmut 71.5%\n", "1 mutant fell back")
}
