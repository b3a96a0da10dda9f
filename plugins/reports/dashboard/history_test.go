package dashboard_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/dashboard"
	"github.com/cupel/cupel/schema"
)

func onABranch(result *schema.Result) { result.Run.Branch, result.Verdicts = "topic", nil }

// fuzzed gives a run whose fuzz blocks, by name, found these ids.
func fuzzed(blocks map[string]string) map[string]reporttest.Stage {
	stages := scored(80)
	for name, ids := range blocks {
		var result schema.Fuzz
		for id := range strings.FieldsSeq(ids) {
			result.Findings = append(result.Findings, schema.FuzzFinding{ID: id, Error: id})
		}
		stages["fuzz."+name] = reporttest.Stage{Outcome: engine.Outcome{Result: result, Failure: ids}}
	}
	return stages
}

func TestOnlyTheDefaultBranchOpensAndClosesFindings(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	for _, step := range []struct {
		found    map[string]string
		onBranch bool
		open     int
	}{
		{map[string]string{"a": "one"}, true, 0},
		{map[string]string{"a": "one two", "b": "one"}, false, 3},
		{map[string]string{"a": "one"}, true, 3},
		{map[string]string{"a": ""}, true, 3},
		{map[string]string{"b": ""}, false, 2},
		{map[string]string{"a": ""}, false, 0},
		{nil, false, 0},
		{map[string]string{"a": "two"}, false, 1},
	} {
		a.add("acme/shop", "v1", fuzzed(step.found), func(result *schema.Result) {
			if step.onBranch {
				onABranch(result)
			}
		})
		reporttest.Contains(t, words(a.draw(), "index"), fmt.Sprintf("Open findings %d ", step.open))
	}
	reporttest.Contains(t, words(a.draw(), "acme-shop"), "Findings", "fuzz.b in : one", "fuzz.a open in : two", "2026-01-17 2026-02-28 main", "fuzz.a in : one", "2026-01-10 2026-01-24 topic")
}

func TestADropLastsFromItsFallToTheRunThatEndsIt(t *testing.T) {
	t.Parallel()
	a, partial := newArchive(t), reporttest.Scored(99, 99)
	partial.Mutation().Complete = false
	for _, stages := range []map[string]reporttest.Stage{scored(80), scored(70), reporttest.Code(partial), scored(60), scored(80), scored(50)} {
		stages["mutation.other"] = reporttest.Scored(90, 90)
		a.add("acme/shop", "v1", stages)
	}
	site := a.draw()
	reporttest.Contains(t, words(site, "acme-shop"), "Drops", "80.0% → 50.0% 85.0% → 55.0% none → none 2026-02-14 open", "80.0% → 60.0% 85.0% → 65.0% none → none 2026-01-17 2026-02-07", "Runs 6 ")
	reporttest.Contains(t, words(site, "index"), "Open drops 1", "mutation.code 50.0%", "mutation.other 90.0%")
	marked := drawn(site, dropped)
	reporttest.Contains(t, marked[0], "2026-01-17: Score 70.0%", "2026-01-31: Score 60.0%", "2026-02-14: Score 50.0%")
	testcheck.Equal(t, marked[2], "")
	reporttest.Lacks(t, words(site, "acme-shop"), "Score 99.0%")
}

func TestRepositoriesThatNeedALookComeFirstAndTotalsAddUp(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	add := func(repository, version string, score float64, findings string, proofs ...schema.ProofVerdict) {
		stages := fuzzed(map[string]string{"a": findings})
		stages["mutation.code"], stages["mutation.other"] = reporttest.Scored(score, score), reporttest.Scored(1, 1)
		stages["mutation.code"].Mutation().Detected, stages["mutation.other"].Mutation().Survived = 1000, 2
		for i, verdict := range proofs {
			stages[fmt.Sprint("prove.p", i)] = reporttest.Stage{Outcome: engine.Outcome{Result: schema.Proof{Verdict: verdict}}}
		}
		a.add(repository, version, stages)
	}
	add("quiet-b", "v1", 80, "", schema.Proven, schema.Proven, schema.NotProven)
	add("quiet-a", "v2", 80, "", schema.Proven)
	add("some", "v1", 80, "one")
	add("too-many", "v1", 80, "one two")
	for _, score := range []float64{80, 70} {
		add("was-better", "v1", score, "")
		add("was-best", "v1", score, "")
	}
	reporttest.Contains(t, words(a.draw(), "index"), "From 8 runs,", "Mutants caught 6,000 Survivors 12 Exits 0 Open drops 2 Open findings 3 Proven 3 of 4",
		"go.hcl v2 1 project quiet-a git", "go.hcl v1 5 projects was-best , was-better , too-many , some , quiet-b")
}

func TestThePolicyInUseIsThatOfTheDefaultBranchsLatestRun(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.add("acme/shop", "v1", scored(80), onABranch)
	a.add("acme/shop", "v2", scored(80), onABranch)
	reporttest.Contains(t, words(a.draw(), "index"), "never complete", "platform v2")
	a.add("acme/shop", "v3", scored(80), func(result *schema.Result) {
		result.Policy.Imports = append(result.Policy.Imports,
			schema.Import{Name: "local", Source: "../base.hcl", SHA256: "0123456789abcdef"}, schema.Import{Name: "other", Source: "other.hcl", Version: "v3"})
	})
	a.add("acme/shop", "v4", scored(80), onABranch)
	reporttest.Contains(t, words(a.draw(), "index"), "platform v3 local 01234567 ", "../base.hcl 01234567 1 project acme/shop", "go.hcl v3 1 project acme/shop other.hcl v3 1 project acme/shop")
}

func TestEachResultThatCannotBeReadIsNamed(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	for name, rest := range map[string]string{
		"fuzz": `"fuzz": {"a": []}`, "mutation": `"mutation": {"a": []}`, "prove": `"prove": {"a": []}`,
		"state": `"verdicts": {"drop.a": {"status": "warn", "state": []}}`,
		// Only a drop's state has a known form.
		"sound": `"verdicts": {"exec.a": {"status": "warn", "state": []}, "drop.b": {"status": "pass"}}`,
	} {
		a.write("all/"+name+"/result.json", `{"format": 1, `+rest+"}")
	}
	a.write("all/sound/mutation.json", "{")
	site, err := dashboard.Draw(a, []string{"gone", "all/"})
	if err != nil || len(site.Problems) != 5 {
		t.Fatalf("the problems are %q; %v", site.Problems, err)
	}
	reporttest.Contains(t, strings.Join(site.Problems, "\n"), "gone", "fuzz.a is damaged", "mutation.a is damaged", "prove.a is damaged", "drop verdict is damaged")
	// A result without a repository goes by its folder.
	reporttest.Contains(t, words(site, "index"), "From 1 run,", " all ")
}

func TestAPageListsTheLatestHundredRunsAndKeepsItsName(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	for year := 1900; year <= 2000; year++ {
		a.write(fmt.Sprintf("all/%d/result.json", year), fmt.Sprintf(`{"format": 1, "run": {"repository": "_Acme/Shop", "started": "%d-01-01T00:00:00Z"}}`, year))
	}
	site := a.draw()
	testcheck.Equal(t, slices.Sorted(maps.Keys(site.Files)), []string{"acme-shop-d7bfa5e5.html", "index.html"})
	reporttest.Contains(t, words(site, "acme-shop"), "the latest 100 of 101", "2000-01-01", "1901-01-01")
	reporttest.Lacks(t, words(site, "acme-shop"), "1900-01-01")
}

func TestEachVerdictHasItsOwnDrop(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	for range 2 {
		a.add("acme/shop", "v1", scored(80), func(result *schema.Result) {
			for _, name := range []string{"a", "b"} {
				result.Verdicts["drop."+name] = schema.Verdict{Status: schema.Warn, State: []byte(`{"of": "mutation.` + name + `", "before": {}, "last": {}}`)}
			}
		})
	}
	site := a.draw()
	reporttest.Contains(t, words(site, "index"), "Open drops 2")
	testcheck.Equal(t, strings.Count(words(site, "acme-shop"), "none → none none → none 2026-01-10 open"), 2)
}

func TestTheNewestPolicyComesFirst(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.add("acme/shop", "v9", scored(80))
	a.add("acme/bank", "v10", scored(80))
	reporttest.Contains(t, words(a.draw(), "index"), "v10 1 project acme/bank git::")
}
