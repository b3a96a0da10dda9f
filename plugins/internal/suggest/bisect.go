package suggest

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
)

// A boundary lies between two trials that differ in one number, and take different ways through the code.
// Halving finds it, however the code came by the value that it compares with.
type boundary struct {
	sides [2]*trial
	// place is that of the number among the case's.
	place int
}

// These bound the boundaries of a round, and those between the same two paths.
const (
	mostBoundaries = 40
	mostAlike      = 2
	mostHalvings   = 70
)

func (s *search) noteBoundary(t *trial) {
	if t.parent == nil || len(s.boundaries) == mostBoundaries || slices.Equal(t.marks, t.parent.marks) {
		return
	}
	old, places := tree.Places(t.parent.steps), tree.Places(t.steps)
	if len(old) != len(places) {
		return
	}
	changed := lo.Filter(lo.Range(len(old)), func(i, _ int) bool { return old[i].Text != places[i].Text })
	if len(changed) != 1 || !tree.IsNumber(*old[changed[0]].Value) || !tree.IsNumber(*places[changed[0]].Value) {
		return
	}
	lost, gained := lo.Difference(t.parent.marks, t.marks)
	key := fmt.Sprint(places[changed[0]].Slot, slices.Sorted(slices.Values(append(lost, gained...))))
	if s.bisected[key]++; s.bisected[key] <= mostAlike {
		s.boundaries = append(s.boundaries, &boundary{[2]*trial{t.parent, t}, changed[0]})
	}
}

// middle returns the case halfway between the sides, or nil if they have met. It keeps to whole numbers while there are any.
func (b *boundary) middle() witness.Case {
	steps := tree.CloneAll(b.sides[0].steps)
	at, other := tree.Places(steps)[b.place].Value, *tree.Places(b.sides[1].steps)[b.place].Value
	low, high := vary.Number(*at), vary.Number(other)
	if low.Cmp(high) > 0 {
		low, high = high, low
	}
	middle := new(big.Rat).Add(low, high)
	middle.Quo(middle, big.NewRat(2, 1))
	for scale := int64(1); scale <= 1e9; scale *= 10 {
		scaled := new(big.Rat).Mul(middle, big.NewRat(scale, 1))
		rounded := new(big.Rat).SetFrac(new(big.Int).Div(scaled.Num(), scaled.Denom()), big.NewInt(scale))
		next := vary.WithNumber(*at, rounded)
		if number := vary.Number(next); low.Cmp(number) < 0 && number.Cmp(high) < 0 {
			*at = next
			return steps
		}
	}
	return nil
}

// bisect closes in on all boundaries side by side. It returns the trials at their edges, and those that were new on the way.
func (s *search) bisect(ctx context.Context, open []*quarry) (edges []*trial, err error) {
	all := s.boundaries
	s.boundaries = nil
	for halvings, going := 0, all; len(going) > 0 && halvings < mostHalvings; halvings++ {
		var batch []*trial
		between := map[*trial]*boundary{}
		for _, b := range going {
			if steps := b.middle(); steps != nil {
				batch = append(batch, newTrial(steps))
				between[batch[len(batch)-1]] = b
			}
		}
		if batch, err = s.onReal(ctx, switched, batch); err != nil {
			return nil, err
		}
		going = nil
		for _, t := range batch {
			paths, b := len(s.paths), between[t]
			if s.learn(t, open); len(s.paths) > paths {
				edges = append(edges, t)
			}
			if len(t.steps) == len(b.sides[0].steps) {
				b.sides[lo.Ternary(slices.Equal(t.marks, b.sides[0].marks), 0, 1)], going = t, append(going, b)
			}
		}
	}
	return append(edges, lo.FlatMap(all, func(b *boundary, _ int) []*trial { return b.sides[:] })...), nil
}
