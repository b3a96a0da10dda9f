package suggest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
	"github.com/cupel/cupel/schema"
)

// A bench is the work for one language under one suite.
type bench struct {
	*work
	mutate.Bench
	weaving    *engine.Weaving
	switchable map[int]bool
	// reached has the marks that any search has come to.
	reached map[int]bool
	// woven is the suite of the driver in use, and recording the longest that one took to get ready.
	woven     engine.Suite
	recording time.Duration
	// constants are those of all its source, and effects the marks of code that no test may run.
	constants *vary.Constants
	effects   []int
}

// The search may take the first of these parts of the time, and up to the second while
// it has found so little that the reference path will not need the rest.
const (
	searchShare     = 0.4
	mostSearchShare = 0.75
)

// A budget is the time for a search with one driver.
type budget struct {
	// It may go on until sure, and must end at latest. deadline is that of all the work, and proposed counts the tests so far.
	sure, latest, deadline time.Time
	proposed               int
}

func after(share float64, deadline time.Time) time.Time {
	return time.Now().Add(time.Duration(share * float64(time.Until(deadline))))
}

// suggest finds and verifies tests, and adds them to the work's result.
func (b *bench) suggest(ctx context.Context, quarries []*quarry, deadline time.Time) (err error) {
	numbers := lo.FilterMap(b.Mutants, func(m *mutate.Mutant, _ int) (int, bool) { return m.Number(), m.Status != schema.Ignored })
	slices.Sort(numbers)
	if b.weaving, err = b.Findings.Weave(ctx, numbers); err != nil {
		return err
	}
	if b.weaving.Drive == nil {
		return errors.New("its weaving has no driver")
	}
	b.switchable = lo.SliceToMap(lo.Without(numbers, b.weaving.Alone...), func(number int) (int, bool) { return number, true })
	b.survey(quarries)

	var proposals []*proposal
	sure, latest, folders := after(searchShare, deadline), after(mostSearchShare, deadline), b.folders(quarries)
	for i, folder := range folders {
		open := lo.Filter(quarries, func(q *quarry, _ int) bool { return q.best == nil && q.belongsTo(folder) })
		if len(open) == 0 {
			continue
		}
		later := lo.SumBy(folders[i:], func(other string) int {
			return lo.CountBy(quarries, func(q *quarry) bool { return q.best == nil && q.belongsTo(other) })
		})
		share := float64(len(open)) / float64(later)
		found, err := b.searchIn(ctx, budget{after(share, sure), after(share, latest), deadline, len(proposals)}, folder, open)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if proposals = append(proposals, found...); err != nil {
			b.fail(lo.CoalesceOrEmpty(folder, b.Language.Name), err)
		}
	}
	if alone := lo.CountBy(quarries, func(q *quarry) bool { return !b.switchable[q.Number()] }); alone > 0 {
		b.note("No input was looked for that tells %s apart, as the weaving has no switch for them.", count(alone, "mutant"))
	}
	for _, q := range quarries {
		b.result.LikelyEquivalent[q.ID] = b.likelyEquivalent(q)
	}
	if len(proposals) == 0 {
		return nil
	}
	return b.offer(ctx, proposals, deadline)
}

// folders returns those that each need a driver of their own. One driver for all has the empty name.
func (b *bench) folders(quarries []*quarry) []string {
	if !b.Language.FolderScope {
		return []string{""}
	}
	own := lo.Map(quarries, func(q *quarry, _ int) string { return path.Dir(q.File) })
	others := lo.FlatMap(quarries, func(q *quarry, _ int) []string {
		return lo.Map(q.files, func(file string, _ int) string { return path.Dir(file) })
	})
	return lo.Filter(lo.Uniq(append(own, others...)), func(folder string, _ int) bool { return len(b.testFiles(folder)) > 0 })
}

func (q *quarry) belongsTo(folder string) bool {
	return folder == "" || slices.ContainsFunc(append([]string{q.File}, q.files...), func(file string) bool { return path.Dir(file) == folder })
}

func (b *bench) testFiles(folder string) []string {
	return lo.Filter(b.World.Snapshot.Files(), func(file string, _ int) bool {
		if b.Session.Plugins.LanguageOf(file) != b.Language || !paths.Within(file, b.Test.Dir) || folder != "" && path.Dir(file) != folder {
			return false
		}
		text, err := b.World.Snapshot.ReadFile(file)
		return err == nil && b.Language.IsTestSide(file) && b.Runner.IsTestFile(file, text)
	})
}

// fixedRuns is about how many the reference path needs beside those with a mutant.
const fixedRuns = 5

// searchIn searches with one driver, and returns the cases that are worth a test.
func (b *bench) searchIn(ctx context.Context, allowed budget, folder string, quarries []*quarry) (proposals []*proposal, err error) {
	if b.woven, err = b.Open(ctx); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.woven.Workspace.Close()) }()
	recording, stop := context.WithDeadline(ctx, after(0.5, allowed.latest))
	defer stop()
	searching, cancel := context.WithDeadlineCause(ctx, allowed.latest, errOutOfTime)
	defer cancel()
	files := b.testFiles(folder)
	drive := engine.Drive{Suite: b.woven, Runner: b.Runner, Mutants: b.Findings.Mutants, Folder: folder, Recording: recording}
	// Only the tests that reach the mutants are run, where those are known.
	if lo.EveryBy(quarries, func(q *quarry) bool { return len(q.files) > 0 && lo.Every(files, q.files) }) {
		drive.Files = lo.Uniq(lo.FlatMap(quarries, func(q *quarry, _ int) []string { return q.files }))
	}
	b.say("recording the calls of the tests%s", lo.Ternary(folder == "" || folder == ".", "", " in "+folder))
	err = b.woven.Guard(ctx, engine.Mutated, func() (string, error) {
		began := time.Now()
		driver, err := b.weaving.Drive(ctx, drive)
		if b.recording = max(b.recording, time.Since(began)); err != nil {
			return "", err
		}
		for _, number := range driver.Alone {
			delete(b.switchable, number)
		}
		s := newSearch(ctx, b, driver, lo.Filter(quarries, func(q *quarry, _ int) bool { return b.switchable[q.Number()] }))
		defer s.close()
		b.say("looking for inputs that tell %s apart, from %s", count(len(s.quarries), "mutant"), count(len(driver.Calls), "call"))
		err = s.run(searching, func(witnesses int) bool {
			// A run on the reference path may take twice as long as a driver took to get ready.
			runs := fixedRuns + (allowed.proposed+witnesses)/b.Session.Jobs
			return time.Now().After(allowed.sure) && time.Until(allowed.deadline) < 2*time.Duration(runs)*b.recording
		})
		if errors.Is(err, errOutOfTime) || err != nil && searching.Err() != nil {
			b.note("The search was cut short by its time limit. With more time it may find more.")
		} else if err != nil {
			return "", err
		}
		proposals, err = s.choose(ctx)
		homes := newNeighbours(driver, files)
		proposals = lo.Filter(proposals, func(p *proposal, _ int) bool {
			p.file = homes.home(p.steps)
			return p.file != ""
		})
		return "", err
	})
	// That made-up inputs were refused something is what the sandbox is for.
	if errors.As(err, new(*engine.Refusal)) {
		err = nil
	}
	return proposals, err
}

// offer adds to the result what the reference path bears out.
func (b *bench) offer(ctx context.Context, proposals []*proposal, deadline time.Time) (err error) {
	v := &verifier{bench: b, complaint: "the runner did not run it"}
	if v.suite, err = b.Open(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.suite.Workspace.Close()) }()
	b.say("checking %s on the reference path", count(len(proposals), "test"))
	slices.SortStableFunc(proposals, func(a, b *proposal) int { return weight(b.kills) - weight(a.kills) })
	e, err := v.verify(ctx, proposals, deadline)
	if err != nil {
		return err
	}
	for _, p := range e.proposals {
		test := schema.SuggestedTest{File: p.file, Name: e.printed[p].Name, Language: b.Language.Name, Text: e.printed[p].Text, MissingAssertion: p.seed}
		for _, k := range p.kills {
			switch {
			case k.refuted:
				continue
			case k.verified:
				test.Kills = append(test.Kills, k.ID)
			default:
				test.Unchecked = append(test.Unchecked, k.ID)
			}
			b.result.Witnesses[k.ID], b.result.Weak[k.ID] = b.Session.Secrets.Text(b.witnessOf(p.trial, k.told)), k.weak
		}
		b.result.Tests = append(b.result.Tests, test)
	}
	for file, text := range e.files {
		b.edited[file] = text
	}
	return nil
}

// read returns a file with the tests that have been added so far.
func (w *work) read(file string) ([]byte, error) {
	if text, found := w.edited[file]; found {
		return text, nil
	}
	return w.World.Snapshot.ReadFile(file)
}

func (w *work) fail(what string, err error) {
	w.result.Failed = true
	w.note("No test could be suggested for %s: %s", what, fmt.Sprint(err))
}
