package dashboard_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/testkit/browser"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/store"
	"github.com/cupel/cupel/schema"
)

// A story is one run, which starts as a complete and quiet one of the default branch.
type story struct {
	schema.Result
	schema.Mutation
	block string
}

// ran stores a run of so many days ago, as the store report does.
func (a *archive) ran(repository string, daysAgo int, changes ...func(*story)) {
	s := story{block: "code", Mutation: schema.Mutation{Complete: true, Score: new(90.0), LogicScore: new(95.0), TotalScore: new(85.0), Detected: 90, Survived: 10}}
	s.Result = schema.Result{Format: 1, Run: reporttest.Weekly("github", a.week), Verdicts: map[string]schema.Verdict{"assert.floor": {Status: schema.Pass}}}
	s.Run.Repository, s.Run.Started = repository, s.Run.Started.AddDate(0, 0, -daysAgo)
	s.Run.Commit, s.Run.URL = fmt.Sprintf("c%07d", daysAgo), fmt.Sprintf("https://git.test/%s/actions/runs/%d", repository, daysAgo)
	s.Steps = []schema.Step{{Status: schema.StepPassed}, {Address: "verdict.assert.floor", Status: schema.StepPassed}}
	for _, change := range changes {
		change(&s)
	}
	s.Steps[0].Address = "mutation." + s.block
	s.Policy.Digest, s.Policy.Blocks = s.block, []string{"mutation." + s.block, "verdict.assert.floor", "verdict.drop.score"}
	testcheck.Must(a.t, s.SetStage("mutation", s.block, s.Mutation))
	entry, err := store.NewEntry(s.Result)
	testcheck.Must(a.t, err)
	a.write("all/"+entry.Path, string(entry.Content))
}

func failsItsFloor(s *story) {
	s.Score, s.Verdicts["assert.floor"] = new(50.0), schema.Verdict{Status: schema.Fail, Message: "It is under 80."}
}

func timesOut(s *story) {
	s.Complete, s.Incomplete = false, []string{"it reached its time limit of 5h"}
}

func breaks(s *story) {
	s.Complete, s.Score, s.Steps[0].Status, s.Steps[0].Reason = false, nil, schema.StepErrored, "no pytest"
}

func hasADrop(s *story) {
	run := func(score float64, commit string, survivors int) *schema.Measurement {
		return &schema.Measurement{Score: &score, Commit: commit, LogicSurvivors: map[string]map[string]int{"pay.go": {"Refund": survivors, "Charge": 1}}}
	}
	state, _ := json.Marshal(schema.DropState{Of: "mutation.code", Before: run(90, "0123456789", 1), Last: run(70, s.Run.Commit, 4)})
	s.Score, s.Verdicts["drop.score"] = new(70.0), schema.Verdict{Status: schema.Warn, State: state}
}

func TestEachTroubleIsFlaggedAndTheGravestComesFirst(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.ran("a-calm", 1)
	a.ran("b-mended", 8, failsItsFloor)
	a.ran("b-mended", 1)
	a.ran("b-mended", 0, failsItsFloor, func(s *story) { s.Run.PullRequest = 4 })
	a.ran("c-warned", 1, func(s *story) { s.Verdicts["assert.floor"] = schema.Verdict{Status: schema.Warn, Message: "Low."} })
	a.ran("d-stale", 365)
	a.ran("e-dropped", 1, hasADrop)
	a.ran("f-slow", 26*7)
	for week := range 25 {
		a.ran("f-slow", 7*week, timesOut)
	}
	a.ran("g-never", 1, func(s *story) { s.Run.Branch = "topic" })
	a.ran("h-floor", 8, failsItsFloor)
	// A push that passes on its own lines mends nothing.
	a.ran("h-floor", 1, func(s *story) { s.Complete, s.Since = false, "HEAD~" })
	a.ran("i-broken", 8)
	a.ran("i-broken", 1, breaks)
	site := a.draw()
	reporttest.Contains(t, words(site, "index"), "Need a look 7 of 9",
		"i-broken could not finish mutation.code: no pytest. Its scores are of 2025-12-26.",
		"h-floor failing verdict.assert.floor: It is under 80.",
		"g-never never complete mutation.code has no complete run",
		"f-slow incomplete mutation.code: it reached its time limit of 5h. It has ended so in 25 runs, since 2025-07-19. Its scores are of 2025-07-05. 90.0%",
		"e-dropped score dropped mutation.code: score 90.0% → 70.0%", "d-stale stale It last ran 365 days ago.",
		"c-warned warning verdict.assert.floor: Low.", "a-calm 90.0% 95.0% 85.0%", "b-mended 90.0%")
	reporttest.Contains(t, words(site, "h-floor"), "Needs a look failing verdict.assert.floor: It is under 80. Run of 2025-12-26")
	reporttest.Contains(t, words(site, "e-dropped"), "01234567...c0000001", "Refund in pay.go : logic survivors 1 → 4")
	reporttest.Lacks(t, words(site, "e-dropped"), "Charge")
	reporttest.Contains(t, page(site, "e-dropped"), "e-dropped/actions/runs/1", "e-dropped/compare/0123456789...c0000001", "e-dropped/blob/c0000001/pay.go", "e-dropped/commit/c0000001")
}

func TestARenamedBlockLeavesTheTotalsAndEndsItsDrop(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.ran("shop", 15, hasADrop)
	a.ran("shop", 8, func(s *story) { s.block = "core" })
	// The same, in results that list no blocks.
	for day, name := range []string{"code", "core"} {
		a.write("all/"+name+"/result.json", fmt.Sprintf(`{"format": 1, "run": {"repository": "old", "started": "2026-01-0%dT00:00:00Z"}, "policy": {"digest": %[2]q},
			"steps": [{"address": "mutation.%[2]s", "status": "passed"}], "mutation": {%[2]q: {"complete": true, "score": 50, "detected": 1}}}`, day+1, name))
	}
	site := a.draw()
	reporttest.Contains(t, words(site, "index"), "Need a look 0 of 2 Mutants caught 91 Survivors 10", "Open drops 0")
	reporttest.Contains(t, words(site, "shop"), "mutation.core", "Drops", "left the policy", "mutation.code no longer in the policy")
}

func TestEachProjectHasItsOwnSurvivorsAndExits(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.ran("mono", 2, func(s *story) { s.Run.Project, s.Run.Teams = "web", []string{"front"} })
	for days := range 3 {
		a.ran("mono", days, func(s *story) {
			s.Run.Project, s.Survived = "api", 30
			for i := range 12 {
				s.Functions = append(s.Functions, schema.Function{File: "a.go", Line: 3, Name: fmt.Sprint("F", days), LogicSurvivors: 1, TextSurvivors: min(1, i)})
			}
			s.Exits = []schema.Exit{{Kind: schema.ExitGenerated, File: "made.go", Reason: "it says so"}}
			s.ExitCounts = map[schema.ExitKind]int{schema.ExitGenerated: 3}
		})
	}
	site := a.draw()
	testcheck.Equal(t, []int{site.Repositories, site.Projects}, []int{1, 2})
	reporttest.Contains(t, words(site, "index"), "Survivors 40 Exits 3", "mono//api 90.0% 95.0% 85.0% 30 3", "mono//web front", "Teams", "front 0 of 1 90 10 0", "no team 0 of 1")
	reporttest.Contains(t, words(site, "mono-api"), "Where the 30 survivors are", "F0 a.go:3 2 1 0 1", "And 10 in other functions", "3 generated", "made.go it says so", "And 2 more")
	reporttest.Contains(t, page(site, "mono-api"), "blob/c0000000/api/a.go#L3")
}

func TestOnlyTheSitesOwnOldPagesAreOutdated(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	a.ran("gone", 1)
	a.ran("kept", 1)
	for name, content := range a.draw().Files {
		a.write("site/"+name, string(content))
	}
	a.write("site/notes-01234567.html", "<title>Ours</title>")
	gone, _ := afero.Glob(a, "all/gone-*")
	testcheck.Must(t, a.RemoveAll(gone[0]))
	if outdated := a.draw().Outdated(a, "site"); len(outdated) != 1 || !strings.HasPrefix(outdated[0], "gone-") {
		t.Errorf("got %q", outdated)
	}
}

func TestTheSiteWorksInABrowser(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	team := func(name string) func(*story) {
		return func(s *story) {
			s.Run.Teams, s.Policy.Imports = []string{name}, []schema.Import{{Name: "platform", Source: "git::https://git.test/platform/test-policy.git//standard.hcl", Version: "v3"}}
		}
	}
	a.ran("acme/calm", 1, team("@acme/web & app"))
	a.ran("acme/floor", 1, team("@acme/core"), failsItsFloor)
	a.ran("acme/broken", 1, team("@acme/core"), breaks, func(s *story) { s.Steps[0].Reason = strings.Repeat("x", 90) + reporttest.Hostile })
	for days := range 365 {
		changes := []func(*story){team("@acme/web & app"), func(s *story) {
			s.Score, s.Detected = new(90-float64(days%40)/10), 2000-3*days
			s.Functions = []schema.Function{{File: "internal/payments/providers/refunds.go", Name: "Gateway.Refund", Line: 80, LogicSurvivors: 4}}
			s.Exits, s.ExitCounts = []schema.Exit{{Kind: schema.ExitGenerated, File: "api.pb.go", Reason: "it says so"}}, map[schema.ExitKind]int{schema.ExitGenerated: 1}
		}}
		if days < 30 {
			changes = append(changes, hasADrop)
		}
		a.ran("acme/daily", days, changes...)
	}
	browser.Run(t, a.draw().Files, "testdata/use-site.cjs")
}
