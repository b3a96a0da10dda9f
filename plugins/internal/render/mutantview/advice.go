package mutantview

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/schema"
)

// Insights says, a sentence each, what is known of a finding beyond its outcome.
func (f Finding) Insights() (sentences []string) {
	if f.Unchecked {
		sentences = append(sentences, fmt.Sprintf("The whole body of %s can go unnoticed: tests run it, and check nothing that it does.", f.Function))
	}
	switch {
	case f.Status != schema.Survived:
	case f.Witness != "":
		sentences = append(sentences, "Witness: "+strings.TrimSuffix(f.Witness, ".")+".")
	case f.LikelyEquivalent:
		sentences = append(sentences, "Likely equivalent: a long search found no input that tells it from the real code.")
	case f.Doubt != "":
		sentences = append(sentences, "Perhaps equivalent: "+f.Doubt+".")
	}
	return sentences
}

// NextStep says what to do about a finding.
func (f Finding) NextStep() string {
	_, input, known := strings.Cut(f.Reason, "no test has ")
	switch {
	case f.Status == schema.NoCoverage:
		return "Add a test that runs this code, or delete the code if nothing needs it."
	case f.Witness != "":
		return "Add a test with the witness's input, once you have judged that today's result is right."
	case f.Unchecked:
		return fmt.Sprintf("Add an assertion on what %s returns or does.", f.Function)
	case f.LikelyEquivalent || f.Doubt != "":
		return "If no input can tell the two apart, accept the mutant in the policy, or simplify the code."
	case neverDiffered(f.Mutant) && known:
		return "Add a test in which " + input + ", and check the result."
	case neverDiffered(f.Mutant) && switchesOff(f.Mutant):
		return "Add a test that takes this branch, and check the result."
	case neverDiffered(f.Mutant):
		return "Add a test with an input for which the two differ."
	case changedValue(f.Mutant):
		return "Add an assertion: tests already reach this with a value that differs."
	case madeBy(f.Mutant, pattern.ReturnValue):
		return "Add an assertion on the value that is returned here."
	case madeBy(f.Mutant, pattern.ErrorCheck):
		return "Add an assertion that this error is reported."
	case madeBy(f.Mutant, pattern.RemoveStatement):
		return "Add an assertion on what this code does, or delete it if nothing needs it."
	}
	return "Add a test that passes on your code and fails with this change."
}

// WhyUncovered says how near the tests come to a mutant that none runs.
func (b *Block) WhyUncovered(mutant schema.Mutant) string {
	var nearest *schema.Mutant
	inFile := false
	for i, other := range b.List {
		if other.File != mutant.File || !wasRun(other) {
			continue
		}
		if inFile = true; other.Function == mutant.Function && (nearest == nil || other.Start < mutant.Start) {
			nearest = &b.List[i]
		}
	}
	switch {
	case nearest != nil && len(nearest.CoveredBy) > 0:
		tests := TestLabel(b.All.Tests[nearest.CoveredBy[0]])
		if more := len(nearest.CoveredBy) - 1; more > 0 {
			tests += " and " + english.Plural(more, "other test", "")
		}
		return fmt.Sprintf("No test reaches this code. Line %d is the nearest that runs, in %s.", b.All.Line(*nearest), tests)
	case nearest != nil || !b.hasAllOf(mutant) || mutant.Function == outsideFunctions:
		return "No test reaches this code."
	case inFile || !b.Complete:
		return fmt.Sprintf("No test reaches this code, or any other mutant of %s.", mutant.Function)
	}
	return "No test reaches this code, or any other mutant of its file."
}

// FoldedHeading stands above the mutants that are folded under a finding.
func (f Finding) FoldedHeading() string {
	return english.Plural(len(f.Folded), "more mutant", "") + " that the same test may kill"
}

// Brief says in a phrase what a mutant changes, and gives its witness. code sets off users' text.
func (b *Block) Brief(mutant schema.Mutant, code func(string) string) string {
	text := fmt.Sprintf("line %d, %s", b.All.Line(mutant), b.Edit(mutant, code))
	if mutant.Witness != "" && mutant.Status == schema.Survived {
		text += "; witness: " + code(keepStart(mutant.Witness, 2*margin))
	}
	return text
}

// Quote sets off code in plain text.
func Quote(code string) string { return "`" + code + "`" }

const witnessedHeading = "Other survivors with a witness"

// witnessed returns the findings with a witness among the classes that summaries only count.
func (b *Block) witnessed() []Finding {
	var survivors []schema.Mutant
	for _, class := range schema.Classes()[1:] {
		survivors = append(survivors, filter(b.Survivors(class), func(mutant schema.Mutant) bool { return mutant.Witness != "" })...)
	}
	return b.Findings(survivors)
}

// inFindings follows a count of survivors, where some are folded.
func inFindings(findings []Finding) string {
	if countMutants(findings) == len(findings) {
		return ""
	}
	return " in " + english.Plural(len(findings), "finding", "")
}
