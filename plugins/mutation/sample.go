package mutation

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

func (b *block) seed() uint64 { return lo.FromPtr(b.call.Seed) }

// sample picks so many mutants, and keeps their order. Each draws its lot from its own
// id, so a seed picks nearly the same ones after an edit.
func sample(mutants []*mutate.Mutant, size int, seed uint64) []*mutate.Mutant {
	if size >= len(mutants) {
		return mutants
	}
	lots := lo.Map(mutants, func(mutant *mutate.Mutant, _ int) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seed, " ", mutant.ID)))
	})
	firstLeftOut := slices.Sorted(slices.Values(lots))[size]
	return lo.Filter(mutants, func(_ *mutate.Mutant, i int) bool { return lots[i] < firstLeftOut })
}

// estimateScore fills in what a result's sample, if it has one, says of all the mutants.
func (b *block) estimateScore(result *schema.Mutation) {
	drawn := result.Sample
	if drawn == nil {
		return
	}
	reason := fmt.Sprintf("it covers a sample of %d of %s (--seed %d)", drawn.Size, english.Plural(drawn.Of, "mutant", ""), drawn.Seed)
	// The mutants that a run reaches before it stops are no random sample.
	if result.Score != nil && result.Pending == 0 {
		low, high := interval(result.Detected, result.Detected+result.Survived, drawn.Size, drawn.Of)
		drawn.Score, drawn.Low, drawn.High = result.Score, new(round(low)), new(round(high))
		drawn.Margin = new(round(max(*drawn.Score-*drawn.Low, *drawn.High-*drawn.Score)))
		reason += fmt.Sprintf(". The margin of error is ±%.1f points: with 95%% confidence, the score of all is from %s to %s",
			*drawn.Margin, mutantview.Percent(drawn.Low), mutantview.Percent(drawn.High))
	}
	result.Complete, result.Incomplete = false, append(result.Incomplete, reason)
}

// interval is Wilson's, at 95%, in percent. Unlike the normal one it holds near 100%. It
// narrows to a point as the sample's size nears that of all.
func interval(detected, counted, size, all int) (low, high float64) {
	const z = 1.96
	share := float64(detected) / float64(counted)
	spread := z * z * float64(all-size) / float64(max(all-1, 1)) / float64(counted)
	centre := (share + spread/2) / (1 + spread)
	half := math.Sqrt(spread*share*(1-share)+spread*spread/4) / (1 + spread)
	return 100 * max(0, centre-half), 100 * min(1, centre+half)
}
