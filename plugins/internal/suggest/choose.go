package suggest

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"
)

// mostChecks bounds those of one test.
const mostChecks = 3

// A proposal is a case that is to become a test, with what it shows of each mutant that it kills.
type proposal struct {
	*trial
	kills []kill
	file  string
}

type kill struct {
	*quarry
	told difference
	// verified says that the test has failed on the reference path, and refuted that it has passed there.
	verified, refuted bool
	weak              bool
}

func (p *proposal) subjects() []subject {
	return lo.UniqMap(p.kills, func(k kill, _ int) subject { return k.told.subject })
}

// weight is how much a proposal is worth.
func weight(kills []kill) int {
	return lo.SumBy(kills, func(k kill) int { return k.weight() })
}

// choose tries each witness on the other mutants, and returns few that kill them all.
func (s *search) choose(ctx context.Context) ([]*proposal, error) {
	found := lo.Filter(s.quarries, func(q *quarry, _ int) bool { return q.best != nil })
	byCase := map[string]*proposal{}
	var all []*proposal
	for _, q := range found {
		if byCase[string(q.best.wire)] == nil {
			all = append(all, &proposal{trial: q.best.trial})
			byCase[string(q.best.wire)] = all[len(all)-1]
		}
		byCase[string(q.best.wire)].kills = append(byCase[string(q.best.wire)].kills, kill{quarry: q, told: q.best.told, weak: s.isWeak(q.best.trial, q.best.told)})
	}
	for _, q := range found {
		others := lo.FilterMap(all, func(p *proposal, _ int) (*trial, bool) {
			return p.trial, q.mayDiffer(p.trial) && string(p.wire) != string(q.best.wire)
		})
		// Without the time for this there are only more tests.
		more, _ := s.onMutant(ctx, q, switched, others)
		for _, next := range more {
			if p := byCase[string(next.wire)]; s.penalty(next.trial, next.told) <= s.penalty(q.best.trial, q.best.told) {
				p.kills = append(p.kills, kill{quarry: q, told: next.told, weak: s.isWeak(next.trial, next.told) && s.isWeak(q.best.trial, q.best.told)})
			}
		}
	}
	all, err := s.steady(ctx, all)
	return s.cover(all), err
}

// cover picks the proposal that kills most, until none kills more. A call that the tests make already comes first: it only lacks an assertion.
func (s *search) cover(all []*proposal) (chosen []*proposal) {
	dead := map[*quarry]bool{}
	fresh := func(p *proposal) *proposal {
		next := &proposal{trial: p.trial}
		for _, k := range p.kills {
			if !dead[k.quarry] && (len(next.subjects()) < mostChecks || slices.Contains(next.subjects(), k.told.subject)) {
				next.kills = append(next.kills, k)
			}
		}
		return next
	}
	for len(all) > 0 {
		best := lo.MaxBy(lo.Map(all, func(p *proposal, _ int) *proposal { return fresh(p) }), func(a, b *proposal) bool {
			if missing := a.seed && len(a.kills) > 0; missing != (b.seed && len(b.kills) > 0) {
				return missing
			}
			return weight(a.kills) > weight(b.kills) || weight(a.kills) == weight(b.kills) && len(a.wire) < len(b.wire)
		})
		if len(best.kills) == 0 {
			break
		}
		for _, k := range best.kills {
			dead[k.quarry] = true
		}
		chosen = append(chosen, best)
	}
	return chosen
}

// A proposal must hold in so many new processes, or in as many as start in steadyTime. Hashes, and so the order of sets, differ in each.
const (
	processes  = 12
	steadyTime = 3 * time.Second
)

// steady drops the checks that do not hold in every process, and the cases that write files.
func (s *search) steady(ctx context.Context, all []*proposal) ([]*proposal, error) {
	_ = s.mutated.stop()
	for i, began := 0, time.Now(); len(all) > 0 && i < processes && (i == 0 || time.Since(began) < steadyTime); i++ {
		_ = s.real.stop()
		s.rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		again := lo.Map(all, func(p *proposal, _ int) *trial { return &trial{steps: p.steps, wire: p.wire} })
		if _, err := s.onReal(ctx, switched, again); err != nil {
			return nil, err
		}
		for at, p := range all {
			// One that was only slow this time has no outcome.
			if len(again[at].outcome.Steps) > 0 {
				p.kills = slices.DeleteFunc(p.kills, func(k kill) bool { return !s.holds(&finding{trial: p.trial, told: k.told}, again[at].outcome) })
			}
		}
	}
	if _, err := s.woven.Workspace.Reset(); err != nil {
		return nil, err
	}
	return s.harmless(ctx, all)
}

// harmless returns the proposals that write nothing. Outside the sandbox, the user would run them on real files.
func (s *search) harmless(ctx context.Context, all []*proposal) ([]*proposal, error) {
	if _, err := s.onReal(ctx, switched, lo.Map(all, func(p *proposal, _ int) *trial { return newTrial(p.steps) })); err != nil {
		return nil, err
	}
	wrote, err := s.woven.Workspace.Reset()
	if !wrote || err != nil {
		return all, err
	}
	if len(all) <= 1 {
		return nil, nil
	}
	first, err := s.harmless(ctx, all[:len(all)/2])
	if err != nil {
		return nil, err
	}
	second, err := s.harmless(ctx, all[len(all)/2:])
	return slices.Concat(first, second), err
}
