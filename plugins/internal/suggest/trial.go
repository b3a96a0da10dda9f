package suggest

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

// A trial is a case, and what the real code made of it.
type trial struct {
	steps witness.Case
	wire  []byte
	// seed says that the project's tests make this very call.
	seed bool
	// novel says that it was the first on its path through the code.
	novel bool
	// parent is the trial that it was varied from, for the sake of aim. Each may be nil.
	parent *trial
	aim    *quarry

	// said is the outcome as the driver wrote it.
	said    json.RawMessage
	outcome witness.Outcome
	// marks are those that it reached, in order.
	marks []int
	// took is its time, and size its cost once that is known.
	took time.Duration
	size int
}

func newTrial(steps witness.Case) *trial {
	wire, _ := json.Marshal(steps) // Values are plain data.
	return &trial{steps: steps, wire: wire}
}

func (t *trial) callee() string { return tree.Callee(t.steps[len(t.steps)-1]) }

func (t *trial) reaches(mark int) bool {
	_, found := slices.BinarySearch(t.marks, mark)
	return found
}

func wires(trials []*trial) [][]byte {
	return lo.Map(trials, func(t *trial, _ int) []byte { return t.wire })
}

// A case that takes longer than slowCase makes no test. A function is called with small numbers only
// after so many of those, and no more at all after twice as many, unless they are rare: the machine may be busy.
const (
	slowCase    = 250 * time.Millisecond
	mostStrikes = 3
)

// onReal runs cases on the real code, and returns those that a test could be made of.
func (s *search) onReal(ctx context.Context, need freshness, batch []*trial) (usable []*trial, err error) {
	for {
		if batch = lo.Reject(batch, func(t *trial, _ int) bool { return s.isBanned(t.callee()) }); len(batch) == 0 {
			return usable, nil
		}
		replies, err := s.real.run(ctx, 0, need, wires(batch))
		for i, got := range replies {
			if s.take(batch[i], got) {
				usable = append(usable, batch[i])
			}
		}
		if !errors.Is(err, errStopped) {
			return usable, err
		}
		s.strikes[batch[len(replies)].callee()] += 2
		batch, need = batch[len(replies)+1:], switched
	}
}

func (s *search) isBanned(callee string) bool {
	return s.strikes[callee] >= 2*mostStrikes+s.calls[callee]/200
}

func (s *search) take(t *trial, got *reply) bool {
	if s.calls[t.callee()]++; got.took > slowCase {
		s.strikes[t.callee()]++
	}
	t.outcome = witness.Outcome{}
	if got.took > slowCase || !got.hasOutcome() || json.Unmarshal(got.Outcome, &t.outcome) != nil || len(t.outcome.Steps) == 0 {
		return false
	}
	if ran := len(t.outcome.Steps); ran < len(t.steps) {
		t.steps = t.steps[:ran]
		t.wire = newTrial(t.steps).wire
	}
	t.said, t.marks, t.took = got.Outcome, s.marksOf(got.Sites), got.took
	return !slices.ContainsFunc(s.effects, t.reaches)
}

func (s *search) marksOf(sites []int) (marks []int) {
	if marks = sites; s.driver.Marks != nil {
		marks = lo.FlatMap(sites, func(site, _ int) []int { return s.driver.Marks(site) })
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// onMutant runs trials with a mutant on, and returns a finding for each that a test could tell apart.
// The error is the context's alone: what else goes wrong may be the mutant's doing.
func (s *search) onMutant(ctx context.Context, q *quarry, need freshness, trials []*trial) (found []*finding, err error) {
	if len(trials) == 0 {
		return nil, nil
	}
	if q.startup {
		need = max(need, loadedWith)
	}
	replies, err := s.mutated.run(ctx, q.Number(), need, wires(trials))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		q.differed, q.strikes = true, q.strikes+1
	}
	for i, got := range replies {
		var outcome witness.Outcome
		if q.tried++; string(got.Outcome) == string(trials[i].said) {
			continue
		}
		if q.differed = true; !got.hasOutcome() || json.Unmarshal(got.Outcome, &outcome) != nil {
			continue
		}
		if told, ok := s.compare(trials[i].outcome, outcome); ok {
			found = append(found, &finding{trials[i], told, s.cost(trials[i], told)})
		}
	}
	slices.SortStableFunc(found, func(a, b *finding) int { return a.cost - b.cost })
	return found, nil
}
