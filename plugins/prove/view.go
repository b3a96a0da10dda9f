package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/console"
	"github.com/cupel/cupel/plugins/internal/markdown"
	"github.com/cupel/cupel/schema"
)

// A view shows so much; the result has all.
const (
	shownTests = 50
	shownLines = 12
)

const caveat = "PROVEN means only that this test tells these two worlds apart, not that the fix is right or complete."

// A changeList is the hunks or the mutants of a proof, with the words for them.
type changeList struct {
	title, unnoticed string
	changes          []schema.ProofChange
}

func changeLists(proof schema.Proof) []changeList {
	return slices.DeleteFunc([]changeList{
		{"Hunks of the fix, each undone alone", "no test misses it", proof.Hunks},
		{"Mutants of the fixed lines", "survived", proof.Mutants},
	}, func(list changeList) bool { return len(list.changes) == 0 })
}

func (l changeList) heading() string {
	count := map[schema.ProofChangeStatus]int{}
	for _, change := range l.changes {
		count[change.Status]++
	}
	return fmt.Sprintf("%s: %d noticed, %d unnoticed, %d untested", l.title, count[schema.Noticed], count[schema.Unnoticed], count[schema.Untested])
}

func (l changeList) says(change schema.ProofChange) string {
	switch {
	case change.Status == schema.Unnoticed:
		return l.unnoticed
	case change.Status == schema.Noticed:
		return strings.TrimSuffix("noticed by "+change.Detail, " by ")
	}
	return "untested: " + change.Detail
}

func worldLines(proof schema.Proof) string {
	return fmt.Sprintf("Before: %s %d/%d\nAfter : %s %d/%d\n",
		proof.Before.Status, proof.Before.Count, proof.Before.Runs, proof.After.Status, proof.After.Count, proof.After.Runs)
}

// listed returns the tests to show, those that say most first, and how many are left out.
func listed(proof schema.Proof) ([]schema.ProofTest, int) {
	tests := slices.Concat(proof.Subjects, proof.Others)
	rank := func(test schema.ProofTest) int {
		return slices.Index([]finding{proves, agrees, echoes, passesBefore}, finding(test.Finding))
	}
	slices.SortStableFunc(tests, func(a, b schema.ProofTest) int { return rank(a) - rank(b) })
	shown := min(len(tests), shownTests)
	return tests[:shown], len(tests) - shown
}

func place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func firstLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if len(lines) > shownLines {
		lines = append(lines[:shownLines], "…")
	}
	return strings.Join(lines, "\n")
}

func footnotes(proof schema.Proof, leftOut int) []string {
	var notes []string
	if leftOut > 0 {
		notes = append(notes, fmt.Sprintf("The JSON result has %d more tests.", leftOut))
	}
	if proof.Before.Source != "" {
		notes = append(notes, fmt.Sprintf("Before is %s, with today's tests. After is %s.", proof.Before.Source, proof.After.Source))
	}
	notes = append(notes, proof.Notes...)
	if proof.Verdict == schema.Proven {
		notes = append(notes, caveat)
	}
	return notes
}

func consoleOf(results *engine.Results, name string, colored bool) (string, error) {
	var proof schema.Proof
	if found, err := results.Stage("prove", name, &proof); !found {
		return "", err
	}
	color := console.Color(colored)
	paint := color.Yellow
	switch proof.Verdict {
	case schema.Proven:
		paint = color.Green
	case schema.NotProven:
		paint = color.Red
	}
	var out strings.Builder
	out.WriteString(paint("CUPEL: "+console.Line(string(proof.Verdict))) + "\n" + console.Text(worldLines(proof)) + "\n")
	tests, leftOut := listed(proof)
	for _, test := range tests {
		fmt.Fprintf(&out, "  %s  %s\n", color.Bold(console.Line(test.Name)), color.Dim(console.Line(place(test.File, test.Line))))
		out.WriteString(console.Indent("    ", test.Reason))
		if test.Finding != string(passesBefore) {
			out.WriteString(console.Indent("    ", fmt.Sprintf("before: %s; after: %s", strings.Join(test.Before, ", "), strings.Join(test.After, ", "))))
		}
		if test.Message != "" {
			out.WriteString(console.Indent("    | ", strings.TrimSpace(firstLines(test.Message)+"\n"+test.At)))
		}
		out.WriteString("\n")
	}
	for _, list := range changeLists(proof) {
		out.WriteString(color.Bold(list.heading()) + "\n")
		for _, change := range list.changes {
			out.WriteString(console.Indent("  ", place(change.File, change.Line)+"  "+list.says(change)))
			if change.Status == schema.Unnoticed && change.Diff != "" {
				out.WriteString(console.Indent("    ", firstLines(change.Diff)))
			}
		}
		out.WriteString("\n")
	}
	// A test's name must not be able to start a line, where it could pass for the verdict.
	out.WriteString("Reason: " + strings.TrimPrefix(console.Indent("  ", proof.Reason), "  "))
	for _, note := range footnotes(proof, leftOut) {
		out.WriteString(color.Dim("Note: "+console.Line(note)) + "\n")
	}
	return out.String(), nil
}

func markdownOf(results *engine.Results, name string) (string, error) {
	var proof schema.Proof
	if found, err := results.Stage("prove", name, &proof); !found {
		return "", err
	}
	parts := []string{
		"## Proof " + markdown.Code(name) + "\n",
		markdown.Block("text", fmt.Sprintf("CUPEL: %s\n%s", proof.Verdict, worldLines(proof))),
		markdown.Text(proof.Reason) + "\n",
	}
	tests, leftOut := listed(proof)
	var rows [][]string
	for _, test := range tests {
		message, _, _ := strings.Cut(test.Message, "\n")
		rows = append(rows, []string{
			markdown.Code(test.Name), markdown.Code(place(test.File, test.Line)),
			markdown.Text(strings.Join(test.Before, ", ")), markdown.Text(strings.Join(test.After, ", ")),
			markdown.Text(test.Reason), markdown.Code(message),
		})
	}
	if len(rows) > 0 {
		parts = append(parts, markdown.Table([]string{"Test", "Where", "Before", "After", "Finding", "Failure"}, rows))
	}
	for _, list := range changeLists(proof) {
		parts = append(parts, "### "+list.heading()+"\n")
		for _, change := range list.changes {
			if change.Status != schema.Noticed {
				parts = append(parts, markdown.Code(place(change.File, change.Line))+": "+markdown.Text(list.says(change))+"\n", markdown.Block("diff", firstLines(change.Diff)))
			}
		}
	}
	for _, note := range footnotes(proof, leftOut) {
		parts = append(parts, markdown.Text(note)+"\n")
	}
	return strings.Join(parts, "\n"), nil
}
