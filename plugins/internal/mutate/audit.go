package mutate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cupel/cupel/schema"
)

// Audit checks a random sample of the fast path's results on the reference path,
// half of them undetected. Where the two disagree, the reference path's stands.
func (a *Analysis) Audit(ctx context.Context, judged []*Mutant, size int) (checked int, disagreements []schema.Disagreement, err error) {
	sample := a.sample(judged, size)
	copies := make([]*Mutant, len(sample))
	for i, mutant := range sample {
		copies[i] = new(*mutant)
		copies[i].Status, copies[i].KilledBy = schema.Pending, nil
	}
	a.say("auditing %s", count(len(sample), "result"))
	err = a.Test(ctx, copies, Method{Reference: true})
	for i, mutant := range sample {
		truth := copies[i]
		if truth.Status == schema.Pending || truth.Status == schema.RuntimeError {
			continue
		}
		checked++
		if truth.Status.Detected() != mutant.Status.Detected() || truth.Status == schema.CompileError {
			a.say("THE AUDIT DISAGREES on %s at %s:%d: %s on the fast path, %s on the reference path", mutant.ID, mutant.File, mutant.Line, mutant.Status, truth.Status)
			disagreements = append(disagreements, schema.Disagreement{ID: mutant.ID, Fast: mutant.Status, Reference: truth.Status})
			mutant.Status, mutant.Reason, mutant.KilledBy = truth.Status, truth.Reason, truth.KilledBy
			dispute(mutant)
		}
	}
	return checked, disagreements, err
}

// dispute makes later runs leave a mutant to the reference path, whatever they find in the cache.
func dispute(mutant *Mutant) {
	disputed := map[string]bool{}
	mutant.target.store.Load(disputedKind, "", &disputed)
	disputed[mutant.ID] = true
	mutant.target.store.Save(disputedKind, "", disputed)
}

func (a *Analysis) sample(judged []*Mutant, size int) []*Mutant {
	seed := rand.Uint64()
	if a.Session.Seed != nil {
		seed = *a.Session.Seed
	}
	shuffled := slices.Clone(judged)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	var detected, undetected []*Mutant
	for _, mutant := range shuffled {
		switch {
		case mutant.FellBack || mutant.target.runner.Prepare == nil:
		case mutant.Status.Detected():
			detected = append(detected, mutant)
		case mutant.Status == schema.Survived || mutant.Status == schema.NoCoverage:
			undetected = append(undetected, mutant)
		}
	}
	undetected = undetected[:min(len(undetected), max((size+1)/2, size-len(detected)))]
	return append(undetected, detected[:min(len(detected), size-len(undetected))]...)
}
