package pytest

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

var unchanged = says("a=passed", `{"State": {"Digest": "none", "Server": 1}}`)

func leaves(digest string, server int) string {
	return says("a=passed", fmt.Sprintf(`{"State": {"Digest": %q, "Server": %d}}`, digest, server))
}

func TestAMutantIsContainedIfItsTestsLeaveWhatTheyAlwaysDo(t *testing.T) {
	t.Parallel()
	r := newRig(t, 9)
	r.surveyed(`"Shared": [4]`)
	const watched, control = "collected 2 [a] watched", "collected 0 [a] watched"
	trial, temp := engine.Trial{Mutant: 2, Tests: testA, Probe: true}, ": >'"+r.suite.Workspace.Temp+"'/"
	for _, step := range []struct {
		why     string
		replies list
		want    bool
	}{
		{"nothing changed", list{unchanged, unchanged}, true},
		{"they failed", list{unchanged + "; code=1"}, false},
		{"the state is unknown", list{passes}, false},
		{"they wrote a file", list{": >litter; " + unchanged}, false},
		{"they wrote a temporary file", list{temp + "litter; " + unchanged}, false},
		{"they used tmp_path", list{temp + "pytest-of-me; " + unchanged}, true},
		{"they change something else", list{leaves("y", 1)}, false},
		{"a new server needs a new control", list{leaves("y", 2), leaves("y", 2)}, true},
		{"only the control makes an unknown call", list{leaves("y", 3), passes}, false},
	} {
		if got := r.try(trial, step.replies, list{watched, control}[:len(step.replies)]...).Contained; got != step.want {
			t.Errorf("%s: contained is %t", step.why, got)
		}
	}

	// Such tests are not watched again.
	fixture.Equal(t, r.try(trial, list{passes}, "collected 2 [a]").Contained, false)

	trial.Tests = list{"b"}
	fixture.Equal(t, r.try(trial, list{unchanged, ": >litter; " + unchanged}, "collected 2 [b] watched", "collected 0 [b] watched").Contained, false)
	trial.Tests = list{"c"}
	for _, fields := range []string{`"Shared": [2]`, `"Unwatchable": true`, `"OwnEnding": true`} {
		r.surveyed(fields)
		fixture.Equal(t, r.try(trial, list{unchanged}, "collected 2 [c]").Contained, false)
	}
}

func TestAProbeRunsAfterTheTestsThatChangeSharedState(t *testing.T) {
	t.Parallel()
	r := newRig(t, 9)
	const disturbs = `{"Traced": {}, "Disturbs": true}`
	slow := func(id string, milliseconds int) string {
		return fmt.Sprintf("{\"Started\": {\"ID\": %q}}\n{\"Ended\": {\"Status\": \"passed\", \"Duration\": %d000000}}", id, milliseconds)
	}
	r.surveyed("", "broken=failed", disturbs, "plain=passed", slow("early", 20), disturbs,
		slow("a", 5), `{"Traced": {"Reached": [2, 3, 4]}}`, "b=passed", `{"Traced": {"Reached": [2, 3, 5]}}`,
		slow("middle", 1), disturbs, "c=passed", `{"Traced": {"Reached": [3, 5]}}`, "late=passed", disturbs)
	outcome := func(mutant int, tests, replies list, asked ...string) string {
		run := r.try(engine.Trial{Mutant: mutant, Tests: tests, Probe: true}, replies, asked...)
		if _, failure := run.FirstFailure(); failure != nil {
			return "killed"
		} else if run.Contained {
			return "contained"
		}
		return "survived"
	}
	const (
		alone, inContext = "collected 4 [a]", "collected 4 [a early] watched"
		both             = "collected 2 [b a early] watched"
	)
	fixture.Equal(t, outcome(4, testA, list{passes, unchanged, unchanged}, alone, inContext, "collected 0 [a early] watched"), "contained")
	fixture.Equal(t, outcome(4, testA, list{fails}, alone), "killed")
	fixture.Equal(t, outcome(4, testA, list{": >litter"}, alone), "survived")
	// A failure counts only among the tests that were asked for.
	fixture.Equal(t, outcome(4, testA, list{passes, fails}, alone, inContext), "survived")
	fixture.Equal(t, outcome(2, list{"a", "b"}, list{unchanged, unchanged}, both, "collected 0 [b a early] watched"), "contained")
	fixture.Equal(t, outcome(2, list{"a", "b"}, list{": >litter; " + fails, "[ ! -e litter ] || code=1"}, both, "collected 2 [a b]"), "survived")
	// Those go first if they cost little beside the others, or are not all among them.
	fixture.Equal(t, outcome(2, list{"b", "plain"}, list{fails}, "collected 2 [b plain]"), "killed")
	fixture.Equal(t, outcome(5, list{"b", "c"}, list{fails}, "collected 5 [b c]"), "killed")
	// The context waits until all the tests that reach this mutant have been asked for.
	fixture.Equal(t, outcome(3, testA, list{unchanged, unchanged}, "collected 3 [a] watched", "collected 0 [a] watched"), "contained")
	fixture.Equal(t, outcome(3, list{"b", "c"}, list{passes, unchanged, unchanged},
		"collected 3 [b c]", "collected 3 [c middle b a early] watched", "collected 0 [c middle b a early] watched"), "contained")
}
