package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/schema"
)

// A view shows so much; the result has all.
const (
	shownTests = 50
	shownLines = 12
	shownFiles = 50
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
	switch change.Status {
	case schema.Unnoticed:
		return l.unnoticed
	case schema.Noticed:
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
		if proof.Verdict == schema.Proven && test.Finding == string(proves) {
			return -2
		}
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

// fixLine lists the files that were taken as the fix. It is empty if the worlds were never compared.
func fixLine(proof schema.Proof, spell func(string) string) string {
	switch {
	case len(proof.Fix) > 0:
		return "Fix: " + fileList(proof.Fix, spell)
	case proof.Before.Source != "":
		return "Fix: no file of the product changed"
	}
	return ""
}

func fileList(files []string, spell func(string) string) string {
	var names []string
	for _, file := range files[:min(len(files), shownFiles)] {
		names = append(names, spell(file))
	}
	if more := len(files) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more in the JSON result", more))
	}
	return strings.Join(names, ", ")
}

func footnotes(proof schema.Proof, leftOut int) []string {
	var notes []string
	if leftOut > 0 {
		notes = append(notes, "The JSON result has "+english.Plural(leftOut, "more test", "")+".")
	}
	if proof.Before.Source != "" {
		notes = append(notes, fmt.Sprintf("Before is %s, with today's tests. After is %s.", proof.Before.Source, proof.After.Source))
	}
	var unsure []string
	for _, file := range proof.Unsure {
		if !isDocument(file.File) {
			unsure = append(unsure, file.File)
		}
	}
	if len(unsure) > 0 {
		notes = append(notes, fmt.Sprintf("Both worlds have today's %s, which may not be part of the product. `product_side` makes a file part of the fix.", brief(unsure)))
	}
	notes = append(notes, proof.Notes...)
	if proof.Verdict == schema.Proven {
		notes = append(notes, caveat)
	}
	return notes
}
