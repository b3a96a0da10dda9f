package prove

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/schema"
)

func TestEachHistoryHasItsDocumentedFinding(t *testing.T) {
	t.Parallel()
	for want, lines := range map[finding][]string{
		"proves":          {witness, "subject CC PP CP"},
		"agrees":          {"subject AA PP"},
		"passes_before":   {"subject PP PP"},
		"fails_after":     {"subject AA AA", "subject PP UU"},
		"broken":          {"other PP AA", "other P A", "whole PP UU"},
		"different_tests": {"subject -- PP", "subject AA --", "subject PP --"},
		"skipped":         {"subject SS PP", "subject AA SS"},
		"timeout":         {"subject T P", "other PP TT", "whole T P", "whole UU TT"},
		"unfinished":      {"subject A PP", "subject AA P"},
		"runs_differ":     {"subject AB PP", "subject AAB PPP", "subject AA PPA", "other PA AA"},
		"missing_name":    {"subject MM PP"},
		"never_runs":      {"subject MM AA", "subject UU UU"},
		"crash_in_test":   {"subject cc PP"},
		"not_run_before":  {"subject NN PP", "subject UU PP"},
		"subtest_fails":   {"subject EE PP"},
		"order_dependent": {"subject AA PP PP", "subject AA PP AA"},
		irrelevant:        {"other AA AA", "other TT TT", "other PP --", "other PP SS", "whole UU UU"},
	} {
		for _, line := range lines {
			e := evidenceOf(line)
			if got := e.find(e.tests[0]); got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestTheReasonSaysWhatToDoNext(t *testing.T) {
	t.Parallel()
	unchanged := func(line string) evidence {
		return evidence{tests: evidenceOf(line).tests, accepted: []status{assertion}}
	}
	for _, test := range []struct {
		evidence
		verdict schema.ProofVerdict
		reason  string
	}{
		{evidenceOf(), schema.NotProven, "The change adds or edits no test."},
		{evidenceOf("subject PP PP"), schema.NotProven, "subject PP PP passes before the fix too"},
		{evidenceOf("subject AA AA", "subject BB BB"), schema.NotProven, "subject AA AA fails after the fix."},
		{unchanged("subject PP PP"), schema.NotProven, "passes in both worlds, which are the same"},
		{unchanged("subject AA AA"), schema.NotProven, "fails after the fix."},
		{unchanged("subject AA PP"), schema.Inconclusive, "The runs differ although the two worlds are the same"},
		{evidence{differences: []string{"a", "b", "c", "d"}}, schema.Inconclusive, "(a, b, c, d)"},
		{evidence{differences: []string{"a", "b", "c", "d", "e"}}, schema.Inconclusive, "(a, b, c, d and 1 more)"},
	} {
		verdict, reason := test.judge()
		reporttest.Contains(t, string(verdict)+": "+reason, string(test.verdict)+": ", test.reason)
	}
}
