package mutate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A minutes is all that a campaign found, for a run in which nothing at all has changed.
type minutes struct {
	Tests   []schema.TestName
	Mutants []minute
	Notes   []string
}

type minute struct {
	Status              schema.MutantStatus
	Reason              string
	KilledBy, CoveredBy []int32
	FellBack            bool
}

// runOrRepeat runs the campaign, unless the very same one has run to its end before.
func (c *campaign) runOrRepeat(ctx context.Context, mutants []*Mutant) error {
	if c.method.Remember && c.hasFastPath() {
		c.setting = c.describeSetting(ctx)
	}
	if c.setting == nil {
		return c.run(ctx, mutants)
	}
	key := c.repeatKey(mutants)
	var kept minutes
	if c.shelf().load(key, &kept) {
		c.say("nothing has changed since an earlier run (--no-cache runs it again)")
		c.repeat(kept, mutants)
		return nil
	}
	earlierNotes := len(c.Notes)
	if err := c.run(ctx, mutants); err != nil {
		return err
	}
	kept = minutes{Tests: c.tests.list, Notes: c.Notes[earlierNotes:]}
	for _, mutant := range mutants {
		kept.Mutants = append(kept.Mutants, minute{mutant.Status, mutant.Reason, mutant.KilledBy, mutant.CoveredBy, mutant.FellBack})
	}
	// A run that met trouble gets another chance.
	if c.atlas != nil && !slices.ContainsFunc(mutants, func(m *Mutant) bool { return m.Status == schema.RuntimeError }) {
		c.shelf().save(key, kept)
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
		mutant.FellBack, mutant.Cached = minute.FellBack, true
	}
	c.Notes = append(c.Notes, kept.Notes...)
	c.tally.add(len(mutants))
}

// describeSetting hashes what results depend on outside the project's own files.
// It is nil when that can't be known.
func (c *campaign) describeSetting(ctx context.Context) []byte {
	cupel, err := ownHash()
	if err != nil || c.area.runner.Toolchain == nil || c.area.search.Suite.Workspace == nil {
		return nil
	}
	toolchain, err := c.area.runner.Toolchain(ctx, c.area.search.Suite)
	if err != nil {
		return nil
	}
	setting := sha256.Sum256(fmt.Appendf(nil, "%x %q %+v %q %s %s",
		cupel, toolchain, c.area.test, c.World.Setup, c.area.language.Name, c.World.Snapshot.Fingerprint(true)))
	return setting[:]
}

// repeatKey has the environment too, as a repeat runs no baseline that would show
// a test that a variable switches on.
func (c *campaign) repeatKey(mutants []*Mutant) []byte {
	key := sha256.New()
	environment := slices.Sorted(slices.Values(process.Without(os.Environ(), "_", "PWD", "OLDPWD", "SHLVL")))
	fmt.Fprintf(key, "repeat %x %s %q", c.setting, c.World.Snapshot.Fingerprint(false), environment)
	for _, mutant := range mutants {
		fmt.Fprintf(key, "%s %q", mutant.ID, mutant.Replacement)
	}
	return key.Sum(nil)
}
