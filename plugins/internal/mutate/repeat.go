package mutate

import (
	"context"
	"slices"

	"github.com/cupel/cupel/schema"
)

// A minutes is all that a campaign found, for a run in which nothing at all has changed.
type minutes struct {
	Tests   []schema.TestName
	Mutants []minute
	Notes   []string
	// Inputs lets the run stand for the base of a later change.
	Inputs *inputs
}

type minute struct {
	Status              schema.MutantStatus
	Reason, Suspect     string
	KilledBy, CoveredBy []int32
	FellBack            bool
}

// runOrRepeat runs the campaign, unless the very same one has run to its end before.
func (c *campaign) runOrRepeat(ctx context.Context, mutants []*Mutant) error {
	if c.method.Remember && c.hasFastPath() {
		if c.area.setting == nil {
			c.area.setting = c.describeSetting(ctx)
		}
		c.setting = c.area.setting
		c.store().load(c.recordPrefix("disputed"), &c.disputed)
	}
	if c.setting == nil || c.method.pick != nil && !c.method.traceOnly {
		_, err := c.run(ctx, mutants)
		return err
	}
	name := c.recordName("repeat", mutants)
	var kept minutes
	if c.store().load(name, &kept) {
		c.say("nothing has changed since an earlier run (--no-cache runs it again)")
		c.repeat(kept, mutants)
		if c.method.pick == nil {
			return nil
		}
		_, err := c.method.pick(ctx, c)
		return err
	}
	earlierNotes := len(c.Notes)
	ended, err := c.run(ctx, mutants)
	if err != nil || c.method.traceOnly {
		return err
	}
	kept = minutes{Tests: c.tests.list, Notes: c.Notes[earlierNotes:], Inputs: ended.inputs}
	for _, mutant := range mutants {
		kept.Mutants = append(kept.Mutants, minute{mutant.Status, mutant.Reason, mutant.suspect, mutant.KilledBy, mutant.CoveredBy, mutant.FellBack})
	}
	// A run that met trouble gets another chance.
	if ended.atlas != nil && !slices.ContainsFunc(mutants, func(m *Mutant) bool { return m.Status == schema.RuntimeError }) {
		c.store().save(name, kept)
	}
	return nil
}

func (c *campaign) repeat(kept minutes, mutants []*Mutant) {
	numbers := make([]int32, len(kept.Tests))
	for i, name := range kept.Tests {
		numbers[i] = c.tests.indexOf(name)
	}
	for i, minute := range kept.Mutants {
		for _, list := range [][]int32{minute.KilledBy, minute.CoveredBy} {
			for at, test := range list {
				list[at] = numbers[test]
			}
		}
		mutant := mutants[i]
		mutant.Status, mutant.Reason, mutant.KilledBy, mutant.CoveredBy = minute.Status, minute.Reason, minute.KilledBy, minute.CoveredBy
		mutant.FellBack, mutant.Cached, mutant.suspect = minute.FellBack, true, minute.Suspect
	}
	c.Notes, c.inputs = append(c.Notes, kept.Notes...), kept.Inputs
	c.tally.add(len(mutants))
}
