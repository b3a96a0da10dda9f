package mutation

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// searches reports whether a run that covers less than the block needs the mutants of a file in its scope.
func (b *block) searches(file string, found search, tree *world.Snapshot) bool {
	if b.last != nil {
		// An update must say what has taken the place of an edited file's mutants.
		if found.kept[file] = b.isAsLast(file, tree.ReadFile); !found.kept[file] && b.hadInScope(file) {
			return true
		}
	}
	return (found.changes == nil || len(found.changes.Lines(file)) > 0) &&
		(len(b.call.Places) == 0 || slices.ContainsFunc(b.call.Places, func(place engine.Place) bool { return place.HasFile(file) }))
}

// narrow returns the mutants that this run is to cover.
func (b *block) narrow(found search) []*mutate.Mutant {
	if b.call.Sample > 0 {
		return sample(b.asked(found), b.call.Sample, b.seed())
	}
	return b.asked(found)
}

// asked returns the mutants that `since` and the command line leave, before any sample is drawn.
func (b *block) asked(found search) []*mutate.Mutant {
	isOpen := b.stillOpen(found)
	return lo.Filter(found.Mutants, func(mutant *mutate.Mutant, _ int) bool {
		return (len(b.call.Mutants) == 0 || slices.ContainsFunc(b.call.Mutants, func(id string) bool { return strings.HasPrefix(mutant.ID, id) })) &&
			(len(b.call.Places) == 0 || slices.ContainsFunc(b.call.Places, func(place engine.Place) bool { return isAt(place, mutant) })) &&
			(!b.call.Survivors || isOpen(mutant)) &&
			(b.call.Sample == 0 || mutant.Status != schema.Ignored) &&
			(found.changes == nil || found.changes.Touches(mutant.File, mutant.Line, mutant.EndLine))
	})
}

func isAt(place engine.Place, mutant *mutate.Mutant) bool {
	return place.Has(mutant.Mutant, mutant.Line, mutant.EndLine)
}

// stillOpen tells the mutants that --survivors tests: those that the last run missed, and
// those whose results an edit has voided, which may be survivors by now.
func (b *block) stillOpen(found search) func(*mutate.Mutant) bool {
	if b.last == nil {
		return func(*mutate.Mutant) bool { return false }
	}
	open, functions := map[string]bool{}, map[[2]string]bool{}
	for _, mutant := range b.last.List {
		open[mutant.ID] = mutant.Status.Missed() || mutant.Status == schema.Pending && mutant.Reason == editedReason
		functions[[2]string{mutant.File, mutant.Function}] = true
	}
	return func(mutant *mutate.Mutant) bool {
		concerned := b.lastWasWhole() || len(b.call.Places) > 0 || functions[[2]string{mutant.File, mutant.Function}]
		return open[mutant.ID] || !found.kept[mutant.File] && concerned
	}
}

// met returns the ids and the places of the command line that name some mutant.
func (b *block) met(found search) (met []string) {
	for _, id := range b.call.Mutants {
		if slices.ContainsFunc(found.Mutants, func(mutant *mutate.Mutant) bool { return strings.HasPrefix(mutant.ID, id) }) {
			met = append(met, id)
		}
	}
	for _, place := range b.call.Places {
		// With `since`, the files that did not change were not searched.
		if found.changes != nil || slices.ContainsFunc(found.Mutants, func(mutant *mutate.Mutant) bool { return isAt(place, mutant) }) {
			met = append(met, place.Text)
		}
	}
	return met
}

// narrowings says why the run covers less than the block. A sample says so itself, once it has a score.
func (b *block) narrowings() (reasons []string) {
	if part := b.call.Part; part != nil {
		reasons = append(reasons, partReason(*part))
	}
	if b.Since != "" {
		reasons = append(reasons, mutantview.SinceReason(b.Since))
	}
	if len(b.call.Mutants) > 0 {
		reasons = append(reasons, "it covers only the mutants asked for")
	}
	if len(b.call.Places) > 0 {
		reasons = append(reasons, "it covers only "+clip.List(lo.Map(b.call.Places, func(place engine.Place, _ int) string { return place.Text }), 5))
	}
	if b.call.Survivors {
		reasons = append(reasons, "it covers only what the last run missed, and files edited since")
	}
	return reasons
}
