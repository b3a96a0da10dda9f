package mutate

import (
	"fmt"
	"strings"

	"github.com/cupel/cupel/schema"
)

// undetected settles a mutant that no test of the fast path noticed, unless tests
// that can't run there still might. trail is nil if no test had to run.
func (c *campaign) undetected(mutant *Mutant, status schema.MutantStatus, trail *trail) {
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
	if trail != nil {
		c.journal.record(mutant, nil, trail)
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
	const shown = 3
	var names []string
	for _, test := range tests[:min(shown, len(tests))] {
		names = append(names, nameOf(&test.TestResult))
	}
	if len(tests) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(tests)-shown)
	}
	return strings.Join(names, ", ")
}
