package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// cheapControl is the time under which tests that have just passed in the trace are run again after a failure.
const cheapControl = 250 * time.Millisecond

// startFor gives a job a worker for the tests of one file, but for some.
func (b *readySuite) startFor(ctx context.Context, job *job, file string, leftOut []string) (err error) {
	suite, fast := job.woven.suite, b.fast
	suite.OnlyFile, suite.Unsafe = file, slices.Concat(suite.Unsafe, leftOut)
	if b.weaving.WeaveTest != nil {
		if fast, err = b.target.runner.Prepare(ctx, engine.Preparation{Suite: suite, Mutants: b.target.findings.Mutants, Weaving: b.weaving}); err != nil {
			return err
		}
	}
	if err := suite.Ready(ctx); err != nil {
		return err
	}
	worker, err := fast.Start(ctx, suite)
	if err == nil {
		job.woven.worker = worker
	}
	return err
}

// startAhead gets the job ready for trials, unless it is the tracer.
func (b *readySuite) startAhead(ctx context.Context, file string, leftOut []string) error {
	if b.job == b.tracer {
		return nil
	}
	err := b.startFor(ctx, b.job, file, leftOut)
	if worker, slow := b.job.woven.worker.(engine.SlowStarter); slow {
		worker.StartAhead(ctx)
	}
	return err
}

// traceFile runs those tests without a mutant.
func (b *readySuite) traceFile(ctx context.Context, file string, leftOut []string) (run trial.Result, err error) {
	var starting errgroup.Group
	starting.Go(func() error { return guarded(func() error { return b.startAhead(ctx, file, leftOut) }) })
	if err = b.startFor(ctx, b.tracer, file, leftOut); err == nil {
		run, err = b.tracer.woven.run(ctx, b.wholeTrace())
	}
	return run, errors.Join(err, starting.Wait())
}

// An attempt tries the edited tests of one file.
type attempt struct {
	*readySuite
	traced *coverage.Map
	// passes has the outcome of each control, by its tests.
	passes map[string]bool
}

func (b *readySuite) tryFile(ctx context.Context, file string, before *world.Snapshot, known *schema.Mutants, killed Kill) error {
	// A new file has no old text, and runs has read the new one.
	old, _ := before.ReadFile(file)
	text, _ := b.target.world.Snapshot.ReadFile(file)
	edit := compareTests(b.target.language, string(old), string(text))
	if edit.isIdle {
		return nil
	}
	run, err := b.traceFile(ctx, file, edit.untouched)
	switch {
	case err != nil || len(run.Tests) == 0 && run.Failure == nil:
		return err
	case run.Failed():
		return redBaseline(run.TestRun)
	}
	a := &attempt{readySuite: b, traced: coverage.New(run, b.lastMark(), b.target.tests.number), passes: map[string]bool{}}
	ranBefore := lo.Keyify(known.Tests)
	isNew := func(test *coverage.Test) bool {
		return !lo.HasKey(ranBefore, schema.TestName{File: test.File, Name: test.Name})
	}
	waiting := a.likeliestFirst(known, edit.added)
	for _, chosen := range []func(*coverage.Test) bool{isNew, func(test *coverage.Test) bool { return !isNew(test) }} {
		for i, mutant := range waiting {
			if mutant == nil {
				continue
			}
			killer, err := a.findKiller(ctx, mutant, chosen)
			if trial.Fatal(err) != nil {
				return err
			}
			if killer != nil {
				killed(mutant.ID, *killer)
				waiting[i] = nil
			}
		}
	}
	return nil
}

// markOf returns what is reached where a mutant can make a difference, or zero if no trace can tell.
func (a *attempt) markOf(mutant *Mutant) int {
	if !a.isAlone(mutant) {
		return cmp.Or(a.weaving.Watches[mutant.number].Mark, mutant.number)
	}
	body, _ := BodyAround(a.weaving, mutant.File, mutant.Start, mutant.End)
	return body.Mark
}

func (a *attempt) isAlone(mutant *Mutant) bool {
	return slices.Contains(a.weaving.Alone, mutant.number) || slices.Contains(a.fast.Alone, mutant.number)
}

var word = regexp.MustCompile(`\pL{3,}|\pN{2,}`)

// likeliestFirst returns the missed mutants that the tests reach. Those whose trials are cheap come first,
// then those that no test made differ before, then those whose code shares most words with the edit.
func (a *attempt) likeliestFirst(known *schema.Mutants, added string) []*Mutant {
	missed := lo.KeyBy(where(known.List, func(mutant schema.Mutant) bool { return mutant.Status.Missed() }), func(mutant schema.Mutant) string { return mutant.ID })
	written, ranks := lo.Keyify(word.FindAllString(strings.ToLower(added), -1)), map[*Mutant][]int{}
	for _, mutant := range a.mutants {
		was, isMissed := missed[mutant.ID]
		code := mutant.source[strings.LastIndexByte(mutant.source[:mutant.Start], '\n')+1 : mutant.End]
		shared := lo.CountBy(lo.Uniq(word.FindAllString(strings.ToLower(mutant.Function+" "+code), -1)), func(word string) bool { return lo.HasKey(written, word) })
		mark := a.markOf(mutant)
		if !isMissed || mark == 0 && shared == 0 || mark != 0 && len(a.traced.GroupsOf(mark)) == 0 {
			continue
		}
		cost := lo.If(a.isAlone(mutant), 2).ElseIf(len(a.traced.Starting(mutant.number)) > 0, 1).Else(0)
		neverDiffered := was.Status == schema.NoCoverage || strings.HasPrefix(was.Reason, neverDiffers)
		ranks[mutant] = []int{cost, lo.Ternary(neverDiffered, 0, 1), -shared}
	}
	reached := where(a.mutants, func(mutant *Mutant) bool { return ranks[mutant] != nil })
	slices.SortStableFunc(reached, func(x, y *Mutant) int { return slices.Compare(ranks[x], ranks[y]) })
	return reached
}

// findKiller runs the chosen tests that can see a mutant. It returns nil unless one fails by the mutant's doing.
func (a *attempt) findKiller(ctx context.Context, mutant *Mutant, chosen func(*coverage.Test) bool) (*schema.TestName, error) {
	seeing := a.traced.Tests
	if mark := a.markOf(mutant); mark != 0 && len(a.traced.Starting(mark)) == 0 {
		seeing = a.traced.Covering(mark)
	}
	for _, tests := range coverage.InBatches(where(seeing, chosen)) {
		run, err := a.runTests(ctx, tests, mutant, true)
		if err != nil {
			return nil, err
		}
		// Only a run can rule out a busy machine, or a mutant that is no program.
		if !run.Failed() || run.FailedBy(engine.Clock) || run.FailedBy(engine.Build) {
			continue
		}
		if passes, err := a.passWithout(ctx, tests, mutant); !passes {
			return nil, err
		}
		if failed, _ := run.FirstFailure(); failed != nil {
			return &schema.TestName{File: failed.File, Name: trial.NameOf(failed)}, nil
		}
		return &schema.TestName{File: tests[0].File, Name: tests[0].Name}, nil
	}
	return nil, nil
}

// passWithout is the control of a failure.
func (a *attempt) passWithout(ctx context.Context, tests coverage.Batch, mutant *Mutant) (bool, error) {
	if tests.Whole() && (tests.Duration() > cheapControl || a.isAlone(mutant)) {
		return true, nil
	}
	key := fmt.Sprint(a.isAlone(mutant), a.traced.AtStartup(mutant.number, tests.Group()), a.traced.Trial(tests).Tests)
	if !lo.HasKey(a.passes, key) {
		control, err := a.runTests(ctx, tests, mutant, false)
		if err != nil {
			return false, err
		}
		a.passes[key] = !control.Failed()
	}
	return a.passes[key], nil
}

// runTests runs some tests in the way that a mutant needs, with it or without.
func (a *attempt) runTests(ctx context.Context, tests coverage.Batch, mutant *Mutant, mutated bool) (trial.Result, error) {
	asked := lo.Ternary(mutated, a.traced.Trial, a.traced.Control)(tests)
	if a.isAlone(mutant) {
		return a.job.plain.run(ctx, lo.Ternary(mutated, []*Mutant{mutant}, nil), engine.Selection{IDs: asked.Tests, FailFast: true}, asked.Timeout)
	}
	// The group has more tests than the trace ran.
	asked.Whole, asked.Fresh = false, a.traced.AtStartup(mutant.number, tests.Group())
	if mutated {
		asked.Mutant = mutant.number
	}
	return a.job.woven.run(ctx, asked)
}
