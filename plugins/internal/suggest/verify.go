package suggest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/mutate"
)

// An edition is the test files with some proposals written into them.
type edition struct {
	proposals []*proposal
	files     map[string][]byte
	printed   map[*proposal]witness.Printed
	// ids has the runner's ID for each test, once it has run.
	ids map[*proposal]string
}

// A verifier runs tests as the user would, in workspaces with the plain project.
type verifier struct {
	*bench
	suite engine.Suite
	// took is the time of the last run of tests, and complaint what the last that failed said.
	took      time.Duration
	complaint string
}

func (v *verifier) publish(ctx context.Context, proposals []*proposal) (*edition, error) {
	e := &edition{proposals: proposals, files: map[string][]byte{}, printed: map[*proposal]witness.Printed{}, ids: map[*proposal]string{}}
	suggester := v.Language.Suggester
	for _, own := range lo.PartitionBy(proposals, func(p *proposal) string { return p.file }) {
		file := own[0].file
		before, err := v.read(file)
		if err != nil {
			return nil, err
		}
		text, printed, err := suggester.Append(v.suite, file, before, lo.Map(own, func(p *proposal, _ int) witness.Test { return v.test(p) }))
		if err != nil {
			return nil, fmt.Errorf("can't add tests to %s: %w", file, err)
		}
		if suggester.Polish != nil {
			text = suggester.Polish(ctx, v.suite, file, before, text)
		}
		e.files[file] = text
		for i, p := range own {
			e.printed[p] = printed[i]
		}
	}
	_, err := v.suite.Workspace.Reset()
	return e, err
}

// run runs some tests of an edition, with a mutant written unless that is nil. What the sandbox refuses is a failure of the run.
func (v *verifier) run(ctx context.Context, suite engine.Suite, e *edition, mutant *mutate.Mutant, selection engine.Selection) (run *engine.TestRun, err error) {
	files := lo.Assign(v.edited, e.files)
	if mutant != nil {
		text := v.Sources[mutant.File].Text
		files[mutant.File] = []byte(text[:mutant.Start] + mutant.Replacement + text[mutant.End:])
	}
	for name, text := range files {
		if err := suite.Workspace.Write(name, text); err != nil {
			return nil, err
		}
	}
	// Mutation runs fix the order of Python's sets, which these tests must not count on.
	suite.Environ = append(slices.Clip(suite.Environ), fmt.Sprint("PYTHONHASHSEED=", rand.Uint32()))
	err = suite.Guard(ctx, engine.Mutated, func() (_ string, err error) {
		run, err = v.Runner.Run(ctx, suite, selection)
		return run.Complaint(), err
	})
	if err != nil && ctx.Err() == nil {
		run, err = &engine.TestRun{Failure: &engine.Failure{Kind: engine.Crash, Message: err.Error()}}, nil
	}
	_, resetErr := suite.Workspace.Reset()
	return run, errors.Join(err, resetErr)
}

func (e *edition) resultOf(p *proposal, run *engine.TestRun) (engine.TestResult, bool) {
	name := e.printed[p].Name
	return lo.Find(run.Tests, func(test engine.TestResult) bool {
		before, ends := strings.CutSuffix(test.ID, name)
		return ends && test.File == p.file && (before == "" || strings.ContainsAny(before[len(before)-1:], " :./"))
	})
}

// failures names the tests of a run that failed, and the run itself if it did.
func failures(run *engine.TestRun) []string {
	failed := lo.FilterMap(run.Tests, func(test engine.TestResult, _ int) (string, bool) { return test.ID, test.Status == engine.TestFailed })
	if run.Failure != nil {
		failed = append(failed, "")
	}
	return failed
}

// sift returns an edition of those proposals whose tests pass and break no other, in the whole suite or only in their files.
func (v *verifier) sift(ctx context.Context, proposals []*proposal, whole bool) (*edition, error) {
	e, err := v.publish(ctx, proposals)
	if err != nil || len(proposals) == 0 {
		return e, err
	}
	selection := engine.Selection{Files: lo.Ternary(whole, nil, slices.Sorted(maps.Keys(e.files)))}
	began := time.Now()
	run, err := v.run(ctx, v.suite, e, nil, selection)
	if v.took = time.Since(began); err != nil {
		return nil, err
	}
	passed := lo.Filter(proposals, func(p *proposal, _ int) bool {
		result, _ := e.resultOf(p, run)
		e.ids[p] = result.ID
		return result.Status == engine.TestPassed
	})
	broken := lo.Without(failures(run), lo.Compact(lo.Values(e.ids))...)
	if len(broken) > 0 {
		// What fails anyway is not these tests' doing.
		control, err := v.run(ctx, v.suite, &edition{}, nil, selection)
		if err != nil {
			return nil, err
		}
		broken = lo.Without(broken, failures(control)...)
	}
	if len(broken) == 0 && len(passed) == len(proposals) {
		return e, nil
	}
	if _, failure := run.FirstFailure(); failure != nil {
		v.complaint = shorten(strings.Join(strings.Fields(failure.Message), " "), 300)
	}
	switch half := len(proposals) / 2; {
	case len(broken) == 0:
		return v.sift(ctx, passed, whole)
	case half == 0:
		return v.publish(ctx, nil)
	default:
		first, err := v.sift(ctx, proposals[:half], whole)
		if err != nil {
			return nil, err
		}
		second, err := v.sift(ctx, proposals[half:], whole)
		if err != nil {
			return nil, err
		}
		// If each half passes and both together do not, one must go.
		if both := slices.Concat(first.proposals, second.proposals); len(both) < len(proposals) {
			return v.sift(ctx, both, whole)
		}
		return first, nil
	}
}

// A claim is that one test kills one mutant.
type claim struct {
	*proposal
	kill *kill
}

// prove writes each mutant, and runs its test. Every test gets its turn before any gets a second.
// After a deadline no job starts another, unless it has had none.
func (v *verifier) prove(ctx context.Context, e *edition, deadline time.Time) error {
	claims := lo.Interleave(lo.Map(e.proposals, func(p *proposal, _ int) []claim {
		return lo.Times(len(p.kills), func(i int) claim { return claim{p, &p.kills[i]} })
	})...)
	next, done := lo.SliceToChannel(len(claims), claims), make(chan struct{}, len(claims))
	var jobs errgroup.Group
	for job := range min(v.Session.Jobs, (len(claims)+3)/4) {
		jobs.Go(func() (err error) {
			suite := v.suite
			if job > 0 {
				if suite, err = v.Open(ctx); err != nil {
					return err
				}
				defer suite.Workspace.Close()
			}
			suite.Timeout.Duration = max(5*v.took, 30*time.Second)
			for c := range next {
				if err := v.judge(ctx, suite, e, c); err != nil {
					return err
				}
				done <- struct{}{}
				v.progress(len(done), len(claims), "kills checked")
				if time.Now().After(deadline) {
					break
				}
			}
			return nil
		})
	}
	defer v.progress(len(claims), len(claims), "kills checked")
	return jobs.Wait()
}

func (v *verifier) judge(ctx context.Context, suite engine.Suite, e *edition, c claim) error {
	release, err := v.Session.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	selection := engine.Selection{IDs: []string{e.ids[c.proposal]}}
	// The tests before it may overwrite what the mutant did at start-up.
	if c.kill.startup {
		selection = engine.Selection{Files: []string{c.file}}
	}
	run, err := v.run(ctx, suite, e, c.kill.Mutant, selection)
	if err != nil {
		return err
	}
	result, _ := e.resultOf(c.proposal, run)
	c.kill.verified = result.Status == engine.TestFailed && (result.Failure == nil || result.Failure.Kind != engine.Clock)
	c.kill.refuted = !c.kill.verified
	return nil
}

// alone returns the proposals whose tests pass without the others of their files, as they run with a mutant.
func (v *verifier) alone(ctx context.Context, e *edition) ([]*proposal, error) {
	if len(e.proposals) == 0 {
		return nil, nil
	}
	run, err := v.run(ctx, v.suite, e, nil, engine.Selection{IDs: lo.Map(e.proposals, func(p *proposal, _ int) string { return e.ids[p] })})
	if err != nil {
		return nil, err
	}
	return lo.Filter(e.proposals, func(p *proposal, _ int) bool {
		result, _ := e.resultOf(p, run)
		return result.Status == engine.TestPassed
	}), nil
}

// verify returns the edition that can be offered. Each of its tests has passed three times, the last time in the
// whole suite, and has failed with a mutant. Mutants are tried until the time that the last run needs is near.
func (v *verifier) verify(ctx context.Context, proposals []*proposal, deadline time.Time) (*edition, error) {
	began := time.Now()
	e, err := v.sift(ctx, proposals, false)
	if err != nil {
		return nil, err
	}
	reserve := 2*time.Since(began) + v.recording
	if e.proposals, err = v.alone(ctx, e); err != nil {
		return nil, err
	}
	lost := len(proposals) - len(e.proposals)
	if err := v.prove(ctx, e, deadline.Add(-min(reserve, time.Until(deadline)/2))); err != nil {
		return nil, err
	}
	proven := lo.Filter(e.proposals, func(p *proposal, _ int) bool { return lo.SomeBy(p.kills, func(k kill) bool { return k.verified }) })
	if late := lo.CountBy(e.proposals, func(p *proposal) bool { return !p.kills[0].verified && !p.kills[0].refuted }); late > 0 {
		v.note("Time ran out before %s could be checked. More time would add them.", count(late, "new test"))
	}
	slices.SortStableFunc(proven, func(a, b *proposal) int { return strings.Compare(a.callee(), b.callee()) })
	if e, err = v.sift(ctx, proven, true); err != nil {
		return nil, err
	}
	if lost += len(proven) - len(e.proposals); lost > 0 {
		v.note("%s did not pass on the real code, or broke another, and %s left out: %s", count(lost, "new test"), lo.Ternary(lost == 1, "is", "are"), v.complaint)
	}
	return e, nil
}
