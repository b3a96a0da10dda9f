package mutate

import (
	"context"

	"github.com/cupel/cupel/engine"
)

// A Bench is the mutants of one language under one suite, for work that goes on from their results.
type Bench struct {
	Test     engine.Test
	Language *engine.Language
	Runner   *engine.Runner
	Findings *engine.Findings
	Mutants  []*Mutant
	// Open makes a workspace with the unchanged project. Close it after use.
	Open func(context.Context) (engine.Suite, error)
}

// Benches returns those that have mutants.
func (a *Analysis) Benches() (benches []Bench) {
	for _, t := range a.targets {
		if own := where(a.Mutants, func(mutant *Mutant) bool { return mutant.target == t }); len(own) > 0 {
			benches = append(benches, Bench{t.test, t.language, t.runner, t.findings, own, t.openSuite})
		}
	}
	return benches
}

// Number returns what a weaving calls the mutant.
func (m *Mutant) Number() int { return m.number }
