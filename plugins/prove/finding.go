package prove

import "slices"

// A finding is what one test's history shows.
type finding string

const (
	// irrelevant is for a test that is no subject and that the change did not break.
	irrelevant finding = ""

	proves finding = "proves"
	// agrees would prove the fix, but has not run alone.
	agrees         finding = "agrees"
	orderDependent finding = "order_dependent"
	passesBefore   finding = "passes_before"
	failsAfter     finding = "fails_after"
	different      finding = "different_tests"
	broken         finding = "broken"
	timedOut       finding = "timeout"
	unfinished     finding = "unfinished"
	unsteady       finding = "runs_differ"
	isSkipped      finding = "skipped"
	onlyMissing    finding = "missing_name"
	neverRuns      finding = "never_runs"
	notReached     finding = "not_run_before"
	crashesItself  finding = "crash_in_test"
	notAccepted    finding = "not_accepted"
	echoes         finding = "subtest_fails"
)

var explanations = map[finding]string{
	proves:         "fails before the fix and passes after it",
	agrees:         "fails before the fix and passes after it, beside the other tests",
	orderDependent: "tells the worlds apart only beside other tests, or only in some runs: make it stand on its own",
	passesBefore:   "passes before the fix too: give it an input on which the old code goes wrong",
	failsAfter:     "fails after the fix",
	different:      "exists in only one of the two worlds: its name and its rows must not depend on the code under test",
	broken:         "passed before the change and fails after it",
	timedOut:       "hit the time limit: make it fail with an assertion instead of hanging, or raise the timeout",
	unfinished:     "did not have all its runs, because one hit the time limit",
	unsteady:       "does not do the same in every run of one world: take out what is random, timed or left over from an earlier run",
	isSkipped:      "is skipped, todo or expected to fail: make it an ordinary test that runs",
	onlyMissing:    "fails before only for a name, module or parameter that did not exist yet: test through what the old code has",
	neverRuns:      "does not build or load before the fix, and does not pass after it",
	notReached:     "did not run before the fix, because something else failed first: make the failure happen inside the test",
	crashesItself:  "crashes before the fix, but not inside the code under test: assert on the result before using it",
	notAccepted:    "fails before the fix, but in a way that `accept` does not allow",
	echoes:         "fails before the fix because a subtest does",
}

func (e evidence) find(test *history) finding {
	if test.subject {
		return e.findSubject(test)
	}
	return findOther(test)
}

func (e evidence) findSubject(test *history) finding {
	all := slices.Concat(test.before, test.after)
	switch {
	case some(all, timeout):
		return timedOut
	case !test.spared && (len(test.before) < leastRuns || len(test.after) < leastRuns):
		return unfinished
	case !steady(test.before) || !steady(test.after):
		return unsteady
	case some(all, skipped):
		return isSkipped
	}
	before, after := test.before[0].status, test.after[0].status
	switch {
	case after != passed && (before == missingName || before == unbuilt):
		return neverRuns
	case before == absent || after == absent:
		return different
	case after != passed:
		return failsAfter
	case before == passed:
		return passesBefore
	case before == missingName:
		return onlyMissing
	case before == subtest:
		return echoes
	case before == testCrash:
		return crashesItself
	case before != assertion && before != crash:
		return notReached
	case !slices.Contains(e.accepted, before):
		return notAccepted
	case test.alone == nil:
		return agrees
	case test.alone.before.status != before || test.alone.after.status != passed:
		return orderDependent
	}
	return proves
}

// findOther asks only whether the change broke a test.
func findOther(test *history) finding {
	_, failsNow := firstFailure(test.after)
	switch {
	case test.root == "" && some(slices.Concat(test.before, test.after), timeout):
		return timedOut
	case !failsNow || !some(test.before, passed):
		return irrelevant
	case some(test.after, timeout):
		return timedOut
	case !every(test.before, passed) || some(test.after, passed):
		return unsteady
	}
	return broken
}
