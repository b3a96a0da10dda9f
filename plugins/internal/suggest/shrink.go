package suggest

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

const (
	// repeats is how often a case must end alike in one process. Go reorders a small map only once in eight times.
	repeats = 48
	// These bound the passes of shrinking, and the cases of each.
	mostPasses, perPass = 25, 250
	// A call of the project's own tests stays as it is, unless it is larger than this.
	mostSeed = 100
)

// settle returns the smallest form of a finding that holds by itself, or nil.
func (s *search) settle(ctx context.Context, q *quarry, found *finding) (*finding, error) {
	found, err := s.confirm(ctx, q, found)
	if found == nil || found.seed && len(found.steps) <= 2 && found.cost <= mostSeed {
		return found, err
	}
	small, err := s.shrink(ctx, q, found)
	if small != found && err == nil {
		small, err = s.confirm(ctx, q, small)
	}
	// Time may have run out, and what has been found so far still holds.
	if small == nil || err != nil {
		small = found
	}
	return lo.Ternary(tree.Size(small.told.want) <= mostWanted, small, nil), nil
}

// confirm runs a finding again without what other cases left behind, and returns nil unless it is the same each time.
func (s *search) confirm(ctx context.Context, q *quarry, found *finding) (*finding, error) {
	if !lo.EveryBy(found.steps, func(step witness.Value) bool { return s.canWrite(step) }) {
		return nil, nil
	}
	times := min(repeats, 2+int(slowCase/(found.took+1)))
	again := lo.Times(times, func(int) *trial { return &trial{steps: found.steps, wire: found.wire, seed: found.seed} })
	again, err := s.onReal(ctx, lo.Ternary(s.real.loadsQuickly(), fresh, switched), again)
	if err != nil || len(again) < times/2 {
		return nil, err
	}
	confirmed, err := s.onMutant(ctx, q, lo.Ternary(s.mutated.loadsQuickly(), fresh, switched), again[:1])
	if len(confirmed) == 0 || slices.ContainsFunc(again, func(t *trial) bool { return !s.holds(confirmed[0], t.outcome) }) {
		return nil, err
	}
	return confirmed[0], nil
}

func (s *search) canWrite(v witness.Value) bool {
	return s.isSteady(v.Text) && lo.EveryBy(v.Items, s.canWrite) && lo.EveryBy(v.Keys, s.canWrite)
}

// holds reports whether a test of a finding would pass on another outcome of its case.
func (s *search) holds(found *finding, other witness.Outcome) bool {
	told, own := found.told, found.outcome
	switch {
	case len(own.Steps) != len(other.Steps) || told.fails != (other.Error != nil):
		return false
	case told.fails:
		return own.Error.Class.Text == other.Error.Class.Text && (!told.message || own.Error.Message == other.Error.Message)
	case told.form == "":
		return true
	}
	values := func(of witness.Outcome) witness.Value {
		return lo.NthOrEmpty(lo.Ternary(told.argument, of.Arguments, of.Steps[told.step].Values), told.index)
	}
	at := told.subject
	at.form = "$0"
	return !slices.ContainsFunc(s.differences(at, values(own), values(other)), func(d difference) bool { return d.subject == told.subject })
}

func (s *search) shrink(ctx context.Context, q *quarry, best *finding) (*finding, error) {
	tried := map[string]bool{string(best.wire): true}
	for range mostPasses {
		var batch []*trial
		for _, steps := range s.varier.Simpler(best.steps) {
			if t := newTrial(steps); !tried[string(t.wire)] && len(batch) < perPass {
				tried[string(t.wire)], batch = true, append(batch, t)
			}
		}
		batch, err := s.onReal(ctx, switched, batch)
		if err != nil {
			return best, err
		}
		found, err := s.onMutant(ctx, q, switched, lo.Filter(batch, func(t *trial, _ int) bool { return q.mayDiffer(t) }))
		if len(found) == 0 || found[0].cost >= best.cost {
			return best, err
		}
		best = found[0]
	}
	return best, nil
}
