package mutate

import (
	"context"
	"errors"

	"github.com/cupel/cupel/engine"
)

// A standing says how far a batch's result can be taken at its word.
type standing int

const (
	// picked tests have never run together, so any of them may miss another.
	picked standing = iota
	// proven tests have passed together without a mutant.
	proven
	// entire tests are their group, but for any that fail for reasons of their own.
	entire
)

// blame returns a failed run if the failure is the mutant's doing, else nil.
func (h *hearing) blame(ctx context.Context, tests batch, standing standing, run trialRun) (*trialRun, error) {
	culprit := h.atlas.culprit(run)
	run.tests = tests
	if culprit == nil && run.failedBy(engine.Build) {
		return nil, &workerError{errors.New("the woven mutant does not build: " + run.Failure.Message)}
	}
	if run.failedBy(engine.Clock) {
		again, err := h.experiment(tests).outwait(ctx, run)
		if err != nil || !again.failed() {
			return nil, err
		}
		again.tests = tests
		if again.failedBy(engine.Clock) {
			return &again, nil
		}
		run, culprit = again, h.atlas.culprit(again)
	}
	// A failure outside any test counts against the group.
	accused := suspect{"group " + tests[0].group.name, tests[0].group.name}
	if culprit != nil {
		accused = suspect{culprit.ID, nameOf(&culprit.TestResult)}
	}
	if standing == proven || tests.whole() && (culprit == nil || len(tests) == 1 || tests.duration() <= tinyGroup) {
		return h.doubts.confirm(ctx, h.experiment(tests), accused, run, false)
	}
	if culprit != nil {
		recipe, repeats, err := h.failsAlone(ctx, culprit)
		if err != nil {
			return nil, err
		}
		if repeats {
			run.tests = recipe
			return h.doubts.confirm(ctx, h.experiment(recipe), accused, run, false)
		}
	}
	if standing == picked {
		return nil, nil
	}
	return h.doubts.confirm(ctx, h.experiment(tests), accused, run, true)
}

// failsAlone reports whether the mutant also fails a test's recipe.
func (h *hearing) failsAlone(ctx context.Context, culprit *test) (batch, bool, error) {
	recipe, err := h.recipe(ctx, culprit)
	if recipe == nil || err != nil {
		return nil, false, err
	}
	run, err := h.trial(ctx, h.trialOf(h.mutant, recipe))
	return recipe, err == nil && run.failed() && !run.failedBy(engine.Clock), err
}
