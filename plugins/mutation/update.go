package mutation

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// editedReason is that of a mutant whose earlier result no longer holds.
const editedReason = "no run has tested it since its file was edited, or its killer removed: `cupel run --survivors` does"

// readLast returns the block's result in the run that this one updates, or nil.
func readLast(call *engine.Call) (*mutantview.Block, error) {
	if call.Last == nil || !call.Narrowed() {
		return nil, nil
	}
	return mutantview.BlockAt(call.Last, call.Block.Address)
}

// lastWasWhole reports whether the last results stem from a run on all of the block's files.
func (b *block) lastWasWhole() bool {
	return b.last.Since == "" && b.call.Last.Part == nil && (!b.call.Last.Narrowed || b.call.Last.Updates != nil)
}

// hadInScope reports whether the last run covered a file, or would have.
func (b *block) hadInScope(file string) bool {
	return b.lastWasWhole() || lo.HasKey(b.last.All.Sources, file)
}

func (b *block) isAsLast(file string, read func(string) ([]byte, error)) bool {
	source, had := b.last.All.Sources[file]
	if !had {
		return false
	}
	text, err := read(file)
	return err == nil && string(text) == source.Text
}

// update lays the results of the tested mutants over the last run's.
func (b *block) update(found search, own *schema.Mutation, tested []*mutate.Mutant) *engine.Outcome {
	before := lo.KeyBy(b.last.List, func(mutant schema.Mutant) string { return mutant.ID })
	isTested := lo.Keyify(tested)
	// What is new takes the place of the old, but for a mutant that this run did not come to.
	fresh := lo.Filter(found.Mutants, func(mutant *mutate.Mutant, _ int) bool {
		old := lo.HasKey(before, mutant.ID)
		if found.kept[mutant.File] && old {
			return mutant.Status != schema.Pending
		}
		return old || lo.HasKey(isTested, mutant) || b.lastWasWhole()
	})
	now := found.Export(b.call.Block.Name, fresh)
	for i := range now.List {
		switch mutant := &now.List[i]; {
		case mutant.Status == schema.Pending:
			mutant.Reason = editedReason
		case mutant.Status.Missed():
			old := before[mutant.ID]
			mutant.Change, mutant.LostKiller = old.Change, old.LostKiller
		}
	}
	replaced := lo.KeyBy(now.List, func(mutant schema.Mutant) string { return mutant.ID })
	kept := b.keepOfLast(found.World.Snapshot.ReadFile, func(mutant schema.Mutant) bool {
		return found.kept[mutant.File] && !lo.HasKey(replaced, mutant.ID)
	})

	result := b.lastResult(own.Mutants - own.Pending)
	result.Engine, result.Method, result.Sample, result.Baseline = own.Engine, own.Method, own.Sample, own.Baseline
	result.Fallbacks, result.Seconds = own.Fallbacks, own.Seconds
	result.Audited, result.Disagreements = own.Audited, own.Disagreements
	result.Notes = lo.Union(own.Notes, result.Notes)
	result.SkippedFailing = lo.Union(own.SkippedFailing, result.SkippedFailing)
	result.Exits = append(slices.Clone(own.Exits), lo.Filter(result.Exits, func(exit schema.Exit, _ int) bool {
		return found.kept[exit.File] || isOfTests(exit) && !found.RanTests()
	})...)
	return new(b.conclude(result, b.recallWitnesses(found.World.Snapshot, schema.JoinMutants(kept, now))))
}

// carry is the stage's Carry.
func carry(call *engine.Call) (engine.Outcome, error) {
	b, err := decode(call)
	if err != nil || b.last == nil {
		return engine.Outcome{}, err
	}
	read := func(file string) ([]byte, error) { return afero.ReadFile(call.Project, file) }
	asLast := lo.MapValues(b.last.All.Sources, func(_ schema.Source, file string) bool { return b.isAsLast(file, read) })
	kept := b.keepOfLast(read, func(mutant schema.Mutant) bool { return asLast[mutant.File] })
	result := b.lastResult(0)
	if gone := len(b.last.List) - len(kept.List); gone > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("Edited files had %s, whose results are left out.", english.Plural(gone, "mutant", "")))
	}
	return b.conclude(result, kept), nil
}

// keepOfLast returns the chosen mutants of the last run. A kill goes with its killer's file.
func (b *block) keepOfLast(read func(string) ([]byte, error), chosen func(schema.Mutant) bool) *schema.Mutants {
	all := b.last.All
	isGone := map[string]bool{"": false}
	kept := &schema.Mutants{Sources: map[string]schema.Source{}, Tests: all.Tests}
	for _, mutant := range lo.Filter(b.last.List, func(mutant schema.Mutant, _ int) bool { return chosen(mutant) }) {
		for _, killer := range mutant.KilledBy {
			file := all.Tests[killer].File
			if !lo.HasKey(isGone, file) {
				_, err := read(file)
				isGone[file] = err != nil
			}
			if isGone[file] {
				mutant.Status, mutant.Reason, mutant.KilledBy = schema.Pending, editedReason, nil
			}
		}
		kept.Sources[mutant.File], kept.List = all.Sources[mutant.File], append(kept.List, mutant)
	}
	return kept
}

// lastResult returns the last result without its counts. It is never complete: the tests may have changed since.
func (b *block) lastResult(retested int) *schema.Mutation {
	last := b.last.Mutation
	result := &schema.Mutation{
		Engine: last.Engine, Method: last.Method, Since: last.Since, Timing: last.Timing,
		Notes: slices.Clone(last.Notes), Exits: slices.Clone(last.Exits), SkippedFailing: last.SkippedFailing,
		Incomplete: []string{fmt.Sprintf("the last run tested %s, and the other results are from earlier runs", english.Plural(retested, "mutant", ""))},
	}
	if last.Since != "" {
		result.Incomplete = append(result.Incomplete, mutantview.SinceReason(last.Since))
	}
	if change := last.Change; change != nil {
		result.Change = &schema.Change{Ref: change.Ref, Base: change.Base, Gaps: change.Gaps}
	}
	return result
}
