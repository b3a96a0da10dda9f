package issue

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

const (
	dropTitle    = "Mutation score dropped"
	nothingTitle = "Mutation run measured nothing"

	shownFunctions = 30
	shownDiffs     = 10
)

func dropBody(verdict string, drop schema.DropState, results *engine.Results) (string, error) {
	memory, err := remember(drop)
	if err != nil {
		return "", err
	}
	block, err := mutantview.BlockAt(results, drop.Of)
	if err != nil {
		return "", err
	}
	before, now := drop.Before, drop.Last
	page := markdown.Document{
		memory,
		fmt.Sprintf("The tests of %s notice fewer bugs than they did on %s. %s",
			markdown.Code(drop.Of), before.Started.UTC().Format("2006-01-02"),
			markdown.Text(strings.TrimSpace(drop.Cause+" This issue closes when the scores are back."))),
		markdown.Table([]string{"", "Before the drop", "Now"}, [][]string{
			{"Score", mutantview.Percent(before.Score), mutantview.Percent(now.Score)},
			{"Logic score", mutantview.Percent(before.LogicScore), mutantview.Percent(now.LogicScore)},
			{"Total score", mutantview.Percent(before.TotalScore), mutantview.Percent(now.TotalScore)},
			{"Commit", markdown.Code(fmt.Sprintf("%.10s", before.Commit)), markdown.Code(fmt.Sprintf("%.10s", now.Commit))},
		}),
	}
	if gains := gained(before, now); len(gains) > 0 {
		page.Add("### Functions that gained logic survivors", gainsTable(gains))
		page.Add(survivorsIn(gains, block)...)
	}
	page.Add(fmt.Sprintf("To live with the lower scores, set %s in %s.", markdown.Code(fmt.Sprintf("accept = %q", drop.ID())), markdown.Code(verdict)))
	page.Add(forge.RunLine(results.Run))
	return page.String(), nil
}

// A gain is a function with more logic survivors than before.
type gain struct {
	file, function string
	before, now    int
}

func gained(before, now *schema.Measurement) []gain {
	if before.LogicSurvivors == nil {
		return nil
	}
	var gains []gain
	for file, functions := range now.LogicSurvivors {
		for function, count := range functions {
			if was := before.LogicSurvivors[file][function]; count > was {
				gains = append(gains, gain{file, function, was, count})
			}
		}
	}
	slices.SortFunc(gains, func(a, b gain) int {
		return cmp.Or((b.now-b.before)-(a.now-a.before), strings.Compare(a.file, b.file), strings.Compare(a.function, b.function))
	})
	return gains
}

func gainsTable(gains []gain) string {
	var rows [][]string
	for _, gain := range gains[:min(len(gains), shownFunctions)] {
		rows = append(rows, []string{markdown.Code(gain.function), markdown.Code(gain.file), strconv.Itoa(gain.before), strconv.Itoa(gain.now)})
	}
	if more := len(gains) - len(rows); more > 0 {
		rows = append(rows, []string{fmt.Sprintf("and %d more", more), "", "", ""})
	}
	return markdown.Table([]string{"Function", "File", "Before", "Now"}, rows)
}

// survivorsIn gives the first diffs of those functions.
func survivorsIn(gains []gain, block *mutantview.Block) []string {
	var diffs []string
	findings := block.Findings(block.Survivors(schema.Logic))
	for _, gain := range gains {
		for _, found := range findings {
			if found.File == gain.file && found.Function == gain.function && len(diffs) < shownDiffs {
				diffs = append(diffs, block.FindingMarkdown(found, 6))
			}
		}
	}
	return diffs
}

// nothingBody says why a block measured nothing. block is nil when it has no result.
func nothingBody(step schema.Step, block *mutantview.Block, results *engine.Results) string {
	page := markdown.Document{fmt.Sprintf("The scheduled run of %s measured nothing. This issue closes after the next run that does.", markdown.Code(step.Address))}
	if cause, found := results.Step(step.Cause); found {
		step = cause
	}
	if block == nil || block.Baseline == nil {
		page.Add(markdown.Code(step.Address)+" failed:", markdown.Block("text", step.Reason))
	} else if tests := block.Baseline.Tests; len(tests) > 0 {
		page.Add("### "+mutantview.BaselineHeading,
			fmt.Sprintf("The first of %d: %s %s", len(tests), markdown.Code(tests[0].Name), markdown.Code(mutantview.FailedTestPlace(tests[0]))),
			markdown.Block("text", cmp.Or(tests[0].Message, block.Baseline.Output)))
	} else {
		page.Add("### "+mutantview.BaselineHeading, markdown.Block("text", block.Baseline.Output))
	}
	page.Add(forge.RunLine(results.Run))
	return page.String()
}
