package mutate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cupel/cupel/schema"
)

// Audit checks a random sample of the fast path's results on the reference path,
// half of them undetected. Where the two disagree, the reference path's stands.
func (s *Survey) Audit(ctx context.Context, judged []*Mutant, size int) (checked int, disagreements []schema.Disagreement, err error) {
	sample := s.sample(judged, size)
	copies := make([]*Mutant, len(sample))
	for i, mutant := range sample {
		copies[i] = new(*mutant)
		copies[i].Status, copies[i].KilledBy = schema.Pending, nil
	}
	s.say("auditing %s", count(len(sample), "result"))
	err = s.Test(ctx, copies, Method{Reference: true})
	for i, mutant := range sample {
		truth := copies[i]
		if truth.Status == schema.Pending || truth.Status == schema.RuntimeError {
			continue
		}
		checked++
		if truth.Status.Detected() != mutant.Status.Detected() || truth.Status == schema.CompileError {
			s.say("THE AUDIT DISAGREES on %s at %s:%d: %s on the fast path, %s on the reference path", mutant.ID, mutant.File, mutant.Line, mutant.Status, truth.Status)
			disagreements = append(disagreements, schema.Disagreement{ID: mutant.ID, Fast: mutant.Status, Reference: truth.Status})
			mutant.Status, mutant.Reason, mutant.KilledBy = truth.Status, truth.Reason, truth.KilledBy
			s.dispute(mutant)
		}
	}
	return checked, disagreements, err
}

// dispute makes later runs leave a mutant to the reference path, whatever they find in the cache.
func (s *Survey) dispute(mutant *Mutant) {
	if mutant.area.setting == nil {
		return
	}
	name, disputed := (&campaign{setting: mutant.area.setting}).recordPrefix("disputed"), map[string]bool{}
	s.store().load(name, &disputed)
	disputed[mutant.ID] = true
	s.store().save(name, disputed)
}

func (s *Survey) sample(judged []*Mutant, size int) []*Mutant {
	seed := rand.Uint64()
	if s.Seed != nil {
		seed = *s.Seed
	}
	shuffled := slices.Clone(judged)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	var detected, undetected []*Mutant
	for _, mutant := range shuffled {
		switch {
		case mutant.FellBack || mutant.area.runner.Prepare == nil:
		case mutant.Status.Detected():
			detected = append(detected, mutant)
		case mutant.Status == schema.Survived || mutant.Status == schema.NoCoverage:
			undetected = append(undetected, mutant)
		}
	}
	undetected = undetected[:min(len(undetected), max((size+1)/2, size-len(detected)))]
	return append(undetected, detected[:min(len(detected), size-len(undetected))]...)
}
