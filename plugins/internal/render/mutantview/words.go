package mutantview

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/schema"
)

// BaselineHeading stands above the tests that fail on the unchanged project.
const BaselineHeading = "The tests fail without any mutant"

// StatusWords are the statuses as people read them.
var StatusWords = map[schema.MutantStatus]string{
	schema.Killed:       "killed",
	schema.Timeout:      "timed out",
	schema.Survived:     "survived",
	schema.NoCoverage:   "uncovered",
	schema.CompileError: "not viable",
	schema.RuntimeError: "undecided",
	schema.Ignored:      "ignored",
	schema.Pending:      "not reached",
}

// Percent writes a score, which is nil when no mutant counts towards it.
func Percent(score *float64) string {
	if score == nil {
		return "none"
	}
	// With one decimal, 99.99 would read as perfect and a small drop as none.
	return strings.TrimSuffix(fmt.Sprintf("%.2f", *score), "0") + "%"
}

// TestLabel names a test, with its file unless the name has it already.
func TestLabel(test schema.TestName) string {
	if strings.Contains(test.Name, test.File) {
		return test.Name
	}
	return test.Name + " (" + test.File + ")"
}

// FailedTestPlace gives as much as is known of a test's file and line.
func FailedTestPlace(test schema.FailedTest) string {
	if test.File == "" || test.Line == 0 {
		return test.File
	}
	return fmt.Sprintf("%s:%d", test.File, test.Line)
}

// A Score is one of a block's scores, as people read it.
type Score struct{ Name, Value, Meaning string }

// Scores gives the block's scores.
func (b *Block) Scores() []Score {
	scores := []Score{
		{"Score", Percent(b.Score), "detected / (detected + survived)"},
		{"Logic score", Percent(b.LogicScore), "detected / (detected + logic survivors)"},
		{"Total score", Percent(b.TotalScore), "detected / (detected + survived + uncovered)"},
	}
	if b.EngineScore != nil {
		scores = append(scores, Score{"Score by " + b.Engine, Percent(b.EngineScore), "by that tool's own formula"})
	}
	return scores
}

// Counts says in a sentence what became of the mutants.
func (b *Block) Counts() string {
	var parts []string
	add := func(count int, status schema.MutantStatus, detail string) {
		if count > 0 {
			parts = append(parts, humanize.Comma(int64(count))+" "+StatusWords[status]+detail)
		}
	}
	classes := fmt.Sprintf(" (%d logic, %d argument, %d text", b.LogicSurvivors, b.ArgumentSurvivors, b.TextSurvivors)
	if b.LoggingSurvivors > 0 {
		classes += fmt.Sprintf(", %d logging", b.LoggingSurvivors)
	}
	if b.Accepted > 0 {
		classes += fmt.Sprintf("; %d accepted", b.Accepted)
	}
	add(b.Killed, schema.Killed, "")
	add(b.TimedOut, schema.Timeout, "")
	add(b.Survived, schema.Survived, classes+")")
	add(b.Uncovered, schema.NoCoverage, "")
	add(b.Ignored, schema.Ignored, "")
	add(b.NotViable, schema.CompileError, "")
	add(b.Undecided, schema.RuntimeError, "")
	add(b.Pending, schema.Pending, "")
	scope := ""
	if b.Since != "" {
		scope = " in the change"
	}
	if len(parts) == 0 {
		return "No mutants" + scope + "."
	}
	counts := english.Plural(b.Mutants, "mutant", "") + scope + ": " + strings.Join(parts, ", ") + "."
	if b.Cached > 0 {
		counts += " " + humanize.Comma(int64(b.Cached)) + " came from the cache."
	}
	if b.Audited > 0 && len(b.Disagreements) == 0 {
		counts += " An audit of " + humanize.Comma(int64(b.Audited)) + " found no disagreement."
	}
	return counts
}

// Alarm says that the audit found the fast path wrong, or nothing.
func (b *Block) Alarm() string {
	if len(b.Disagreements) == 0 {
		return ""
	}
	var each []string
	for _, found := range b.Disagreements {
		each = append(each, fmt.Sprintf("%s (fast: %s, reference: %s)", found.ID, StatusWords[found.Fast], StatusWords[found.Reference]))
	}
	return fmt.Sprintf("The audit disagrees on %d of %d mutants: %s. These have the reference path's answer, but others may be wrong too: run with --reference.",
		len(each), b.Audited, strings.Join(each, ", "))
}

func (b *Block) cappedLine() string {
	return english.Plural(b.Capped, "more survivor is", "more survivors are") + " in survivors.md."
}

// Remarks gives all else that the reader should know, a sentence each.
func (b *Block) Remarks() []string {
	var notes []string
	if b.Fallbacks > 0 {
		notes = append(notes, english.Plural(b.Fallbacks, "mutant", "")+" fell back to the slower reference path.")
	}
	if b.Change != nil && b.Change.Inherited > 0 {
		notes = append(notes, b.inheritedLine())
	}
	for _, stale := range b.StaleAccepted {
		notes = append(notes, fmt.Sprintf("The accepted survivor %s is stale: %s", stale.ID, stale.Why))
	}
	return append(notes, b.Notes...)
}

// Outcome says in a phrase what became of a mutant: its status, and the test that
// killed it or the reason.
func (b *Block) Outcome(mutant schema.Mutant) string {
	outcome := StatusWords[mutant.Status]
	switch {
	case len(mutant.KilledBy) > 0 && mutant.Status == schema.Timeout:
		return outcome + " in " + TestLabel(b.All.Tests[mutant.KilledBy[0]])
	case len(mutant.KilledBy) > 0:
		return outcome + " by " + TestLabel(b.All.Tests[mutant.KilledBy[0]])
	case mutant.Accepted != "":
		return outcome + ", accepted: " + mutant.Accepted
	case mutant.Reason != "":
		return outcome + ": " + mutant.Reason
	case mutant.Status == schema.Survived && len(mutant.CoveredBy) > 0:
		return outcome + " " + english.Plural(len(mutant.CoveredBy), "test", "")
	}
	return outcome
}

// BaselineRule is the ID of the finding about each such test.
const BaselineRule = "baseline"
