package mutation

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/suggest"
	"github.com/cupel/cupel/schema"
)

// isWorthATest tells the mutants for which tests are suggested unless the user picks some.
func isWorthATest(mutant schema.Mutant) bool {
	return mutant.Status.Missed() && mutant.Accepted == "" && slices.Contains([]schema.Class{schema.Logic, schema.Argument, schema.Text}, mutant.Class)
}

// suggestFor looks for tests that kill some of a block's mutants, and gives those their witnesses.
func suggestFor(ctx context.Context, request suggest.Request, all *schema.Mutants, wanted []*schema.Mutant) (*suggest.Result, *schema.Suggested, error) {
	request.Wanted = lo.SliceToMap(wanted, func(mutant *schema.Mutant) (string, []string) {
		return mutant.ID, lo.UniqMap(mutant.CoveredBy, func(test int32, _ int) string { return all.Tests[test].File })
	})
	result, err := suggest.Run(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	for _, mutant := range wanted {
		if witness := result.Witnesses[mutant.ID]; witness != "" {
			mutant.Witness, mutant.WeakWitness = witness, result.Weak[mutant.ID]
		}
		mutant.LikelyEquivalent = mutant.Witness == "" && (mutant.LikelyEquivalent || result.LikelyEquivalent[mutant.ID])
	}
	suggested := &schema.Suggested{Tests: append([]schema.SuggestedTest{}, result.Tests...), Wanted: len(wanted), Notes: result.Notes}
	for _, file := range slices.Sorted(maps.Keys(result.Files)) {
		before, err := request.World.Snapshot.ReadFile(file)
		if err != nil {
			return nil, nil, err
		}
		suggested.Files = append(suggested.Files, suggest.Diff(file, before, result.Files[file]))
	}
	return result, suggested, nil
}

func pick(mutants *schema.Mutants, wanted func(schema.Mutant) bool) (picked []*schema.Mutant) {
	for i, mutant := range mutants.List {
		if wanted(mutant) {
			picked = append(picked, &mutants.List[i])
		}
	}
	return picked
}

// suggestInRun does what the block's `suggest` asks. Whatever goes wrong is a note: the run has measured what it should.
func (b *block) suggestInRun(ctx context.Context, found search, mutants *schema.Mutants) *schema.Suggested {
	if !b.Suggest || b.call.Narrowed() || ctx.Err() != nil {
		return nil
	}
	accept(b.Accept, mutants.List, b.call.Run.Started, false)
	wanted := pick(mutants, func(mutant schema.Mutant) bool { return isWorthATest(mutant) && mutant.Change != schema.Inherited })
	if len(wanted) == 0 {
		return nil
	}
	request := suggest.Request{Analysis: found.Analysis, Deadline: time.Now().Add(b.SuggestTime.Duration)}
	if limit, has := ctx.Deadline(); has && limit.Before(request.Deadline) {
		request.Deadline = limit
	}
	_, suggested, err := suggestFor(ctx, request, mutants, wanted)
	if errors.Is(err, suggest.ErrUnconfined) {
		err = errors.New(err.Error() + ". `cupel suggest --unconfined` would search anyway")
	}
	if err != nil {
		return &schema.Suggested{Tests: []schema.SuggestedTest{}, Wanted: len(wanted), Notes: []string{"No test was suggested: " + err.Error() + "."}}
	}
	return suggested
}

// joinSuggested adds a part's tests to those of the others.
func joinSuggested(all, part *schema.Suggested) *schema.Suggested {
	if all == nil || part == nil {
		return lo.CoalesceOrEmpty(all, part)
	}
	all.Tests, all.Wanted, all.Notes = append(all.Tests, part.Tests...), all.Wanted+part.Wanted, lo.Union(all.Notes, part.Notes)
	for _, file := range part.Files {
		if slices.ContainsFunc(all.Files, func(known schema.SuggestedPatch) bool { return known.Path == file.Path }) {
			all.Notes = addOnce(all.Notes, "Several parts add tests to "+file.Path+", and the patch has those of the first. `cupel suggest` makes one with all.")
			continue
		}
		all.Files = append(all.Files, file)
	}
	return all
}

// files is the stage's Files.
func files(results *engine.Results) (map[string][]byte, error) {
	all, err := mutantview.Files(results)
	blocks, _ := mutantview.ReadBlocks(results) // Files has reported any error.
	if patch := patchOf(blocks); len(patch) > 0 && all != nil {
		all[suggest.PatchFile] = patch
	}
	return all, err
}

func patchOf(blocks []*mutantview.Block) []byte {
	return suggest.Patch(lo.FlatMap(blocks, func(block *mutantview.Block, _ int) []schema.SuggestedPatch { return lo.FromPtr(block.Suggested).Files }))
}
