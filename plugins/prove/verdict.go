package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/schema"
)

// leastRuns is how often each world must run.
const leastRuns = 2

// A rule gives its verdict when some test has one of its findings.
type rule struct {
	verdict  schema.ProofVerdict
	findings []finding
	// yields says that the rule does not apply while another test tells the worlds apart.
	yields bool
}

// rules are in order: the first that applies decides.
var rules = []rule{
	{verdict: schema.Inconclusive, findings: []finding{timedOut, unfinished, unsteady, isSkipped}},
	{verdict: schema.Inconclusive, findings: []finding{onlyMissing, neverRuns}, yields: true},
	{verdict: schema.NotProven, findings: []finding{failsAfter, neverRuns, broken, different}},
	{verdict: schema.Proven, findings: []finding{proves}},
	{verdict: schema.Inconclusive, findings: []finding{orderDependent, agrees, notAccepted, crashesItself, notReached, echoes}},
	{verdict: schema.NotProven, findings: []finding{passesBefore}},
}

// judge gives the verdict and its reason. It depends on nothing but the evidence.
func (e evidence) judge() (schema.ProofVerdict, string) {
	if len(e.differences) > 0 {
		return schema.Inconclusive, fmt.Sprintf("The dependencies or the toolchain differ between the two worlds (%s), "+
			"so the test can't show that the fix made the difference. Change them apart from the fix.", brief(e.differences))
	}
	if e.sideDecides {
		return schema.Inconclusive, e.unsureReason()
	}
	found := map[finding]*history{}
	for _, test := range slices.Backward(e.tests) {
		found[e.find(test)] = test
	}
	tellsApart := found[proves] != nil || found[agrees] != nil
	if tellsApart && len(e.fix) == 0 {
		return schema.Inconclusive, "The runs differ although the two worlds are the same: the test does not depend on the code."
	}
	for _, rule := range rules {
		for _, finding := range rule.findings {
			if test := found[finding]; test != nil && (!rule.yields || !tellsApart) {
				return rule.verdict, e.reason(test, finding)
			}
		}
	}
	return schema.NotProven, "The change adds or edits no test. Write one that fails without the fix, or name its file with --test."
}

func (e evidence) reason(test *history, finding finding) string {
	if len(e.fix) == 0 && finding == passesBefore {
		return test.name + " passes in both worlds, which are the same: nothing changed but tests, helpers and fixtures. " +
			"The before world must be saved, or branched from, before the fix. If one of those files is the product, name it in `product_side`."
	}
	return test.name + " " + explanations[finding] + "."
}

// unconfirmed returns a test that would prove the fix if it did the same alone,
// or nil when no such run could change the verdict to PROVEN.
func (e evidence) unconfirmed() *history {
	index := slices.IndexFunc(e.tests, func(test *history) bool { return e.find(test) == agrees })
	if verdict, _ := e.judge(); index < 0 || verdict == schema.Proven {
		return nil
	}
	hoped := *e.tests[index]
	hoped.alone = &pair{hoped.before[0], hoped.after[0]}
	best := e
	best.tests = append(slices.Clone(e.tests), &hoped)
	if verdict, _ := best.judge(); verdict != schema.Proven {
		return nil
	}
	return e.tests[index]
}

// brief lists the first few of many.
func brief(items []string) string {
	const shown = 4
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}
