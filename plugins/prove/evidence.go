package prove

import (
	"slices"

	"github.com/cupel/cupel/schema"
)

// A status is what became of one test in one run.
type status string

const (
	passed  status = "passed"
	skipped status = "skipped"
	// absent is a test that a run did not have, though nothing stopped the run.
	absent status = "absent"

	assertion status = "assertion"
	// crash was raised inside the code under test, and testCrash anywhere else.
	crash     status = "crash"
	testCrash status = "crash_in_test"
	// subtest is a failure that may only repeat that of a subtest.
	subtest     status = "subtest"
	missingName status = "missing"
	unbuilt     status = "build"
	timeout     status = "timeout"
	// notRun is a test that another failure kept from running.
	notRun status = "not_run"
)

func (s status) failed() bool { return s != passed && s != skipped && s != absent }

// An outcome is a status with its detail.
type outcome struct {
	status  status
	message string
	at      string
	// signature is equal for two failures that happened the same way.
	signature string
	// borrowed says that the test did not run, and has the failure of what stopped it.
	borrowed bool
}

// A history is one test across all the runs of a proof.
type history struct {
	id, name, file string
	line, endLine  int
	// root is the ID of the outermost test around it, or its own. It is empty for
	// the history that stands for a file or a run as a whole.
	root string
	// parents are the IDs of the tests around it, innermost first.
	parents []string
	// suite is the index of the suite that runs it.
	suite int

	subject bool
	// spared says that it failed in neither world, and was not run again.
	spared        bool
	before, after []outcome
	// alone has its outcomes without the other tests, once they are known.
	alone *pair
}

// A pair is one outcome in each world.
type pair struct{ before, after outcome }

// Evidence is all that a verdict rests on.
type evidence struct {
	tests []*history
	// fix has the files in which the worlds differ.
	fix []string
	// unsure has the files that may be on either side, and sideDecides says that it matters which.
	unsure      []schema.UnsureFile
	sideDecides bool
	// differences names the dependencies and tools that differ.
	differences []string
	// accepted are the failures that may prove a fix.
	accepted []status
}

func some(outcomes []outcome, statuses ...status) bool {
	return slices.ContainsFunc(outcomes, func(o outcome) bool { return slices.Contains(statuses, o.status) })
}

func every(outcomes []outcome, wanted status) bool {
	return len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.status != wanted })
}

func firstFailure(outcomes []outcome) (outcome, bool) {
	index := slices.IndexFunc(outcomes, func(o outcome) bool { return o.status.failed() })
	if index < 0 {
		return outcome{}, false
	}
	return outcomes[index], true
}

// steady reports whether a test did the same in every run of one world.
func steady(outcomes []outcome) bool {
	return !slices.ContainsFunc(outcomes, func(o outcome) bool {
		return o.status != outcomes[0].status || o.signature != outcomes[0].signature
	})
}
