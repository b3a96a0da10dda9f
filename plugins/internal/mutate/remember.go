package mutate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/cache"
	"github.com/cupel/cupel/plugins/internal/mutate/impact"
	"github.com/cupel/cupel/schema"
)

// The kinds of value that this package keeps in the store, beside those of package cache.
const (
	wholeRunKind = "run"
	disputedKind = "disputed"
)

func (m *Mutant) cacheKey() string { return m.ID + m.Replacement }

// openStore returns nil where it can't be known what results depend on.
func (t *target) openStore(ctx context.Context) *cache.Store {
	if t.store != nil {
		return t.store
	}
	if setting := cache.Setting(ctx, t.world, t.runner, t.search.Suite, t.language.Name, t.isCode); setting != nil {
		t.store = &cache.Store{Dir: filepath.Join(t.session.Store.Dir, "results"), Setting: setting, Untrusted: t.session.Run.Event == "pull_request"}
	}
	return t.store
}

// runKey is the same for the same mutants of the same project.
func (x *execution) runKey() string {
	hash := sha256.New()
	fmt.Fprint(hash, x.target.world.Snapshot.Fingerprint(false), x.disputed)
	for _, mutant := range x.mutants {
		fmt.Fprintf(hash, "%q", mutant.cacheKey())
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// openCache describes the traced run's inputs, and reads the earlier results that hold for them.
func (x *execution) openCache(ctx context.Context) {
	bodies := slices.SortedFunc(slices.Values(x.weaving.Bodies), func(a, b engine.Body) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start)
	})
	inputs := impact.Describe(x.target.world.Snapshot, x.analysis.Sources, bodies, x.coverage.Traced)
	if inputs == nil {
		return
	}
	inputs.Opened = x.target.opened.Counts()
	x.analyzeImpactOn(inputs)
	if x.store != nil {
		run := cache.Run{
			Store: x.store, Key: x.runKey(), Coverage: x.coverage, Impact: x.impact, Bodies: bodies,
			Parallel: len(x.jobs) > 1, Opened: x.target.opened.Counts,
		}
		x.cache = cache.Open(ctx, run, lo.Map(x.mutants, func(mutant *Mutant, _ int) string { return mutant.cacheKey() }))
	}
}

func (x *execution) analyzeImpactOn(inputs *impact.Inputs) {
	x.impact = &impact.Analyzer{
		Now: inputs, Tree: x.target.world.Snapshot, Language: x.target.language, LanguageOf: x.target.session.Plugins.LanguageOf, Readers: x.findReaders,
	}
}

// remember keeps a settled mutant's result. Without evidence, it depends on everything.
func (x *execution) remember(mutant *Mutant, why *cache.Evidence) {
	result := cache.Result{
		Status: mutant.Status, Reason: mutant.Reason, FellBack: mutant.FellBack, Took: mutant.Took, KillerID: mutant.killerID, Flaky: x.flaky.IsFlaky(mutant.killerID),
	}
	if len(mutant.KilledBy) > 0 {
		result.Killer = new(x.target.tests.at(mutant.KilledBy[0]))
	}
	x.cache.Keep(mutant.cacheKey(), mutant.mark, result, why)
}

// recall settles a mutant as an earlier run did, and reports whether that result still holds.
func (x *execution) recall(mutant *Mutant) bool {
	kept, holds := x.cache.Recall(mutant.cacheKey(), mutant.mark, func(kept cache.Result) bool {
		needsWriting := x.disputed[mutant.ID] || !kept.Status.Detected() && x.coverage.NeedsWriting(mutant.File)
		return (kept.FellBack || !needsWriting) && (kept.Flaky || !x.flaky.IsFlaky(kept.KillerID))
	})
	if !holds {
		return false
	}
	x.record(mutant, kept.Status, kept.Reason)
	mutant.Cached, mutant.FellBack, mutant.killerID, mutant.Took = true, kept.FellBack, kept.KillerID, kept.Took
	if kept.Killer != nil {
		mutant.KilledBy = []int32{x.target.tests.number(*kept.Killer)}
	}
	if kept.KillerID != "" {
		x.flaky.NoteKill(kept.KillerID, mutant.number)
	}
	if killer := x.coverage.ByID[kept.KillerID]; killer != nil && kept.Unchecked {
		x.killers.add(killer, killer.Group.Tests)
	}
	return true
}

// A wholeRun is all that an execution found, for a later one in which nothing at all has changed.
type wholeRun struct {
	Tests   []schema.TestName
	Mutants []wholeRunMutant
	Notes   []string
	// Inputs lets the run stand for the base of a later change.
	Inputs *impact.Inputs
}

type wholeRunMutant struct {
	Status              schema.MutantStatus
	Reason, KillerID    string
	KilledBy, CoveredBy []int32
	FellBack            bool
	Took                time.Duration
}

// runOrRecall runs the execution, unless the very same one has run to its end before.
func (x *execution) runOrRecall(ctx context.Context) error {
	// Of a command, only the program that it starts is known.
	if x.method.Remember && x.hasFastPath() && x.target.runner.Language != "" {
		x.store = x.target.openStore(ctx)
		x.store.Load(disputedKind, "", &x.disputed)
	}
	if x.store == nil || x.method.pick != nil && !x.method.traceOnly {
		_, err := x.run(ctx)
		return err
	}
	key := x.runKey()
	var kept wholeRun
	if x.store.Load(wholeRunKind, key, &kept) {
		return x.recallWholeRun(ctx, kept)
	}
	earlierNotes := len(x.target.notes)
	ended, err := x.run(ctx)
	// A run that met trouble gets another chance.
	if err != nil || x.method.traceOnly || ended.coverage == nil || slices.ContainsFunc(x.mutants, func(m *Mutant) bool { return m.Status == schema.RuntimeError }) {
		return err
	}
	kept = wholeRun{Tests: x.target.tests.list, Notes: x.target.notes[earlierNotes:]}
	if ended.impact != nil {
		kept.Inputs = ended.impact.Now
	}
	for _, m := range x.mutants {
		kept.Mutants = append(kept.Mutants, wholeRunMutant{m.Status, m.Reason, m.killerID, m.KilledBy, m.CoveredBy, m.FellBack, m.Took})
	}
	x.store.Save(wholeRunKind, key, kept)
	return nil
}

func (x *execution) recallWholeRun(ctx context.Context, kept wholeRun) error {
	x.analysis.say("nothing has changed since an earlier run (--no-cache runs it again)")
	numbers := lo.Map(kept.Tests, func(name schema.TestName, _ int) int32 { return x.target.tests.number(name) })
	for i, found := range kept.Mutants {
		for _, list := range [][]int32{found.KilledBy, found.CoveredBy} {
			for at, test := range list {
				list[at] = numbers[test]
			}
		}
		mutant := x.mutants[i]
		mutant.Status, mutant.Reason, mutant.KilledBy, mutant.CoveredBy = found.Status, found.Reason, found.KilledBy, found.CoveredBy
		mutant.FellBack, mutant.Cached, mutant.killerID, mutant.Took = found.FellBack, true, found.KillerID, found.Took
	}
	x.target.notes = append(x.target.notes, kept.Notes...)
	x.progress.add(len(x.mutants))
	if kept.Inputs != nil {
		x.analyzeImpactOn(kept.Inputs)
	}
	if x.method.pick == nil {
		return nil
	}
	_, err := x.method.pick(ctx, x)
	return err
}
