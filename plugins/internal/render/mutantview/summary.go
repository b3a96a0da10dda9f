package mutantview

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// These keep summary.md well under the megabyte that GitHub shows.
const (
	summaryDiffs     = 300
	summaryDiffLines = 12
	summaryFolded    = 5
	summaryRows      = 100
)

// Markdown gives one block's section of summary.md.
func Markdown(results *engine.Results, name string) (string, error) {
	block, err := ReadBlock(results, name)
	if err != nil {
		return "", err
	}
	var page document
	page.Add("## " + markdown.Text("mutation."+name))
	if block.Baseline != nil {
		page.baseline(block.Baseline)
		return page.String(), nil
	}
	page.Add(block.ScoresMarkdown())
	page.suggested(block)
	if few := block.few(); len(few) > 0 {
		page.Add("### Mutants")
		for _, mutant := range few {
			page.Add(block.FindingMarkdown(Finding{Mutant: mutant}, summaryDiffLines))
		}
	} else {
		page.logicSurvivors(block)
		page.witnessed(block)
		page.functionTable("Argument survivors", block.byFunction(block.Survivors(schema.Argument)))
		page.functionTable("Text survivors", block.byFunction(block.Survivors(schema.Text)))
		page.functionTable("Logging survivors", block.byFunction(block.Survivors(schema.Logging)))
		if block.Capped > 0 {
			page.Add(block.cappedLine())
		}
		page.functionTable("Uncovered mutants", block.byFunction(block.uncovered()))
		page.reasonTable("Accepted survivors", block, block.accepted())
		page.reasonTable("Undecided mutants", block, block.withStatus(schema.RuntimeError))
	}
	page.tests(block)
	page.exits(block)
	page.notes(block.Remarks())
	return page.String(), nil
}

// ScoresMarkdown gives the block's scores and counts, and why it is incomplete.
func (b *Block) ScoresMarkdown() string {
	var page document
	if alarm := b.Alarm(); alarm != "" {
		page.Add("> [!CAUTION]\n> " + markdown.Text(alarm))
	}
	var names, values []string
	for _, score := range b.Scores() {
		names, values = append(names, markdown.Text(score.Name)), append(values, score.Value)
	}
	page.Add(markdown.Table(names, [][]string{values}))
	page.Add(b.Counts())
	for _, reason := range b.Unfinished() {
		page.Add("**Incomplete:** " + markdown.Text(reason))
	}
	return page.String()
}

// A document is Markdown about mutants.
type document struct{ markdown.Document }

func (d *document) more(count int, what, where string) {
	if count > 0 {
		d.Add(fmt.Sprintf("And %s, in %s.", english.Plural(count, "more "+what, ""), where))
	}
}

func (d *document) baseline(baseline *schema.Baseline) {
	d.Add("### " + BaselineHeading)
	tests, more := first(baseline.Tests, summaryRows)
	var rows [][]string
	for _, test := range tests {
		rows = append(rows, []string{markdown.Code(test.Name), markdown.Code(FailedTestPlace(test)), markdown.Text(keepStart(test.Message, 300))})
	}
	if len(rows) > 0 {
		d.Add(markdown.Table([]string{"Test", "Where", "Failure"}, rows))
	}
	d.more(more, "test", "result.json")
	if baseline.Output != "" {
		d.Add("The end of the output:")
		d.Add(markdown.Block("text", baseline.Output))
	}
}

func (d *document) logicSurvivors(block *Block) {
	survivors := block.Survivors(schema.Logic)
	if len(survivors) == 0 {
		return
	}
	d.Add("### Logic survivors")
	findings := block.Findings(survivors)
	if folded := inFindings(findings); folded != "" {
		d.Add(fmt.Sprintf("%d survivors%s, the most telling first.", len(survivors), folded))
	}
	findings, more := first(findings, summaryDiffs)
	for _, run := range inRuns(findings) {
		d.function(run)
		for _, finding := range run {
			d.Add(block.FindingMarkdown(finding, summaryDiffLines))
		}
	}
	d.more(more, "finding", "survivors.md")
}

func (d *document) witnessed(block *Block) {
	findings, more := first(block.witnessed(), summaryRows)
	if len(findings) > 0 {
		d.Add("### " + witnessedHeading)
	}
	for _, finding := range findings {
		d.Add(block.FindingMarkdown(finding, summaryDiffLines))
	}
	d.more(more, "finding", "survivors.md")
}

func (d *document) function(run []Finding) {
	d.Add(fmt.Sprintf("#### %s in %s (%d)", markdown.Code(run[0].Function), markdown.Code(run[0].File), countMutants(run)))
}

// mutant gives a line about a finding's own mutant, its diff, and what else is known.
func (d *document) mutant(block *Block, finding Finding, diff Diff) {
	about := []string{markdown.Code(finding.ID), markdown.Code(block.Place(finding.Mutant)), markdown.Text(finding.Mutator), markdown.Text(block.Outcome(finding.Mutant))}
	d.Add(strings.Join(about, " · "), markdown.Block("diff", diff.Marked().String()))
	for _, insight := range finding.Insights() {
		d.Add(markdown.Text(keepStart(insight, 3*margin)))
	}
}

// FindingMarkdown gives a finding with so many lines of its diff, and a list of what is folded under it.
func (b *Block) FindingMarkdown(finding Finding, diffLines int) string {
	var page document
	page.mutant(b, finding, NewDiff(b.All, finding.Mutant, 0).Short(diffLines))
	if folded, more := first(finding.Folded, summaryFolded); len(folded) > 0 {
		var list strings.Builder
		for _, mutant := range folded {
			fmt.Fprintf(&list, "- %s: %s\n", markdown.Code(mutant.ID), b.Brief(mutant, markdown.Code))
		}
		if more > 0 {
			fmt.Fprintf(&list, "- And %d more, in `survivors.md`.\n", more)
		}
		page.Add(finding.FoldedHeading()+":", list.String())
	}
	return page.String()
}

func (d *document) functionTable(title string, groups []group) {
	groups, more := first(groups, summaryRows)
	var rows [][]string
	for _, group := range groups {
		rows = append(rows, []string{markdown.Code(group.function), markdown.Code(group.place), strconv.Itoa(len(group.mutants))})
	}
	d.table(title, []string{"Function", "Where", "Mutants"}, rows)
	d.more(more, "function", "report.html")
}

func (d *document) reasonTable(title string, block *Block, mutants []schema.Mutant) {
	mutants, more := first(mutants, summaryRows)
	var rows [][]string
	for _, mutant := range mutants {
		rows = append(rows, []string{markdown.Code(mutant.ID), markdown.Code(block.Place(mutant)), markdown.Text(keepStart(block.Outcome(mutant), 300))})
	}
	d.table(title, []string{"Mutant", "Where", "Why"}, rows)
	d.more(more, "mutant", "report.html")
}

func (d *document) table(title string, header []string, rows [][]string) {
	if len(rows) > 0 {
		d.Add("### " + title)
		d.Add(markdown.Table(header, rows))
	}
}

func (d *document) notes(notes []string) {
	notes, more := first(notes, summaryRows)
	if len(notes) == 0 {
		return
	}
	var list strings.Builder
	for _, note := range notes {
		list.WriteString("- " + markdown.Text(note) + "\n")
	}
	d.Add("### Notes")
	d.Add(list.String())
	d.more(more, "note", "result.json")
}
