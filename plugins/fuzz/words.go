package fuzz

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/schema"
)

// The most that a summary shows. The output folder has the rest.
const (
	shownBytes = 400
	shownLines = 25
)

func headline(finding schema.FuzzFinding) string {
	place := ""
	if finding.File != "" {
		place = fmt.Sprintf(" at %s:%d", finding.File, finding.Line)
	}
	return fmt.Sprintf("%s in %s%s: %s", finding.Kind, finding.Target, place, clip.Line(finding.Error))
}

// quoteInput writes any bytes as one line of ASCII.
func quoteInput(input []byte) string {
	if len(input) > shownBytes {
		return fmt.Sprintf("%s and %d more bytes", quoteInput(input[:shownBytes]), len(input)-shownBytes)
	}
	return strconv.QuoteToASCII(string(input))
}

// facts are what else there is to say about a finding, as sentences.
func facts(finding schema.FuzzFinding) string {
	text := "The input has " + english.Plural(len(finding.Input), "byte", "")
	if finding.Minimized {
		text += ", minimised"
	}
	text += ", and is saved as " + finding.Saved + " in the output folder."
	if finding.SeedFolder != "" {
		text += " To keep it as a seed, copy it to " + finding.SeedFolder + "/."
	}
	if finding.Known {
		text += " An earlier run found it, and it still fails."
	}
	if len(finding.AlsoIn) > 0 {
		text += " The same failure stopped " + english.OxfordWordSeries(finding.AlsoIn, "and") + "."
	}
	return text
}

func overview(result schema.Fuzz) string {
	findings := english.Plural(len(result.Findings), "finding", "")
	if len(result.Findings) == 0 {
		findings = "No findings"
	}
	text := fmt.Sprintf("%s in %s, after %s in %.1f s.", findings,
		english.Plural(len(result.Targets), "target", ""), runs(result.Runs), result.Seconds)
	if !result.Complete {
		return "Incomplete. " + text
	}
	return text
}

func statistics(one schema.FuzzTarget) string {
	return fmt.Sprintf("%s in %.1f s, %s a second; coverage %d (%d new); corpus %d (%d new)", runs(one.Runs),
		one.Seconds, humanize.Comma(int64(one.RunsPerSecond)), one.Coverage, one.NewCoverage, one.Corpus, one.NewInputs)
}

func runs(count int64) string {
	return humanize.Comma(count) + " " + english.PluralWord(int(min(count, 2)), "run", "")
}

// shown gives the findings and then the unconfirmed inputs, each with its title.
func shown(result schema.Fuzz, show func(title string, finding schema.FuzzFinding)) {
	for _, finding := range result.Findings {
		show(headline(finding), finding)
	}
	for _, one := range result.Targets {
		if one.Unconfirmed != nil {
			show("unconfirmed "+headline(*one.Unconfirmed), *one.Unconfirmed)
		}
	}
}
