package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// confirmations is how many tests get a run of their own before the proof gives up.
const confirmations = 3

// A proof is the work of one prove block.
type proof struct {
	settings
	call   *engine.Call
	change *change
	suites []*suite
	lab    *lab
	evidence
	// wavering has the outcomes of the tests that ended otherwise without their neighbours.
	wavering map[key]*pair
	result   schema.Proof
}

func (p *proof) note(format string, args ...any) {
	p.result.Notes = append(p.result.Notes, fmt.Sprintf(format, args...))
}

// run always has a result: whatever keeps it from measuring makes it INCONCLUSIVE.
func (p *proof) run(ctx context.Context) schema.Proof {
	started := time.Now()
	p.lab = &lab{call: p.call}
	err := p.gather(ctx)
	if err == nil {
		p.result.Verdict, p.result.Reason = p.judge()
		if p.Severity == "warning" {
			p.result.NotAFix = p.whyNotAFix()
		}
		p.lookFurther(ctx)
	} else {
		p.result.Verdict, p.result.Reason = schema.Inconclusive, "Nothing could be measured: "+err.Error()
	}
	if err := p.lab.close(); err != nil {
		p.note("The workspace was not tidied: %v", err)
	}
	p.describe(&p.result)
	p.result.Seconds, p.result.TestSeconds = time.Since(started).Seconds(), p.lab.spent.Seconds()
	return p.result
}

func (p *proof) gather(ctx context.Context) (err error) {
	if p.change, err = p.findChange(ctx); err != nil {
		return err
	}
	p.fix, p.unsure, p.accepted, p.lab.change = p.change.fix, p.change.unsure, p.Accept, p.change
	if deleted := p.change.deleted(); len(deleted) > 0 {
		p.note("The change deletes %s, which neither world has.", brief(deleted))
	}
	if err := p.findSuites(); err != nil {
		return err
	}
	if support := p.supportFiles(); len(support) > 0 {
		p.note("Both worlds have today's %s, as part of the tests.", brief(support))
	}
	p.differences = p.change.dependencyDifferences(p.suites)
	if len(p.suites) == 0 {
		return nil
	}
	before, after, err := p.runBothWorlds(ctx)
	if err != nil {
		return err
	}
	original, err := p.runOriginal(ctx, slices.Concat(before, after))
	if err != nil {
		return err
	}
	p.tests = collate(before, after)
	for _, test := range p.tests {
		test.alone = p.wavering[test.key()]
		p.change.discountUngrafted(test)
	}
	p.chooseSubjects(p.tests, original)
	if err := p.confirm(ctx); err != nil {
		return err
	}
	return p.weighUnsure(ctx)
}

func (p *proof) findSuites() error {
	if len(p.change.tests) == 0 && len(p.Files) == 0 {
		return nil
	}
	tests, err := testsOf(p.call, p.Test)
	if err != nil {
		return err
	}
	for i := range tests {
		tests[i].Timeout = cmp.Or(p.Timeout, tests[i].Timeout)
	}
	if p.suites, err = pickSuites(p.change, tests); err != nil {
		return err
	}
	if slices.ContainsFunc(p.suites, func(suite *suite) bool { return suite.runsAll() && suite.JUnit == "" }) {
		return errors.New("an exit code can't tell an assertion from a missing name: have the command write JUnit XML, and set `junit` to its path")
	}
	return nil
}

// supportFiles returns the helpers, fixtures and settings that the change added or edited.
func (p *proof) supportFiles() []string {
	return slices.DeleteFunc(slices.Clone(p.change.tests), func(file string) bool {
		return !has(p.change.after.Snapshot, file) || slices.Contains(p.fix, file) || slices.ContainsFunc(p.suites, func(suite *suite) bool { return slices.Contains(suite.files, file) })
	})
}

// turn returns the two worlds in the order of one round. The rounds follow the
// Thue-Morse sequence (after, before, before, after, before, after, ...), which
// neither warming up nor any short cycle can follow.
func (p *proof) turn(round int) []*engine.World {
	if bits.OnesCount(uint(round))%2 == 0 {
		return []*engine.World{p.change.after, p.change.before}
	}
	return []*engine.World{p.change.before, p.change.after}
}

func (p *proof) runBothWorlds(ctx context.Context) (before, after []*run, err error) {
	survey := newSurvey(p)
	whole := func(ctx context.Context) (*run, error) { return p.lab.runFiles(ctx, p.suites, nil) }
	first, err := p.runRounds(ctx, 0, 1, survey, whole)
	if err != nil {
		return nil, nil, err
	}
	p.differences = append(p.differences, survey.differences()...)
	defer p.call.Observer.Progress(p.call.Block.Address, 2*p.Repeat, 2*p.Repeat, "runs")
	if first.hung() {
		return first.before, first.after, nil
	}
	later, err := p.repeatSuspects(ctx, first)
	if later == nil && err == nil {
		later, err = p.runRounds(ctx, 1, p.Repeat, nil, whole)
	}
	if err != nil {
		return nil, nil, err
	}
	return append(first.before, later.before...), append(first.after, later.after...), nil
}

// rounds are runs in both worlds.
type rounds struct{ before, after []*run }

func (r *rounds) hung() bool {
	return slices.ContainsFunc(slices.Concat(r.before, r.after), (*run).hung)
}

// runRounds runs some tests in each world, from one round up to another. The survey may be nil.
func (p *proof) runRounds(ctx context.Context, from, to int, survey *survey, tests func(context.Context) (*run, error)) (*rounds, error) {
	done := &rounds{}
	for round := from; round < to; round++ {
		for _, world := range p.turn(round) {
			p.call.Observer.Progress(p.call.Block.Address, 2*from+len(done.before)+len(done.after), 2*p.Repeat, "runs")
			err := p.lab.enter(ctx, world)
			if err == nil && survey != nil {
				err = survey.take(ctx, world)
			}
			if err != nil {
				return nil, err
			}
			next, err := tests(ctx)
			if err != nil {
				return nil, err
			}
			runs := lo.Ternary(world == p.change.before, &done.before, &done.after)
			// The verdict is settled, and each further run would take the whole limit.
			if *runs = append(*runs, next); next.hung() {
				return done, nil
			}
		}
	}
	return done, nil
}

// runOriginal runs the old tests on the old code, which shows what the change
// did to each test. It returns nil if that can't be told.
func (p *proof) runOriginal(ctx context.Context, runs []*run) (*run, error) {
	if len(p.change.tests) == 0 || slices.ContainsFunc(runs, (*run).hung) {
		return nil, nil
	}
	existed := func(file string) bool { return has(p.change.old.Snapshot, file) }
	if !slices.ContainsFunc(p.suites, func(suite *suite) bool { return suite.runsAll() || slices.ContainsFunc(suite.files, existed) }) {
		return &run{}, nil
	}
	err := p.lab.enter(ctx, p.change.old)
	var original *run
	if err == nil {
		original, err = p.lab.runFiles(ctx, p.suites, existed)
	}
	if err != nil && ctx.Err() == nil {
		p.note("The old tests could not be run, so only the text of a test shows whether it changed: %v", err)
		return nil, nil
	}
	return original, err
}

// confirm runs a test that tells the worlds apart on its own, in both, so that
// what another test leaves behind can't pass for a fix.
func (p *proof) confirm(ctx context.Context) error {
	for round := range confirmations {
		test := p.unconfirmed()
		if test == nil {
			break
		}
		runs := map[*engine.World]*run{}
		for _, world := range p.turn(p.Repeat + round) {
			err := p.lab.enter(ctx, world)
			if err == nil {
				runs[world], err = p.lab.runAlone(ctx, p.suites, test)
			}
			if err != nil {
				return fmt.Errorf("can't run %s on its own: %w", test.name, err)
			}
		}
		for _, relative := range p.tests {
			if relative.suite == test.suite && relative.root == test.root && p.wavering[relative.key()] == nil {
				relative.alone = &pair{runs[p.change.before].outcomeOf(relative), runs[p.change.after].outcomeOf(relative)}
			}
		}
	}
	return nil
}

// lookFurther adds to the report, and never changes the verdict.
func (p *proof) lookFurther(ctx context.Context) {
	if !p.Hunks && !p.Mutate || p.result.NotAFix != "" {
		return
	}
	if !slices.ContainsFunc(p.tests, func(test *history) bool { return test.subject && every(test.after, passed) }) {
		p.note("No subject passes after the fix, so no hunk or mutant was tried.")
		return
	}
	if p.Hunks {
		if err := p.tryHunks(ctx); err != nil {
			p.note("Not every hunk was tried: %v", err)
		}
	}
	if p.Mutate {
		if err := p.tryMutants(ctx); err != nil {
			p.note("Not every mutant was tried: %v", err)
		}
	}
}
