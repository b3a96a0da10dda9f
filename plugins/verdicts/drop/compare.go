package drop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// rounding keeps 80.4 - 80.1 from being more than 0.3.
const rounding = 1e-9

const totalScore = "total_score"

// scoreNames are in the order in which messages give them.
var scoreNames = []string{"score", "logic_score", totalScore}

func scoreOf(run *schema.Measurement, name string) *float64 {
	return map[string]*float64{"score": run.Score, "logic_score": run.LogicScore, totalScore: run.TotalScore}[name]
}

// compare moves the state on by one run that counts, and gives the verdict.
func (c config) compare(state *schema.DropState, now *schema.Measurement) (schema.VerdictStatus, string) {
	last, before, id := state.Last, state.Before, state.ID()
	state.Last, state.Before, state.Cause = now, nil, ""

	accepted := ""
	if before != nil && id == c.Accept {
		before, accepted = nil, fmt.Sprintf("The policy accepts drop %s. ", id)
	}
	// A drop that an earlier release opened has no total score to return to. Deleting the weak tests must not end it well.
	if before != nil && before.TotalScore == nil && last != nil && !c.fell(before, now, 0) &&
		slices.Contains(c.Scores, totalScore) && lower(last.TotalScore, now.TotalScore, c.Threshold) {
		before = nil
	}
	switch {
	case last == nil:
		return schema.Pass, "There is no run before, so this one is the baseline: " + c.describe(now)
	case last.Method != now.Method:
		return schema.Pass, "The mutators or the engine changed, so this run is a new baseline: " + c.describe(now)
	case before != nil && !c.fell(before, now, 0):
		return schema.Pass, "The scores are back: " + c.describe(before, now)
	case before != nil:
		return schema.Fail, "The scores are not back yet: " + c.keepOpen(state, before)
	case c.fell(last, now, c.Threshold):
		return schema.Fail, accepted + "The mutation score dropped: " + c.keepOpen(state, last)
	}
	return schema.Pass, accepted + "No drop: " + c.describe(last, now)
}

// keepOpen records a drop, and tells of it.
func (c config) keepOpen(state *schema.DropState, before *schema.Measurement) string {
	state.Before, state.Cause = before, cause(before, state.Last)
	return strings.TrimSpace(c.describe(before, state.Last)+" "+state.Cause) +
		fmt.Sprintf(" To live with it, set accept = %q in the verdict.", state.ID())
}

// fell reports whether a watched score fell by more than so many points.
func (c config) fell(from, to *schema.Measurement, points float64) bool {
	// A new test turns uncovered mutants into survivors, which lowers the other scores and harms nothing.
	if moved := shiftOf(from, to); moved != nil && *moved == (shift{}) && slices.Contains(c.Scores, totalScore) && lower(to.TotalScore, from.TotalScore, 0) {
		return false
	}
	return slices.ContainsFunc(c.Scores, func(name string) bool { return lower(scoreOf(from, name), scoreOf(to, name), points) })
}

func lower(from, to *float64, points float64) bool {
	return from != nil && to != nil && *from-*to > points+rounding
}

// describe gives each watched score of one run, or from one run to the next.
func (c config) describe(runs ...*schema.Measurement) string {
	var scores []string
	for _, name := range scoreNames {
		if !slices.Contains(c.Scores, name) {
			continue
		}
		var values []string
		for _, run := range runs {
			values = append(values, mutantview.Percent(scoreOf(run, name)))
		}
		scores = append(scores, strings.ReplaceAll(name, "_", " ")+" "+strings.Join(values, " → "))
	}
	return strings.Join(scores, ", ") + "."
}
