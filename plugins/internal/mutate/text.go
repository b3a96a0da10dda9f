package mutate

import (
	"slices"

	"github.com/cupel/cupel/engine"
)

// readsText starts the reason of a kill that no switch could give.
const readsText = "this test reads the source as text, and may only compare that: "

// noteReaders keeps the groups that read each file as text.
func (a *atlas) noteReaders(groups []*group, read map[string][]string) {
	a.readers = map[string][]*group{}
	for _, group := range groups {
		for _, file := range read[group.name] {
			a.readers[file] = append(a.readers[file], group)
		}
	}
}

// beyondSwitch picks the tests that can notice a mutant only when it is written
// into its file. A reader's whole group counts, as tests can share what one has read.
func (a *atlas) beyondSwitch(mutant *Mutant) (selection engine.Selection, some bool) {
	ids := slices.Clone(a.upset)
	for _, group := range a.readers[mutant.File] {
		for _, test := range group.tests {
			ids = append(ids, test.ID)
		}
	}
	if len(ids) < len(a.upset)+len(a.tests) {
		selection.IDs = ids
	}
	return selection, len(ids) > 0
}

// explainTextKill marks a kill, on the reference path, of a mutant that the same tests missed behind its switch.
func (c *campaign) explainTextKill(trial slowTrial, run trialRun) {
	killer, failure := run.FirstFailure()
	if !trial.missed || killer == nil {
		return
	}
	if slices.ContainsFunc(c.atlas.readers[trial.mutant.File], func(g *group) bool { return g.name == killer.Group }) {
		killer.Failure = &engine.Failure{Kind: failure.Kind, Message: readsText + failure.Message, Stack: failure.Stack}
	}
}

func (a *atlas) needsWriting(mutant *Mutant) bool {
	return len(a.upset)+len(a.readers[mutant.File]) > 0
}
