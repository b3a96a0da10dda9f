package suggest

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
)

const (
	// patience is how many cases in a row may bring nothing new before a search ends.
	patience = 25_000
	// longSearch is how many different cases must reach a mutant in vain for it to be likely equivalent.
	longSearch = 5000
	// These bound the cases of a round, and how many of them run with one mutant on.
	leastRound, mostRound = 800, 2400
	perMutant             = 400
	// onMutants is about how many cases a round runs with all mutants together, so that none waits long for its turn.
	onMutants = 12_000
	// manyOpen is the number of mutants up to which the project is loaded anew for each in every round.
	manyOpen = 40
	// mostParents bounds the trials that are kept for one mutant, and mostPaths those in all.
	mostParents, mostPaths = 200, 20_000
)

// A search looks for witnesses with one driver.
type search struct {
	*bench
	driver        *witness.Driver
	real, mutated *replayer
	quarries      []*quarry
	varier        *vary.Varier
	rand          *rand.Rand
	hashing       maphash.Seed
	// known has the hash of each case that has been tried, and paths that of each way through the code.
	known, paths map[uint64]bool
	// seeds are the tests' own calls, corpus has a trial for each path, and frontier those that first reached a mark.
	seeds, corpus, frontier []*trial
	// calls counts the cases by callee, and strikes those that were slow or did not end.
	calls, strikes map[string]int
	// boundaries are those yet to be found, and bisected counts the attempts in each slot.
	boundaries []*boundary
	bisected   map[string]int
	round      int
	// idle counts the cases since the last new mark or witness.
	idle int
}

func newSearch(alive context.Context, b *bench, driver *witness.Driver, quarries []*quarry) *search {
	s := &search{
		bench: b, driver: driver, quarries: quarries, varier: vary.New(b.Language.Suggester.Typed), rand: rand.New(rand.NewPCG(2, 2)),
		real: &replayer{driver: driver, alive: alive}, mutated: &replayer{driver: driver, alive: alive}, hashing: maphash.MakeSeed(),
		known: map[uint64]bool{}, paths: map[uint64]bool{},
		calls: map[string]int{}, strikes: map[string]int{}, bisected: map[string]int{},
	}
	slices.SortStableFunc(s.quarries, func(a, b *quarry) int { return b.weight() - a.weight() })
	declared := map[string]bool{}
	s.real.onReply = func(got *reply) {
		for _, signature := range got.Signatures {
			if key := fmt.Sprint(signature.Call); !declared[key] {
				declared[key] = true
				s.varier.Declare(signature)
			}
		}
	}
	return s
}

var errOutOfTime = errors.New("the search has had its time")

func (s *search) close() { _, _ = s.real.stop(), s.mutated.stop() }

// run searches until nothing more is to be gained, until it has had enough time, or until the context ends.
func (s *search) run(ctx context.Context, enough func(witnesses int) bool) error {
	loaded, err := s.real.start(ctx, 0)
	if err != nil {
		return err
	}
	for _, q := range s.quarries {
		q.startup = slices.Contains(s.marksOf(loaded.Sites), q.Number())
	}
	var batch []*trial
	for _, steps := range seedsOf(s.driver.Calls) {
		if t := s.propose(steps); t != nil {
			t.seed, batch = true, append(batch, t)
		}
	}
	for ; s.idle < patience && len(s.open()) > 0; s.round++ {
		if s.round > 0 {
			found := lo.FilterMap(s.quarries, func(q *quarry, _ int) (*trial, bool) { return lo.FromPtr(q.best).trial, q.best != nil })
			if enough(len(lo.Uniq(found))) {
				return errOutOfTime
			}
			batch = s.breed()
		}
		if err := s.try(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// open returns the mutants that are still looked for. A poor witness gets some rounds in which to be bettered.
func (s *search) open() []*quarry {
	return lo.Filter(s.quarries, func(q *quarry, _ int) bool {
		return q.strikes < mostStrikes && (q.best == nil || s.penalty(q.best.trial, q.best.told) > 0 && s.round <= q.foundIn+2)
	})
}

// propose returns nil for a case that has been tried.
func (s *search) propose(steps witness.Case) *trial {
	if len(steps) == 0 {
		return nil
	}
	t := newTrial(steps)
	key := maphash.Bytes(s.hashing, t.wire)
	if s.known[key] {
		return nil
	}
	s.known[key] = true
	return t
}

// breed makes the cases of a round, for each open mutant in turn.
func (s *search) breed() (batch []*trial) {
	open := s.open()
	size := min(max(30*len(open), leastRound), mostRound)
	open = lo.FlatMap(open, func(q *quarry, _ int) []*quarry { return slices.Repeat([]*quarry{q}, q.weight()) })
	s.idle += size
	for i := range size {
		q := open[(i+s.round*size)%len(open)]
		var t *trial
		for try := 0; t == nil && try < 5; try++ {
			t = s.breedFor(q)
		}
		if t != nil {
			batch = append(batch, t)
		}
	}
	return batch
}

// breedFor returns nil if what it makes has been tried.
func (s *search) breedFor(q *quarry) *trial {
	var steps witness.Case
	parent := s.parentFor(q)
	if parent == nil || s.rand.IntN(lo.Ternary(len(q.reaching)+len(q.infecting) == 0 && (!q.startup || len(q.users) > 0), 3, 25)) == 0 {
		steps, parent = s.varier.Invent(q.code, lo.Ternary(s.rand.IntN(2) == 0, q.isIn, func(witness.Value) bool { return true })), nil
	} else {
		steps = s.varier.Vary(parent.steps, parent.outcome.Steps, q.code, s.strikes[parent.callee()] >= mostStrikes)
	}
	t := s.propose(steps)
	if t != nil {
		t.parent, t.aim = parent, q
	}
	return t
}

// parentFor picks a trial to vary: most likely one in which the mutant's value differed, or that reached it, or came near.
func (s *search) parentFor(q *quarry) *trial {
	var from []*trial
	for _, next := range [][]*trial{q.infecting, q.reaching, q.nearby, s.frontier, s.seeds, s.corpus} {
		if len(next) > 0 {
			if from = next; s.rand.IntN(2) == 0 {
				break
			}
		}
	}
	if len(from) == 0 {
		return nil
	}
	// Of two, the plainer is varied, or cases would only grow.
	return slices.MinFunc([]*trial{from[s.rand.IntN(len(from))], from[s.rand.IntN(len(from))]}, func(a, b *trial) int {
		return a.size - b.size
	})
}

// try runs a round's cases on the real code, and then with each mutant that they may tell apart.
func (s *search) try(ctx context.Context, batch []*trial) error {
	trials, err := s.onReal(ctx, lo.Ternary(s.real.loadsQuickly(), fresh, switched), batch)
	if err != nil {
		return err
	}
	open := s.open()
	for _, t := range trials {
		s.learn(t, open)
	}
	edges, err := s.bisect(ctx, open)
	if err != nil {
		return err
	}
	// Where there are too many, those that took a new path come first. The tests' own calls get their turn in later rounds.
	novel, usual := lo.FilterReject(trials, func(t *trial, _ int) bool { return t.novel })
	s.rand.Shuffle(len(s.seeds), func(i, j int) { s.seeds[i], s.seeds[j] = s.seeds[j], s.seeds[i] })
	trials = slices.Concat(edges, novel, usual)
	if s.round > 0 {
		trials = slices.Concat(edges, novel, lo.Slice(s.seeds, 0, len(trials)/10), usual)
	}
	shares := lo.SumBy(open, (*quarry).weight)
	need := lo.Ternary(s.mutated.loadsQuickly() && (len(open) <= manyOpen || s.round%4 == 3), fresh, switched)
	for _, q := range open {
		// A witness for one mutant is likely to do for its neighbours.
		found, err := s.hunt(ctx, q, need, trials, min(onMutants*q.weight()/shares, lo.Ternary(s.round == 0, 3*perMutant, perMutant)))
		if err != nil {
			return err
		}
		if found != nil {
			trials = append([]*trial{found}, trials...)
		}
	}
	return nil
}

// learn keeps a trial that took a new way through the code.
func (s *search) learn(t *trial, open []*quarry) {
	s.noteBoundary(t)
	t.parent = nil
	key := maphash.String(s.hashing, fmt.Sprint(t.callee(), t.marks, t.outcome.Error == nil))
	isNew := !s.paths[key] && len(s.paths) < mostPaths
	if t.outcome.Error == nil && (isNew || t.seed) || t.seed {
		s.varier.Learn(t.steps, t.outcome.Steps, t.seed)
	}
	if isNew || t.seed {
		t.size = s.cost(t, difference{})
	}
	if t.seed {
		s.seeds = append(s.seeds, t)
	}
	if t.novel = isNew; isNew {
		s.paths[key], s.corpus = true, append(s.corpus, t)
		if slices.ContainsFunc(t.marks, func(mark int) bool { return !s.reached[mark] }) {
			s.frontier, s.idle = append(s.frontier, t), 0
		}
		for _, mark := range t.marks {
			s.reached[mark] = true
		}
	}
	for _, q := range open {
		var list *[]*trial
		switch reaches := t.reaches(q.Number()); {
		case reaches && q.mark != q.Number() && t.reaches(q.mark):
			list = &q.infecting
		case reaches:
			// Its watch has shown that the mutant changes nothing here.
			if list = &q.reaching; q.mark != q.Number() && (t.outcome.Error == nil || !t.outcome.Error.Fault) {
				q.tried++
			}
		case q.isUsedBy(t):
			list = &q.reaching
		case t.reaches(q.body):
			list = &q.nearby
		}
		switch {
		case list == nil || !isNew && !t.seed:
		case len(*list) < mostParents:
			*list = append(*list, t)
		default:
			(*list)[s.rand.IntN(mostParents)] = t
		}
	}
}

// hunt tries up to so many of a round's trials on one mutant, and returns its new witness, if any.
func (s *search) hunt(ctx context.Context, q *quarry, need freshness, trials []*trial, most int) (*trial, error) {
	own, others := lo.FilterReject(lo.Filter(trials, func(t *trial, _ int) bool { return q.mayDiffer(t) }), func(t *trial, _ int) bool { return t.aim == q })
	// Any case may depend on what ran at start-up, but most likely one that comes by its name.
	if q.startup && len(q.users) > 0 {
		using, rest := lo.FilterReject(others, func(t *trial, _ int) bool { return q.isUsedBy(t) })
		others = append(using, lo.Slice(rest, 0, most/10)...)
	}
	tried := lo.Slice(append(own, others...), 0, max(most, 20))
	// A seed that comes round again is no further evidence.
	q.tried -= lo.CountBy(tried, func(t *trial) bool { return t.seed && s.round > 0 })
	found, err := s.onMutant(ctx, q, need, tried)
	for _, candidate := range lo.Slice(found, 0, 3) {
		if q.best != nil && s.penalty(candidate.trial, candidate.told) >= s.penalty(q.best.trial, q.best.told) {
			break
		}
		best, err := s.settle(ctx, q, candidate)
		if err != nil {
			return nil, err
		}
		if best != nil {
			if q.best == nil {
				s.idle, q.foundIn = 0, s.round
			}
			q.best = best
			return best.trial, nil
		}
		// What differs, but not in the same way each time, would cost this much in every round.
		if q.unsteady++; q.unsteady%6 == 0 {
			q.strikes++
		}
	}
	return nil, err
}

// A penalty for each thing that makes a test less worth having, in the units of tree.Size.
const (
	strayPenalty   = 60
	privatePenalty = 50
	foreignPenalty = 80
)

func (s *search) penalty(t *trial, told difference) int {
	penalty := strayPenalty * s.varier.Strays(t.steps)
	if failure := t.outcome.Error; failure != nil && !s.constants.Wrote(failure.Message) {
		penalty += foreignPenalty
	}
	if s.callsPrivate(t) {
		penalty += privatePenalty
	}
	return penalty + lo.Ternary(tree.Size(told.want) > mostWanted, foreignPenalty, 0)
}

func (s *search) callsPrivate(t *trial) bool {
	return slices.ContainsFunc(t.steps, func(step witness.Value) bool {
		return tree.IsCall(step) && s.Language.Suggester.Private.MatchString(step.Text)
	})
}

// isWeak reports whether a difference may well be one that no caller cares about.
func (s *search) isWeak(t *trial, told difference) bool {
	return told.fails && told.failure != nil && !told.failure.Fault || s.callsPrivate(t) || s.varier.Strays(t.steps) > 0
}

// cost is lower for a test that is easier to read and to judge.
func (s *search) cost(t *trial, told difference) int {
	cost := tree.Size(t.steps...) + 8*len(t.steps) + tree.Size(told.want)/3 + len(told.form)/2 + s.penalty(t, told)
	// An input that works says more of a function than one that is refused.
	if t.outcome.Error != nil {
		cost += 15
	}
	return cost
}
