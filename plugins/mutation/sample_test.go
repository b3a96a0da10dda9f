package mutation

import (
	"fmt"
	"math"
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

func TestTheIntervalOfASampleHoldsTheTrueScoreNineteenTimesInTwenty(t *testing.T) {
	t.Parallel()
	const all, size, seeds = 300, 100, 400
	for _, score := range []int{50, 80, 95} {
		mutants := lo.Times(all, func(i int) *mutate.Mutant {
			return &mutate.Mutant{Mutant: schema.Mutant{ID: fmt.Sprint(i), Status: lo.Ternary(i%100 < score, schema.Killed, schema.Survived)}}
		})
		held := lo.CountBy(lo.Range(seeds), func(seed int) bool {
			drawn := sample(mutants, size, uint64(seed))
			if len(drawn) != size {
				t.Fatalf("a sample of %d", len(drawn))
			}
			low, high := interval(lo.CountBy(drawn, func(m *mutate.Mutant) bool { return m.Status.Detected() }), size, size, all)
			return low <= float64(score) && float64(score) <= high
		})
		if share := float64(held) / seeds; share < 0.92 || share > 0.99 {
			t.Errorf("with a score of %d, %.3f of the intervals held it", score, share)
		}
	}
}

func TestTheIntervalIsWilsonsAndVanishesForACensus(t *testing.T) {
	t.Parallel()
	if low, high := interval(90, 100, 100, 1e9); math.Abs(low-82.56) > 0.01 || math.Abs(high-94.48) > 0.01 {
		t.Errorf("90 of 100 gave %f to %f", low, high)
	}
	if low, high := interval(3, 4, 4, 4); low != 75 || high != 75 {
		t.Errorf("all mutants gave %f to %f", low, high)
	}
}
