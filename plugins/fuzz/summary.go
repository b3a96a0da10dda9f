package fuzz

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

func markdownSummary(results *engine.Results, name string) (string, error) {
	var result schema.Fuzz
	if found, err := results.Stage(stageType, name, &result); !found {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## Fuzzing: %s\n\n%s\n", markdown.Text(name), overview(result))
	shown(result, func(title string, finding schema.FuzzFinding) {
		fmt.Fprintf(&out, "\n### %s\n\nInput:\n\n%s\n%s\n\nReplay it:\n\n%s", markdown.Text(title),
			markdown.Block("text", quoteInput(finding.Input)), markdown.Text(facts(finding)), markdown.Block("sh", finding.Replay))
		fmt.Fprintf(&out, "\n<details><summary>Output</summary>\n\n%s\n</details>\n", markdown.Block("text", clip.Text(finding.Output, shownLines)))
	})
	out.WriteString(clip.MarkdownReasons(result.Incomplete))
	var rows [][]string
	for _, one := range result.Targets {
		rows = append(rows, []string{
			markdown.Code(one.Name), markdown.Text(string(one.Status)), fmt.Sprintf("%.1f s", one.Seconds),
			humanize.Comma(one.Runs), humanize.Comma(int64(one.RunsPerSecond)),
			fmt.Sprintf("%d (+%d)", one.Coverage, one.NewCoverage), fmt.Sprintf("%d (+%d)", one.Corpus, one.NewInputs),
		})
	}
	if len(rows) > 0 {
		header := []string{"Target", "Result", "Time", "Runs", "Runs a second", "Coverage (new)", "Corpus (new)"}
		out.WriteString("\n### Targets\n\n" + markdown.Table(header, rows))
	}
	return out.String(), nil
}

func consoleSummary(results *engine.Results, name string, colored bool) (string, error) {
	var result schema.Fuzz
	if found, err := results.Stage(stageType, name, &result); !found {
		return "", err
	}
	color := console.Color(colored)
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n%s\n", color.Bold("Fuzzing: "+console.Line(name)), overview(result))
	for _, one := range result.Targets {
		fmt.Fprintf(&out, "  %-7s %s: %s\n", console.Line(string(one.Status)), console.Line(one.Name), color.Dim(statistics(one)))
	}
	shown(result, func(title string, finding schema.FuzzFinding) {
		fmt.Fprintf(&out, "\n%s\n%s  Input:  %s\n  Replay: %s\n  %s\n", color.Red(console.Line(title)),
			console.Indent("  | ", clip.Text(finding.Output, shownLines)), console.Line(quoteInput(finding.Input)),
			console.Line(finding.Replay), console.Line(facts(finding)))
	})
	out.WriteString(clip.ConsoleReasons(result.Incomplete, color))
	return out.String(), nil
}
