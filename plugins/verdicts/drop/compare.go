package drop

import (
	"fmt"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// rounding keeps 80.4 - 80.1 from being more than 0.3.
const rounding = 1e-9

// compare moves the state on by one run that counts, and gives the verdict.
func compare(state *schema.DropState, now *schema.Measurement, config config) (schema.VerdictStatus, string) {
	last, before, id := state.Last, state.Before, state.ID()
	state.Last, state.Before = now, nil

	accepted := ""
	if before != nil && id == config.Accept {
		before, accepted = nil, fmt.Sprintf("The policy accepts drop %s. ", id)
	}
	switch {
	case last == nil:
		return schema.Pass, "There is no run before, so this one is the baseline: " + scores(now)
	case last.Method != now.Method:
		return schema.Pass, "The mutators or the engine changed, so this run is a new baseline: " + scores(now)
	case before != nil && !fell(before, now, 0):
		return schema.Pass, "The scores are back: " + change(before, now)
	case before != nil:
		state.Before = before
		return schema.Fail, "The scores are not back yet: " + change(before, now) + howToAccept(state)
	case fell(last, now, config.Threshold):
		state.Before = last
		return schema.Fail, accepted + "The mutation score dropped: " + change(last, now) + howToAccept(state)
	}
	return schema.Pass, accepted + "No drop: " + change(last, now)
}

// fell reports whether either score fell by more than so many points.
func fell(from, to *schema.Measurement, points float64) bool {
	lower := func(from, to *float64) bool { return from != nil && to != nil && *from-*to > points+rounding }
	return lower(from.Score, to.Score) || lower(from.LogicScore, to.LogicScore)
}

func scores(run *schema.Measurement) string {
	return fmt.Sprintf("score %s, logic score %s.", mutantview.Percent(run.Score), mutantview.Percent(run.LogicScore))
}

func change(from, to *schema.Measurement) string {
	return fmt.Sprintf("score %s → %s, logic score %s → %s.",
		mutantview.Percent(from.Score), mutantview.Percent(to.Score), mutantview.Percent(from.LogicScore), mutantview.Percent(to.LogicScore))
}

func howToAccept(state *schema.DropState) string {
	return fmt.Sprintf(" To live with it, set accept = %q in the verdict.", state.ID())
}
