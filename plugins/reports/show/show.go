// Package show explains one mutant, for `cupel show`.
package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

const (
	contextLines = 3
	shownTests   = 20
	shownChoices = 10
)

// Options say how to show a mutant.
type Options struct {
	Color bool
	// AllTests lists every test that reaches it, however many.
	AllTests bool
	// Run is the command line that runs the policy, such as "cupel run -C shop".
	Run string
}

// Mutant describes the mutant whose id starts with the prefix, once for each block that
// made it. Where several runs have it, the first counts. A prefix that names no
// mutant, or several, is an *engine.UsageError.
func Mutant(runs []*engine.Results, prefix string, options Options) (string, error) {
	var matches []match
	for _, results := range runs {
		blocks, err := mutantview.ReadBlocks(results)
		if err != nil {
			return "", err
		}
		for _, block := range blocks {
			for _, mutant := range block.List {
				if strings.HasPrefix(mutant.ID, prefix) && !slices.ContainsFunc(matches, func(m match) bool { return m.ID == mutant.ID && m.Block == mutant.Block }) {
					matches = append(matches, match{mutant, block})
				}
			}
		}
	}
	if len(matches) == 0 {
		return "", &engine.UsageError{Message: fmt.Sprintf("the last run has no mutant %q; survivors.md and report.html have the ids", prefix)}
	}
	if slices.ContainsFunc(matches, func(m match) bool { return m.ID != matches[0].ID }) {
		return "", ambiguous(prefix, matches)
	}
	var texts []string
	for _, found := range matches {
		texts = append(texts, found.describe(options))
	}
	return strings.Join(texts, "\n"), nil
}

type match struct {
	schema.Mutant
	in *mutantview.Block
}

func ambiguous(prefix string, matches []match) error {
	message := fmt.Sprintf("%d mutants start with %q; give more of the id:", len(matches), prefix)
	for _, found := range matches[:min(len(matches), shownChoices)] {
		message += "\n  " + console.Line(found.ID+"  "+found.in.Place(found.Mutant)+"  "+mutantview.StatusWords[found.Status])
	}
	return &engine.UsageError{Message: message}
}

func (m match) describe(options Options) string {
	color := console.Color(options.Color)
	paint := color.Yellow
	if m.Status.Detected() {
		paint = color.Green
	} else if m.Status == schema.Survived {
		paint = color.Red
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s\n", color.Bold("Mutant "+console.Line(m.ID)), paint(mutantview.StatusWords[m.Status]))
	fmt.Fprintf(&out, "%s\n\n", console.Line(fmt.Sprintf("%s in %s: %s (%s), from mutation.%s", m.in.Place(m.Mutant), m.Function, m.Mutator, m.Class, m.Block)))
	out.WriteString(mutantview.NewDiff(m.in.All, m.Mutant, contextLines).Console("  ", color))
	finding := m.in.FindingOf(m.Mutant)
	own := mutantview.Finding{Mutant: m.Mutant, Unchecked: finding.Unchecked}
	fmt.Fprintf(&out, "\n%s\n%s", color.Bold("Why"), console.Indent("  ", m.why(own)))
	if m.Accepted != "" {
		fmt.Fprintf(&out, "\n%s\n%s", color.Bold("Accepted"), console.Indent("  ", m.Accepted))
	} else if m.Status == schema.Survived || m.Status == schema.NoCoverage {
		fmt.Fprintf(&out, "\n%s\n%s", color.Bold("Next"), console.Indent("  ", own.NextStep()))
	}
	m.listFolded(&out, finding, options)

	killers, reaching := "Killed by", "Tests that reach it"
	switch m.Status {
	case schema.Timeout:
		killers = "Timed out in"
	case schema.Survived:
		reaching = "Tests that ran, and passed"
	}
	m.listTests(&out, color.Bold(killers), m.KilledBy, options)
	m.listTests(&out, color.Bold(reaching), m.CoveredBy, options)
	fmt.Fprintf(&out, "\n%s\n  %s\n", color.Bold("Run it again"), console.Line(options.Run+" --mutant "+m.ID))
	return out.String()
}

var meanings = map[schema.MutantStatus]string{
	schema.Killed:       "A test failed with this change.",
	schema.Timeout:      "The tests did not end with this change, which counts as noticing it.",
	schema.Survived:     "Every test passed with this change.",
	schema.CompileError: "The changed code does not build, so it counts in no score.",
	schema.RuntimeError: "cupel could not tell whether the tests notice it, so it counts in no score.",
	schema.Ignored:      "A comment or a setting spares it.",
	schema.Pending:      "The run stopped before it came to this mutant.",
}

func (m match) why(finding mutantview.Finding) string {
	meaning := meanings[m.Status]
	if m.Status == schema.NoCoverage {
		meaning = m.in.WhyUncovered(m.Mutant)
	}
	return strings.TrimSpace(strings.Join(append([]string{m.Reason, meaning}, finding.Insights()...), "\n"))
}

func (m match) listFolded(out *strings.Builder, finding mutantview.Finding, options Options) {
	if len(finding.Folded) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", console.Color(options.Color).Bold(finding.FoldedHeading()))
	for i, other := range slices.DeleteFunc(finding.All(), func(other schema.Mutant) bool { return other.ID == m.ID }) {
		if i == shownChoices && !options.AllTests {
			fmt.Fprintf(out, "  and %d more; --all lists them\n", len(finding.Folded)-i)
			break
		}
		fmt.Fprintf(out, "  %s\n", console.Line(other.ID+"  "+m.in.Brief(other, mutantview.Quote)))
	}
}

func (m match) listTests(out *strings.Builder, title string, tests []int32, options Options) {
	if len(tests) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s (%d)\n", title, len(tests))
	for i, test := range tests {
		if i == shownTests && !options.AllTests {
			fmt.Fprintf(out, "  and %s; --all lists them\n", english.Plural(len(tests)-i, "more test", ""))
			break
		}
		fmt.Fprintf(out, "  %s\n", console.Line(mutantview.TestLabel(m.in.All.Tests[test])))
	}
}
