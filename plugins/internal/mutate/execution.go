package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/cache"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/mutate/impact"
	"github.com/cupel/cupel/schema"
)

// A Method says how to test mutants. The zero value is the fast path.
type Method struct {
	// Reference writes each mutant into a world and runs the Selection.
	Reference bool
	Selection engine.Selection
	// Remember lets the fast path use what earlier runs found, and keep what this one finds.
	Remember bool

	// pick narrows the mutants to judge, once the suite has been traced. It may be nil.
	pick func(context.Context, *execution) (func(*Mutant) bool, error)
	// traceOnly says that pick will choose none, so that one job is enough.
	traceOnly bool
	// mayLackTests makes a suite without tests leave its mutants uncovered, which is otherwise an error.
	mayLackTests bool
}

// Test gives each of the chosen mutants that is Pending its status. When the
// context ends, those not reached stay Pending. A suite that fails without any
// mutant gives a *RedBaseline.
func (a *Analysis) Test(ctx context.Context, chosen []*Mutant, method Method) error {
	for _, target := range a.targets {
		if err := a.execute(ctx, target, target.pending(chosen), method); err != nil {
			return err
		}
	}
	return nil
}

func (a *Analysis) execute(ctx context.Context, target *target, mutants []*Mutant, method Method) error {
	if len(mutants) == 0 {
		return nil
	}
	x := &execution{analysis: a, target: target, mutants: mutants, method: method, progress: newProgress(a, len(mutants))}
	defer x.progress.finish()
	err := x.runOrRecall(ctx)
	if method.mayLackTests && err != nil && ctx.Err() == nil && (errors.As(err, new(noTests)) || !target.hasTestFile()) {
		target.lacksTests, err = true, nil
		for _, mutant := range mutants {
			mutant.Status, mutant.Reason = schema.NoCoverage, "the suite has no test"
		}
	}
	return err
}

// An execution tests some mutants of one target.
type execution struct {
	analysis *Analysis
	target   *target
	mutants  []*Mutant
	method   Method
	progress *progress
	jobs     []*job
	notes    notes

	// These are set on the fast path. wovenFiles has the files of the woven mutants.
	weaving    *engine.Weaving
	wovenFiles []string
	fast       *engine.FastPath
	coverage   *coverage.Map
	order      *testOrder
	impact     *impact.Analyzer

	// These are set where results are remembered. disputed has the IDs of the mutants
	// that an audit found the fast path wrong about.
	store    *cache.Store
	cache    *cache.Results
	disputed map[string]bool

	baseline baseline
	flaky    flaky.Detector
	killers  uncheckedKillers

	mutex sync.Mutex
	// fallbacks wait for the reference path.
	fallbacks []fallback
}

// run judges the mutants. It starts again if the tests need less isolation, and with one job if
// the jobs collide. It returns the execution that came to an end.
func (x *execution) run(ctx context.Context) (*execution, error) {
	earlierNotes := len(x.analysis.Notes)
	err := x.runOnce(ctx)
	switch collision, collided := errors.AsType[*flaky.Collision](err); {
	case errors.Is(err, errLoosened):
		x.analysis.Notes = x.analysis.Notes[:earlierNotes]
		x.analysis.say("%s", errLoosened)
	case collided && x.target.collision == nil:
		x.target.collision = collision
		x.analysis.say("%s", x.target.session.Secrets.Text(collision.Error()))
		x.analysis.Notes = append(x.analysis.Notes[:earlierNotes], collision.Error())
	default:
		return x, err
	}
	for _, mutant := range x.mutants {
		mutant.FellBack = false
		if mutant.Status != schema.Pending {
			x.takeBack(mutant)
		}
	}
	x.cache.Close(false)
	again := &execution{
		analysis: x.analysis, target: x.target, mutants: x.mutants, method: x.method, progress: x.progress,
		store: x.store, disputed: x.disputed,
	}
	return again.run(ctx)
}

func (x *execution) runOnce(ctx context.Context) (err error) {
	jobs := min(x.target.session.Jobs, len(x.mutants))
	if x.target.collision != nil || x.method.traceOnly {
		jobs = 1
	}
	for range jobs {
		x.jobs = append(x.jobs, newJob(x.target, &x.notes))
	}
	defer func() {
		x.cache.Close(err == nil)
		err = errors.Join(err, closeJobs(x.jobs))
	}()
	var woven []*Mutant
	if x.hasFastPath() {
		woven, err = x.prepare(ctx)
	} else {
		x.jobs[0].plain.suite = x.target.takeSuite()
		x.fallBack(x.method.Selection, x.mutants...)
	}
	if err == nil && x.method.pick != nil {
		woven, err = x.keepPicked(ctx, woven)
	}
	if err == nil && len(woven) > 0 {
		x.analysis.say("%s to judge with %s", count(len(woven), "mutant"), count(len(x.coverage.Tests), "test"))
		err = x.runFastPath(ctx, woven)
	}
	if err == nil && len(x.fallbacks) > 0 {
		err = x.runReferencePath(ctx)
	}
	if err == nil {
		err = x.checkKillers(ctx, true)
	}
	if err == nil && len(x.fallbacks) > 0 {
		err = x.checkFiles(ctx)
	}
	x.analysis.Notes = append(x.analysis.Notes, x.notes.sorted()...)
	if names := x.flaky.Names(); len(names) > 0 {
		x.analysis.Notes = append(x.analysis.Notes,
			fmt.Sprintf("These tests sometimes fail without any mutant, so they kill only what they fail every time: %s.", strings.Join(names, ", ")))
	}
	return err
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

func (x *execution) hasFastPath() bool {
	return !x.method.Reference && x.target.runner.Prepare != nil && x.target.findings.Weave != nil
}

// keepPicked drops the mutants that the method does not pick, which stay Pending.
func (x *execution) keepPicked(ctx context.Context, woven []*Mutant) ([]*Mutant, error) {
	picked, err := x.method.pick(ctx, x)
	if err != nil {
		return nil, err
	}
	waiting := len(woven) + len(x.fallbacks)
	woven = where(woven, picked)
	x.fallbacks = where(x.fallbacks, func(next fallback) bool { return picked(next.mutant) })
	x.progress.add(waiting - len(woven) - len(x.fallbacks))
	return woven, nil
}

func (x *execution) runFastPath(ctx context.Context, woven []*Mutant) error {
	for ; len(woven) > 0; woven = x.retests() {
		if err := share(ctx, x.jobs, chunksOf(woven), x.judgeChunk); err != nil {
			return err
		}
		if err := x.checkKillers(ctx, true); err != nil {
			return err
		}
	}
	return nil
}

// retests takes back the kills of tests that have turned out flaky, and returns their mutants.
func (x *execution) retests() []*Mutant {
	byNumber := lo.KeyBy(x.mutants, func(mutant *Mutant) int { return mutant.number })
	return lo.Map(x.flaky.TakeRetests(), func(number, _ int) *Mutant {
		x.takeBack(byNumber[number])
		return byNumber[number]
	})
}

// chunkSize bounds the mutants of one function that a job takes at a time.
const chunkSize = 24

// chunksOf divides mutants function by function. What a job learns about killers stays within
// a chunk, so the tests that run for a mutant do not depend on the number of jobs or parts.
func chunksOf(mutants []*Mutant) (chunks [][]*Mutant) {
	for _, function := range ByFunction(mutants) {
		chunks = slices.AppendSeq(chunks, slices.Chunk(function, chunkSize))
	}
	// Small chunks last, so that the jobs end together.
	slices.SortStableFunc(chunks, func(a, b []*Mutant) int { return len(b) - len(a) })
	return chunks
}

func (x *execution) judgeChunk(ctx context.Context, job *job, chunk []*Mutant) error {
	var kills []coverage.Kill
	for _, mutant := range chunk {
		if err := job.inSlot(ctx, func() error { return x.judge(ctx, job, mutant, &kills) }); err != nil {
			return err
		}
		if err := x.checkKillers(ctx, false); err != nil {
			return err
		}
	}
	return nil
}
