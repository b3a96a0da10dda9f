package mutate

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate/follow"
	"github.com/cupel/cupel/schema"
)

// A Change relates the mutants of an analysis to those of the base that it was made from.
type Change struct {
	head, base *Analysis
	// files are the paths that the change adds, edits or removes, sorted.
	files []string
	// before has each mutant's counterpart at the base, and loose the pairs that are in doubt.
	before map[*Mutant]*Mutant
	loose  map[*Mutant]bool
	// edited has the functions that gained or lost a mutant, by file and name.
	edited map[[2]string]bool
}

// Since compares an analysis with that of its base. Both must cover all files.
func (a *Analysis) Since(base *Analysis) *Change {
	change := &Change{head: a, base: base, files: a.World.Snapshot.Changed(base.World.Snapshot, false)}
	a.base = base
	change.pair()
	return change
}

func (c *Change) has(file string) bool {
	_, changed := slices.BinarySearch(c.files, file)
	return changed
}

func (c *Change) pair() {
	c.before, c.loose, c.edited = map[*Mutant]*Mutant{}, map[*Mutant]bool{}, map[[2]string]bool{}
	byID := lo.KeyBy(c.base.Mutants, func(mutant *Mutant) string { return mutant.ID })
	for _, mutant := range c.head.Mutants {
		if !c.has(mutant.File) {
			c.before[mutant] = byID[mutant.ID]
		}
	}
	olds, oldVersion := c.changedPart(c.base)
	news, newVersion := c.changedPart(c.head)
	kept := map[*Mutant]bool{}
	for _, pair := range follow.Match(oldVersion, newVersion) {
		c.before[news[pair.New]], c.loose[news[pair.New]] = olds[pair.Old], pair.Loose
		kept[news[pair.New]], kept[olds[pair.Old]] = true, true
	}
	for _, mutant := range slices.Concat(olds, news) {
		if !kept[mutant] {
			c.edited[[2]string{mutant.File, mutant.Function}] = true
		}
	}
}

func (c *Change) changedPart(analysis *Analysis) (mutants []*Mutant, version follow.Version) {
	version.Code = map[string]string{}
	for _, mutant := range analysis.Mutants {
		if !c.has(mutant.File) {
			continue
		}
		if _, known := version.Code[mutant.File]; !known {
			version.Code[mutant.File] = string(newFile(mutant.source, mutant.target.findings.Comments[mutant.File]).code)
		}
		mutants, version.Mutants = append(mutants, mutant), append(version.Mutants, mutant.Mutant)
	}
	return mutants, version
}

func (m Method) atBase() Method {
	return Method{Reference: m.Reference, Remember: m.Remember, mayLackTests: true}
}

// isMissedLogic reports whether a mutant is one that a change can be blamed for.
func isMissedLogic(mutant *Mutant) bool {
	return mutant.Class == schema.Logic && mutant.Status.Missed()
}

// Blame says of each logic mutant that the tests miss what it was at the base. It
// tests there only the counterparts whose result is not known yet.
func (c *Change) Blame(ctx context.Context, mutants []*Mutant, method Method) error {
	missed := where(mutants, isMissedLogic)
	needed := map[*Mutant]bool{}
	for _, mutant := range missed {
		needed[c.before[mutant]] = true
	}
	// Each target keeps its own failure, and the context gives its own.
	_ = c.base.eachTarget(ctx, method.atBase(), func(ctx context.Context, target *target, method Method) error {
		counterparts := where(target.pending(c.base.Mutants), func(mutant *Mutant) bool { return needed[mutant] })
		if len(counterparts) > 0 && target.failure == nil {
			target.failure = c.base.execute(ctx, target, counterparts, method)
		}
		return nil
	})
	for _, mutant := range missed {
		c.label(mutant)
	}
	return context.Cause(ctx)
}

func (c *Change) label(mutant *Mutant) {
	before := c.before[mutant]
	switch {
	case before == nil && !c.has(mutant.File):
		// Only its neighbours' types have changed: the code and its tests are as they were.
		mutant.Change = schema.Inherited
	case before == nil, before.Status == schema.Ignored, before.Status == schema.CompileError, before.Status.Detected() && c.loose[mutant]:
		mutant.Change = schema.Introduced
	case before.Status.Detected():
		mutant.Change = schema.Lost
		if len(before.KilledBy) > 0 {
			mutant.LostKiller = before.target.tests.at(before.KilledBy[0]).Name
		}
	case before.Status == schema.Survived, before.Status == schema.NoCoverage:
		mutant.Change = schema.Inherited
	default:
		mutant.Change = schema.Uncompared
	}
}

// Err says why the base could not be tested, if it could not.
func (c *Change) Err() (err error) {
	for _, target := range c.base.targets {
		err = errors.Join(err, target.failure)
	}
	return err
}
