package fuzz_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func merge(t *testing.T, lost []string, parts ...any) (schema.Fuzz, engine.Outcome, error) {
	t.Helper()
	call := &engine.Call{
		Session: &engine.Session{Options: engine.Options{Out: "/out", Flags: []string{"-C", "my shop"}, Run: schema.Run{Trigger: "weekly"}}},
		Block:   &schema.Block{Address: "fuzz.main", Name: "main"},
	}
	var stored []*engine.Results
	for i, part := range parts {
		stored = append(stored, reporttest.Stored(t, "fuzz.main", part))
		stored[i].Dir = fmt.Sprint("parts/", i+1)
	}
	outcome, err := fuzz.Stage().Merge(call, stored, lost)
	return *outcome.Result.(*schema.Fuzz), outcome, err
}

func found(findings ...schema.FuzzFinding) schema.Fuzz { return schema.Fuzz{Findings: findings} }

func TestCleanPartsAddUpToAPass(t *testing.T) {
	t.Parallel()
	a, b := schema.FuzzTarget{Name: "a", Runs: 10, NewCoverage: 1, Seconds: 0.5}, schema.FuzzTarget{Name: "b", Runs: 5, NewCoverage: 2, Seconds: 1}
	whole, outcome, err := merge(t, nil, schema.Fuzz{Targets: []schema.FuzzTarget{b}}, schema.Fuzz{Targets: []schema.FuzzTarget{a}})
	testcheck.Equal(t, whole, schema.Fuzz{
		Passed: true, Complete: true, Findings: []schema.FuzzFinding{}, Targets: []schema.FuzzTarget{a, b}, Runs: 15, NewCoverage: 3, Seconds: 1.5,
	})
	if outcome.Failure != "" || err != nil {
		t.Errorf("it fails with %q, %v", outcome.Failure, err)
	}
}

func TestWhatWasNotMeasuredIsNeverAPass(t *testing.T) {
	t.Parallel()
	unbuilt := schema.Fuzz{Targets: []schema.FuzzTarget{{Name: "a", Problem: "it does not build:\nundefined: x"}}}
	whole, _, err := merge(t, nil, unbuilt)
	if whole.Passed || whole.Complete || fmt.Sprint(err) != "a: it does not build" {
		t.Errorf("got %+v, %v", whole, err)
	}
	whole, _, _ = merge(t, []string{"Part 3 is missing."}, json.RawMessage("[]"), unbuilt)
	reporttest.Contains(t, strings.Join(whole.Incomplete, "\n"), "Part 3 is missing.", "parts/1: the result of fuzz.main is damaged", "undefined: x")
}

func TestOneCauseIsOneFindingWithTheShortestInput(t *testing.T) {
	t.Parallel()
	crash := func(target, id, input string, alsoIn ...string) schema.FuzzFinding {
		return schema.FuzzFinding{ID: id, Target: target, Kind: schema.FindingCrash, Error: "panic", Input: []byte(input), AlsoIn: alsoIn}
	}
	whole, outcome, err := merge(t, []string{"Part 3 is missing."},
		found(crash("d", "same", "yy"), crash("e", "other", "z")), found(crash("a", "same", "long", "c"), crash("b", "same", "xx")))
	var got []string
	for _, finding := range whole.Findings {
		got = append(got, fmt.Sprintf("%s %s %v", finding.Target, outcome.Files[finding.Saved], finding.AlsoIn))
	}
	testcheck.Equal(t, got, []string{"b xx [a c d]", "e z []"})
	// A finding counts for more than a lost part.
	if outcome.Failure != "2 findings: crash in b: panic" || err != nil {
		t.Errorf("it fails with %q, %v", outcome.Failure, err)
	}
}

func TestAReplayCommandCarriesAShortInputAndNamesTheFileOfALongOne(t *testing.T) {
	t.Parallel()
	const command = "cupel replay -C 'my shop' --trigger weekly fuzz.main ../fuzz/a.py "
	for _, test := range []struct{ input, encoded, argument string }{
		{"abc", "", "--base64=YWJj"},
		{"a", "abc", "--base64=YWJj"},
		{strings.Repeat("abc", 32), "", "--base64=YWJj"},
		{strings.Repeat("abc", 32) + "d", "", "/out/fuzz/main/__fuzz_a.py/crash-"},
	} {
		whole, outcome, _ := merge(t, nil, found(schema.FuzzFinding{Target: "../fuzz/a.py", Kind: schema.FindingCrash, Input: []byte(test.input), Encoded: []byte(test.encoded)}))
		reporttest.Contains(t, whole.Findings[0].Replay, command+test.argument)
		reporttest.Contains(t, string(outcome.Files[whole.Findings[0].Saved]), "abc")
		if whole.Passed || outcome.Failure == "" {
			t.Errorf("a finding passes: %+v", whole)
		}
	}
}

func TestAnUnconfirmedInputIsSavedToo(t *testing.T) {
	t.Parallel()
	whole, outcome, _ := merge(t, nil, schema.Fuzz{Targets: []schema.FuzzTarget{{Name: "a", Unconfirmed: &schema.FuzzFinding{Target: "a", Input: []byte("once")}}}})
	testcheck.Equal(t, string(outcome.Files[whole.Targets[0].Unconfirmed.Saved]), "once")
}
