package property

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// shownLines is the most that a summary shows of one text. result.json has the rest.
const shownLines = 40

func overview(result schema.Property) string {
	failures := english.Plural(len(result.Failures), "failure", "")
	if len(result.Failures) == 0 {
		failures = "No failures"
	}
	text := fmt.Sprintf("%s in %s, on %s %s with seed %s.", failures,
		english.Plural(len(result.Tests), "property test", ""), humanize.Comma(int64(result.Examples)),
		english.PluralWord(result.Examples, "example", ""), result.Seed)
	if !result.Complete {
		return "Incomplete. " + text
	}
	return text
}

func title(failure schema.PropertyFailure) string {
	switch {
	case failure.File == "":
		return failure.Test
	case failure.Line == 0:
		return fmt.Sprintf("%s (%s)", failure.Test, failure.File)
	}
	return fmt.Sprintf("%s (%s:%d)", failure.Test, failure.File, failure.Line)
}

func example(failure schema.PropertyFailure) string {
	return clip.Text(cmp.Or(failure.Example, "(the library gave none)"), shownLines)
}

func markdownSummary(results *engine.Results, name string) (string, error) {
	var result schema.Property
	if found, err := results.Stage(stageType, name, &result); !found {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## Properties: %s\n\n%s To repeat the run:\n\n%s",
		markdown.Text(name), markdown.Text(overview(result)), markdown.Block("sh", result.Repeat))
	for _, failure := range result.Failures {
		fmt.Fprintf(&out, "\n### %s\n\nShrunk example:\n\n%s\nError:\n\n%s", markdown.Text(title(failure)),
			markdown.Block("text", example(failure)), markdown.Block("text", clip.Text(failure.Error, shownLines)))
	}
	out.WriteString(clip.MarkdownReasons(result.Incomplete))
	return out.String(), nil
}

func consoleSummary(results *engine.Results, name string, colored bool) (string, error) {
	var result schema.Property
	if found, err := results.Stage(stageType, name, &result); !found {
		return "", err
	}
	color := console.Color(colored)
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n%s\nRepeat: %s\n", color.Bold("Properties: "+console.Line(name)),
		console.Line(overview(result)), console.Line(result.Repeat))
	for _, failure := range result.Failures {
		fmt.Fprintf(&out, "\n%s\n  Shrunk example:\n%s  Error:\n%s", color.Red(console.Line(title(failure))),
			console.Indent("    ", example(failure)), console.Indent("    ", clip.Text(failure.Error, shownLines)))
	}
	out.WriteString(clip.ConsoleReasons(result.Incomplete, color))
	return out.String(), nil
}
