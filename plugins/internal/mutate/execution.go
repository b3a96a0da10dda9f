package mutate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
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
	// SkipFailing goes on without the tests that fail without any mutant.
	SkipFailing bool

	// pick narrows the mutants to judge, once the suite has been traced. It may be nil.
	pick func(context.Context, *execution) (func(*Mutant) bool, error)
	// traceOnly says that pick will choose none, so that one job is enough.
	traceOnly bool
	// mayLackTests makes a suite without tests leave its mutants uncovered, which is otherwise an error.
	mayLackTests bool
	// admitted is called once the execution has a seat. It may be nil.
	admitted func()
}

// Test gives each of the chosen mutants that is Pending its status. When the
// context ends, those not reached stay Pending. A suite that fails without any
// mutant gives a *RedBaseline.
func (a *Analysis) Test(ctx context.Context, chosen []*Mutant, method Method) error {
	return a.eachTarget(ctx, method, func(ctx context.Context, target *target, method Method) error {
		return a.execute(ctx, target, target.pending(chosen), method)
	})
}

func (a *Analysis) execute(ctx context.Context, target *target, mutants []*Mutant, method Method) error {
	if len(mutants) == 0 {
		return nil
	}
	x := &execution{analysis: a, target: target, mutants: mutants, method: method, progress: a.newProgress(len(mutants))}
	defer x.progress.finish()
	err := x.runSkippingRed(ctx)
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
	// jobs are all that it may use. Each opens its workspaces when it first has work.
	jobs  []*job
	notes notes
	// alive lasts as long as its workers may.
	alive context.Context
	// worthStarting, unless it is zero, is how many jobs the work can pay for.
	worthStarting int
	// sealed says that it counts on its jobs not to collide, with each other or with those of other suites.
	sealed bool

	// These are set on the fast path. wovenFiles has the files of the woven mutants.
	weaving    *engine.Weaving
	wovenFiles []string
	fast       *engine.FastPath
	coverage   *coverage.Map
	order      *testOrder
	impact     *impact.Analyzer

	// unwovenByChoice says that the runner has no use for the language's weaving.
	unwovenByChoice bool

	// These are set where results are remembered. disputed has the IDs of the mutants
	// that an audit found the fast path wrong about.
	store    *cache.Store
	cache    *cache.Results
	disputed map[string]bool

	baseline baseline
	flaky    flaky.Detector
	killers  uncheckedKillers

	mutex sync.Mutex
	// fallbacks are for the reference path, which has taken the first so many as written says.
	fallbacks []fallback
	written   int
	reference pathState
}

// run judges the mutants. It starts again if the tests need less isolation, and with one job if
// the jobs collide. It returns the execution that came to an end.
func (x *execution) run(ctx context.Context) (*execution, error) {
	earlierNotes := len(x.target.notes)
	err := x.runSeated(ctx)
	switch collision, collided := errors.AsType[*flaky.Collision](err); {
	case errors.Is(err, errLoosened):
		x.target.notes = x.target.notes[:earlierNotes]
		x.analysis.say("%s", err)
	case collided && x.target.collision == nil:
		x.target.collision = collision
		x.analysis.say("%s", x.target.session.Secrets.Text(collision.Error()))
		x.target.notes = append(x.target.notes[:earlierNotes], collision.Error())
	default:
		return x, err
	}
	return x.anew().run(ctx)
}

// anew takes back all results, and returns an execution that starts from nothing.
func (x *execution) anew() *execution {
	for _, mutant := range x.mutants {
		mutant.FellBack = false
		if mutant.Status != schema.Pending {
			x.takeBack(mutant)
		}
	}
	x.cache.Close(false)
	return &execution{
		analysis: x.analysis, target: x.target, mutants: x.mutants, method: x.method, progress: x.progress,
		store: x.store, disputed: x.disputed,
	}
}

func (x *execution) runSeated(ctx context.Context) error {
	session := x.target.session
	_, most := session.Width()
	x.alive, x.sealed = ctx, most > 1 && session.Sealed(x.target.test)
	if err := x.analysis.crew.admit(ctx, session, !x.sealed); err != nil {
		return err
	}
	defer x.analysis.crew.leave(!x.sealed)
	if x.method.admitted != nil {
		x.method.admitted()
	}
	err := x.runOnce(ctx)
	if x.lostSeal() && ctx.Err() == nil {
		return errLoosened
	}
	return err
}

// lostSeal reports whether its jobs have turned out to share something, with nobody checking for collisions.
func (x *execution) lostSeal() bool { return x.sealed && !x.target.session.Sealed(x.target.test) }

func (x *execution) runOnce(ctx context.Context) (err error) {
	for range x.mostJobs() {
		x.jobs = append(x.jobs, newJob(x.target, &x.notes, x.sealed))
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
	if err == nil && x.lostSeal() {
		err = errLoosened
	}
	if err == nil && x.method.pick != nil {
		woven, err = x.keepPicked(ctx, woven)
	}
	if err == nil && len(woven) > 0 {
		x.analysis.say("%s to judge with %s", count(len(woven), "mutant"), count(len(x.coverage.Tests), "test"))
	}
	if err == nil {
		err = x.checkQuiet(ctx)
	}
	if err == nil {
		err = x.judgeAll(ctx, woven)
	}
	if err == nil {
		err = x.checkKillers(ctx, true)
	}
	if err == nil && len(x.fallbacks) > 0 {
		err = x.checkFiles(ctx)
	}
	x.target.notes = append(x.target.notes, x.notes.sorted()...)
	if names := x.flaky.Names(); len(names) > 0 {
		x.target.notes = append(x.target.notes,
			fmt.Sprintf("These tests sometimes fail without any mutant, so they kill only what they fail every time: %s.", strings.Join(names, ", ")))
	}
	return err
}

// spareDisk bounds the copies of the project that jobs beyond the cores make.
const spareDisk = 4 << 30

func (x *execution) mostJobs() int {
	jobs := x.target.session.Jobs
	if x.target.collision != nil || x.method.traceOnly {
		return 1
	}
	if _, most := x.target.session.Width(); x.sealed {
		size := lo.SumBy(x.target.world.Snapshot.Entries, func(entry world.Entry) int64 {
			// Workspaces share installed files, unless a setup changes them.
			return lo.Ternary(entry.Installed && len(x.target.world.Setup) == 0, 0, entry.Size+4<<10)
		})
		jobs = min(most, jobs+int(spareDisk/max(size, 1)))
	}
	return min(jobs, len(x.mutants))
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

func (x *execution) hasFastPath() bool {
	return !x.method.Reference && x.target.runner.Prepare != nil && x.target.findings.Weave != nil && !x.unwovenByChoice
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
