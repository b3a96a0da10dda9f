package prove

import (
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/schema"
)

// messageLines keeps a failure that quotes a whole file out of the result.
const messageLines = 40

// describe puts the evidence into a result.
func (e evidence) describe(result *schema.Proof) {
	result.Before.Status, result.Before.Count, result.Before.Runs = tally(e.tests, func(test *history) []outcome { return test.before })
	result.After.Status, result.After.Count, result.After.Runs = tally(e.tests, func(test *history) []outcome { return test.after })
	result.Fix, result.Differences, result.Subjects = e.fix, e.differences, []schema.ProofTest{}
	result.Unsure = e.unsure
	for _, test := range e.tests {
		switch finding := e.find(test); {
		case test.subject:
			result.Subjects = append(result.Subjects, test.describe(finding))
		case finding != irrelevant:
			result.Others = append(result.Others, test.describe(finding))
		case test.root == "" && test.after[0].status.failed():
			result.Notes = append(result.Notes, test.name+" fails as a whole in both worlds, which counts for nothing.")
		case every(test.before, passed) && !some(test.after, passed):
			result.Notes = append(result.Notes, test.name+" passed before the change, and does not run after it.")
		}
	}
}

func (h *history) describe(finding finding) schema.ProofTest {
	failure, _ := firstFailure(slices.Concat(h.after, h.before))
	return schema.ProofTest{
		Name: h.name, File: h.file, Line: h.line,
		Finding: string(finding), Reason: explanations[finding],
		Before: words(h.before), After: words(h.after),
		Message: clip.Text(failure.message, messageLines), At: failure.at,
	}
}

func words(outcomes []outcome) []string {
	return lo.Map(outcomes, func(each outcome, _ int) string { return string(each.status) })
}

// tally sums up the subjects in one world, for a line such as "Before: FAIL 2/2".
func tally(tests []*history, world func(*history) []outcome) (word string, count, runs int) {
	for _, test := range tests {
		runs = max(runs, len(world(test)))
	}
	for _, candidate := range []struct {
		word string
		fits func(status) bool
	}{
		{"TIMEOUT", func(s status) bool { return s == timeout }},
		{"FAIL", status.failed},
		{"SKIP", func(s status) bool { return s == skipped }},
		{"PASS", func(s status) bool { return s == passed }},
	} {
		for run := range runs {
			if slices.ContainsFunc(tests, func(test *history) bool {
				return test.subject && run < len(world(test)) && candidate.fits(world(test)[run].status)
			}) {
				count++
			}
		}
		if count > 0 {
			return candidate.word, count, runs
		}
	}
	return "NONE", 0, runs
}
