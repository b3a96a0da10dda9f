package mutate

import (
	"context"
	"slices"

	"github.com/cupel/cupel/engine"
)

// Delegate is Survey.Delegate with a comparison. A tool gives no trace and takes whole
// files, so it gets all of them if the change can weaken a test, and else those that changed.
// It gets the base's files only where there is something to compare.
func (c *Change) Delegate(ctx context.Context, tool *engine.MutationTool, inPart func(file string) bool, all bool) error {
	all = all || slices.ContainsFunc(c.head.areas, c.altersUntraced)
	if err := c.head.Delegate(ctx, tool, func(file string) bool { return inPart(file) && (all || c.has(file)) }); err != nil {
		return err
	}
	missedIn := map[string]bool{}
	for _, mutant := range c.head.Mutants {
		missedIn[mutant.File] = missedIn[mutant.File] || isMissed(mutant)
	}
	moved := slices.ContainsFunc(c.files, func(file string) bool { return missedIn[file] })
	err := c.base.Delegate(ctx, tool, func(file string) bool { return missedIn[file] || moved && c.has(file) })
	if err != nil {
		c.failures[c.base.areas[0]] = err
		return context.Cause(ctx)
	}
	c.pair()
	for _, mutant := range c.head.Mutants {
		if isMissed(mutant) {
			c.label(mutant)
		}
	}
	return nil
}
