package prove

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/schema"
)

// tryMutants runs each suite's subjects against the mutants of the fixed lines.
func (p *proof) tryMutants(ctx context.Context) error {
	// The mutants can then have the same workspace.
	if err := p.lab.close(); err != nil {
		return err
	}
	for index, suite := range p.suites {
		if ids := p.passingSubjects(index); len(ids) > 0 {
			if err := p.mutateFor(ctx, suite, engine.Selection{Files: suite.files, IDs: ids}); err != nil {
				return err
			}
		}
	}
	if len(p.result.Mutants) == 0 {
		p.note("The fixed lines have no mutant.")
	}
	return nil
}

// passingSubjects returns the outermost tests of a suite that hold a subject and pass after the fix.
func (p *proof) passingSubjects(suite int) []string {
	holdsSubject := map[string]bool{}
	for _, test := range p.tests {
		holdsSubject[test.root] = holdsSubject[test.root] || test.suite == suite && test.subject
	}
	var ids []string
	for _, test := range p.tests {
		if test.suite == suite && test.id != "" && holdsSubject[test.id] && every(test.after, passed) {
			ids = append(ids, test.id)
		}
	}
	return ids
}

func (p *proof) mutateFor(ctx context.Context, suite *suite, subjects engine.Selection) (err error) {
	analysis, err := mutate.Find(ctx, mutate.Request{
		Session: p.call.Session, Address: p.call.Block.Address, World: p.change.after, Tests: []engine.Test{suite.Test},
		Include: []string{"**"}, Only: func(file string) bool { return paths.Within(file, suite.Dir) && slices.Contains(p.fix, file) },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, analysis.Close()) }()
	fixed := p.change.after.Snapshot.Since(p.change.before.Snapshot)
	chosen := slices.DeleteFunc(slices.Clone(analysis.Mutants), func(mutant *mutate.Mutant) bool {
		return !fixed.Touches(mutant.File, mutant.Line, mutant.EndLine)
	})
	if err := analysis.Test(ctx, chosen, mutate.Method{Reference: true, Selection: subjects}); err != nil {
		return err
	}
	tested := analysis.Export(p.call.Block.Name, chosen)
	for _, mutant := range tested.List {
		if mutant.Status != schema.Ignored && mutant.Status != schema.CompileError {
			p.result.Mutants = append(p.result.Mutants, describeMutant(tested, mutant))
		}
	}
	return nil
}

func describeMutant(all *schema.Mutants, mutant schema.Mutant) schema.ProofChange {
	text := all.Sources[mutant.File].Text
	ahead := text[strings.LastIndex(text[:mutant.Start], "\n")+1 : mutant.Start]
	behind, _, _ := strings.Cut(text[mutant.End:], "\n")
	change := schema.ProofChange{
		File: mutant.File, Line: all.Line(mutant), Status: schema.Noticed,
		Diff: diffOf(ahead+text[mutant.Start:mutant.End]+behind, ahead+mutant.Replacement+behind),
	}
	switch {
	case mutant.Status == schema.Survived:
		change.Status = schema.Unnoticed
	case !mutant.Status.Detected():
		change.Status, change.Detail = schema.Untested, cmp.Or(mutant.Reason, string(mutant.Status))
	case len(mutant.KilledBy) > 0:
		change.Detail = all.Tests[mutant.KilledBy[0]].Name
	}
	return change
}
