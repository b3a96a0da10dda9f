// Package summary tells the story of a whole run: each stage in its own words,
// then the verdicts, then what went wrong.
package summary

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Plain makes text safe for a terminal or a CI log.
func Plain(text string) string { return console.Text(text) }

// Markdown returns summary.md.
func Markdown(plugins *engine.Registry, results *engine.Results) (string, error) {
	title := "# cupel\n"
	if part := results.Part; part != nil {
		title = fmt.Sprintf("# cupel, part %d of %d\n", part.Index, part.Count)
	}
	sections := []string{title}
	if len(results.LostParts) > 0 {
		section := "**Not every part could be used.**\n\n"
		for _, lost := range results.LostParts {
			section += "- " + markdown.Text(lost) + "\n"
		}
		sections = append(sections, section)
	}
	if results.Updates != nil {
		sections = append(sections, fmt.Sprintf("These are the results of the run of %s, updated by runs of some mutants.", results.Updates.UTC().Format("2006-01-02 15:04 UTC")))
	}
	for _, step := range troubles(results) {
		first, rest, long := strings.Cut(strings.TrimSpace(step.Reason), "\n")
		sections = append(sections, fmt.Sprintf("**%s** %s: %s", markdown.Code(step.Address), troubleWords[step.Status], markdown.Text(first)))
		if long {
			sections = append(sections, markdown.Block("text", rest))
		}
	}
	leads, leadErr := stageSections(plugins, results, func(stage *engine.Stage, name string) (string, error) {
		if stage.Lead == nil {
			return "", nil
		}
		return stage.Lead(results, name)
	})
	sections = append(sections, leads...)
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(results.Verdicts)) {
		verdict := results.Verdicts[name]
		rows = append(rows, []string{markdown.Code(name), markdown.Text(string(verdict.Status)), markdown.Text(verdict.Message)})
	}
	if len(rows) > 0 {
		sections = append(sections, "## Verdicts\n\n"+markdown.Table([]string{"Verdict", "Status", "Why"}, rows))
	}
	stages, err := stageSections(plugins, results, func(stage *engine.Stage, name string) (string, error) {
		if stage.Markdown == nil {
			return "", nil
		}
		return stage.Markdown(results, name)
	})
	sections = append(sections, stages...)
	if headline, notes := describeIsolation(results.Isolation); headline != "" {
		section := markdown.Text(headline) + "\n\n"
		for _, note := range notes {
			section += "- " + markdown.Text(note) + "\n"
		}
		sections = append(sections, section)
	}
	return join(sections), errors.Join(leadErr, err)
}

// Console returns the summary for a terminal, with what matters most at its end.
func Console(plugins *engine.Registry, results *engine.Results, colorful bool) (string, error) {
	color, own := console.Color(colorful), cmp.Or(results.Own, results)
	sections, err := stageSections(plugins, own, func(stage *engine.Stage, name string) (string, error) {
		if stage.Console == nil {
			return "", nil
		}
		return stage.Console(own, name, colorful)
	})
	var closing strings.Builder
	if results.Own != nil {
		blocks, readErr := mutantview.ReadBlocks(results)
		for _, block := range blocks {
			fmt.Fprintf(&closing, "With the earlier results, %s has %s\n", console.Line("mutation."+block.Name), strings.Replace(block.Counts(), "No mutants", "no mutants", 1))
		}
		err = errors.Join(err, readErr)
	}
	// The strongest isolation is no news.
	if headline, notes := describeIsolation(results.Isolation); len(notes) > 0 {
		fmt.Fprintln(&closing, color.Dim(console.Line(headline+" "+strings.Join(notes, " "))))
	}
	for _, name := range slices.Sorted(maps.Keys(results.Verdicts)) {
		verdict := results.Verdicts[name]
		line := strings.TrimSuffix(fmt.Sprintf("verdict.%s: %s", name, verdict.Message), ": ")
		fmt.Fprintf(&closing, "%s %s\n", statusColumn(verdict.Status, color), console.Line(line))
	}
	for _, lost := range results.LostParts {
		fmt.Fprintf(&closing, "%s %s\n", color.Yellow("Lost:"), console.Line(lost))
	}
	skippedReports, others := lo.FilterReject(troubles(results), func(step schema.Step, _ int) bool {
		return step.Status == schema.StepSkipped && strings.HasPrefix(step.Address, "report.")
	})
	if len(skippedReports) > 0 {
		fmt.Fprintln(&closing, color.Dim(console.Line(skippedLine(skippedReports))))
	}
	for _, step := range others {
		headline := color.Red
		if step.Status == schema.StepSkipped {
			headline = color.Dim
		}
		fmt.Fprintf(&closing, "%s: %s\n", headline(console.Line(step.Address)+" "+troubleWords[step.Status]), console.Text(strings.TrimSpace(step.Reason)))
	}
	return join(append(sections, closing.String())), err
}

// skippedLine names the reports that did not run, and each reason once.
func skippedLine(reports []schema.Step) string {
	var parts []string
	for _, alike := range lo.PartitionBy(reports, func(step schema.Step) string { return step.Reason }) {
		names := lo.Map(alike, func(step schema.Step, _ int) string { return strings.TrimPrefix(step.Address, "report.") })
		parts = append(parts, fmt.Sprintf("%s (%s)", strings.Join(names, ", "), alike[0].Reason))
	}
	return "Reports skipped: " + strings.Join(parts, "; ")
}

// statusColumn takes any status, since a stored result may hold one that this release does not give.
func statusColumn(status schema.VerdictStatus, color console.Color) string {
	text := fmt.Sprintf("%-7s", console.Line(string(status)))
	switch status {
	case schema.Pass:
		return color.Green(text)
	case schema.Warn:
		return color.Yellow(text)
	case schema.Fail:
		return color.Red(text)
	}
	return color.Dim(text)
}

var troubleWords = map[schema.StepStatus]string{
	schema.StepErrored:     "could not finish",
	schema.StepInterrupted: "stopped",
	schema.StepSkipped:     "was skipped",
}

// troubles returns the steps that have no section or verdict line to speak for them.
func troubles(results *engine.Results) []schema.Step {
	return slices.DeleteFunc(slices.Clone(results.Steps), func(step schema.Step) bool {
		return troubleWords[step.Status] == "" || step.Status == schema.StepSkipped && strings.HasPrefix(step.Address, "verdict.")
	})
}

func stageSections(plugins *engine.Registry, results *engine.Results, render func(*engine.Stage, string) (string, error)) (sections []string, err error) {
	for _, stage := range plugins.Stages {
		for _, name := range results.Names(stage.Kind.Type) {
			section, renderErr := engine.Guarded(func() (string, error) { return render(stage, name) })
			sections, err = append(sections, section), errors.Join(err, renderErr)
		}
	}
	return sections, err
}

func join(sections []string) string {
	return markdown.Document(slices.DeleteFunc(sections, func(section string) bool { return section == "" })).String()
}
