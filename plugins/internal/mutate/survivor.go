package mutate

import (
	"github.com/cupel/cupel/plugins/internal/clip"
	"github.com/cupel/cupel/schema"
)

// undetected settles a mutant that no test of the fast path noticed, unless tests
// that can't run there still might. why is nil if no test had to run.
func (c *campaign) undetected(mutant *Mutant, status schema.MutantStatus, why *evidence) {
	if selection, some := c.atlas.beyondSwitch(mutant); some {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.slow = append(c.slow, slowTrial{mutant, selection, status, true})
		return
	}
	reason := ""
	if status == schema.Survived {
		reason = c.whyItLived(mutant)
	}
	c.settle(mutant, status, reason, nil)
	if why != nil {
		c.cache.keep(mutant, why)
	}
}

// whyItLived tells a missing input from a missing check.
func (c *campaign) whyItLived(mutant *Mutant) string {
	watch, watched := c.weaving.Watches[mutant.number]
	tests := c.atlas.covering(mutant.mark)
	atStartup := len(c.atlas.starting[mutant.mark]) > 0
	switch {
	case len(tests) == 0 && !atStartup && watch.Condition != "":
		return "no test makes this differ: no test has " + watch.Condition
	case len(tests) == 0 && !atStartup:
		return "no test makes this differ"
	case len(tests) == 0 && watched:
		return "the value changed at start-up, and no test checked it"
	case len(tests) == 0:
		return "this ran at start-up, and no test checked it"
	case watched:
		return "the value changed in these tests, and none checked it: " + someOf(tests)
	}
	return "this ran in these tests, and none checked it: " + someOf(tests)
}

func someOf(tests []*test) string {
	var names []string
	for _, test := range tests {
		names = append(names, nameOf(&test.TestResult))
	}
	return clip.List(names, 3)
}
