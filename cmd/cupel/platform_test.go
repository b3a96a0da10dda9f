package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/reports/forgetest"
	"github.com/cupel/cupel/schema"
)

// TestPlatformHistory takes the repositories of examples/platform through five weeks.
func TestPlatformHistory(t *testing.T) {
	slow(t)
	t.Parallel()
	for _, history := range []struct {
		name, service, tests string
		forge                func(testing.TB) *forgetest.Server
		simulate             func(*ciRepository) ciService
		// Each case is a line of the tests that alone guards a boundary in a function.
		firstCase, firstFunction, secondCase, secondFunction string
	}{
		{"shipping", "github", "shipping_test.go", forgetest.GitHub, simulateGitHub, "{1000, true, 4},", "Days", "1500: 500,", "Price"},
		{
			"billing", "gitlab", "test/billing.test.js", forgetest.GitLab, simulateGitLab,
			"assert.equal(isLate(7), true);", "isLate", "assert.equal(getsDiscount(10), true);", "getsDiscount",
		},
	} {
		t.Run(history.name, func(t *testing.T) {
			t.Parallel()
			forge := history.forge(t)
			repository := newPlatformRepository(t, history.name, forge.Env())
			repository.mustRun(repository.dir, "cupel ci "+history.service+" --check")
			service := history.simulate(repository)
			weekly := func(lostPart int) string {
				t.Helper()
				outcome := service(ciRun{trigger: "weekly", lostPart: lostPart})
				if outcome.parts != 2 || lostPart == 0 && outcome.err != nil {
					t.Fatalf("want two parts and no error, got %+v", outcome)
				}
				return outcome.results
			}
			expect := func(out string, status schema.VerdictStatus, complete bool) {
				t.Helper()
				results, mutation := readPlatformRun(t, out)
				if got := results.Verdicts["drop.score"]; got.Status != status || mutation.Complete != complete {
					t.Fatalf("the verdict is %+v, and complete is %v:\n%s", got, mutation.Complete, results.Summary)
				}
			}
			issue := func(open bool, mentions ...string) {
				t.Helper()
				issues := forge.Issues()
				if len(issues) != 1 || issues[0].Open != open || issues[0].Title != "Mutation score dropped" ||
					slices.ContainsFunc(mentions, func(text string) bool { return !strings.Contains(issues[0].Body, text) }) {
					t.Fatalf("want one issue, open %v, that mentions %q; got %+v", open, mentions, issues)
				}
			}

			first := weekly(0)
			expect(first, schema.Pass, true)
			repository.expectWholeRun(first)
			if forge.Writes() != 0 {
				t.Fatalf("a first run wrote %+v", forge.Issues())
			}

			repository.commitWithout(history.tests, history.firstCase)
			expect(weekly(0), schema.Warn, true)
			issue(true, history.firstFunction)

			repository.commitWithout(history.tests, history.secondCase)
			writes := forge.Writes()
			expect(weekly(2), schema.Skipped, false)
			if forge.Writes() != writes {
				t.Fatalf("a run that lost a part wrote %+v", forge.Issues())
			}

			expect(weekly(0), schema.Warn, true)
			issue(true, history.firstFunction, history.secondFunction)

			repository.mustRun(repository.dir, "git revert --no-edit HEAD HEAD~")
			expect(weekly(0), schema.Pass, true)
			issue(false)
		})
	}
}

// TestTheStandardGate takes a pull request through the files that `cupel init` leads to.
func TestTheStandardGate(t *testing.T) {
	slow(t)
	t.Parallel()
	for service, simulate := range map[string]func(*ciRepository) ciService{"github": simulateGitHub, "gitlab": simulateGitLab} {
		t.Run(service, func(t *testing.T) {
			t.Parallel()
			forge := map[string]func(testing.TB) *forgetest.Server{"github": forgetest.GitHub, "gitlab": forgetest.GitLab}[service](t)
			r := newCIRepository(t, filepath.Join(repository, "examples/platform/billing"), forge.Env())
			r.mustRun(r.dir, `rm policy.hcl; cupel init --ci "$SERVICE"; echo "ci \"$SERVICE\" { parts = 2 }" >>policy.hcl
				cupel ci "$SERVICE"; git add --all; git commit --quiet --message cupel`, "SERVICE="+service)
			start := simulate(r)
			expectCached := func(run ciRun, want bool) {
				t.Helper()
				if results, mutation := readPlatformRun(t, start(run).results); mutation.Detected == 0 || (mutation.Cached > 0) != want {
					t.Fatalf("%+v took %d results from the cache:\n%s", run, mutation.Cached, results.Summary)
				}
			}
			expectVerdict := func(run ciRun, want schema.VerdictStatus) {
				t.Helper()
				outcome := start(run)
				results, _ := readPlatformRun(t, outcome.results)
				if results.Verdicts["change.review"].Status != want || outcome.parts != 1 || (outcome.err != nil) != (want == schema.Fail) {
					t.Fatalf("%+v gave %+v, want %s in one part:\n%s", run, outcome, want, results.Summary)
				}
			}

			// The same files are tested three times, and results go only from main to a pull request.
			r.mustRun(r.dir, "git switch --quiet --create first")
			r.commitWith("policy.hcl", "Saturdays", "Weekends")
			r.mustRun(r.dir, "git branch second")
			expectCached(ciRun{trigger: "trial", branch: "first"}, false)
			r.mustRun(r.dir, "git switch --quiet main; git merge --quiet first")
			expectCached(ciRun{trigger: "weekly"}, false)
			r.mustRun(r.dir, "git reset --quiet --hard HEAD~")
			expectCached(ciRun{trigger: "trial", branch: "second"}, true)

			r.mustRun(r.dir, "git switch --quiet --create weaker")
			r.commitWithout("test/billing.test.js", "assert.equal(isLate(7), true);")
			expectVerdict(ciRun{trigger: "review", branch: "weaker"}, schema.Warn)
			r.commitWithout("policy.hcl", `severity = "warning" # Remove this line to make the gate required.`)
			expectVerdict(ciRun{trigger: "review", branch: "weaker", queued: true}, schema.Fail)
		})
	}
}

func TestPlatformOnKubernetes(t *testing.T) {
	slow(t)
	t.Parallel()
	repository := newPlatformRepository(t, "shipping", forgetest.GitHub(t).Env())
	repository.mustRun(repository.dir, "cupel ci kubernetes --check")
	out := simulateKubernetes(repository)
	if results, _ := readPlatformRun(t, out); results.Run.CI != "kubernetes" || results.Run.Event != schema.EventSchedule || results.Verdicts["drop.score"].Status != schema.Pass {
		t.Errorf("got %+v, %+v", results.Run, results.Verdicts)
	}
	repository.expectWholeRun(out)
}

// newPlatformRepository makes one example a repository that imports the shared policy from git.
func newPlatformRepository(t *testing.T, name string, env []string) *ciRepository {
	shared := newCIRepository(t, filepath.Join(repository, "examples/platform/shared"), nil)
	shared.mustRun(shared.dir, "git tag v1")
	r := newCIRepository(t, filepath.Join(repository, "examples/platform", name), env)
	pinned := fmt.Sprintf("%q\n  sha256 = %q", "git::"+shared.dir+"//standard.hcl?ref=v1", schema.Checksum([]byte(shared.read("standard.hcl"))))
	r.commitWith("policy.hcl", `"../shared/standard.hcl"`, pinned)
	return r
}

func readPlatformRun(t *testing.T, out string) (results *engine.Results, mutation schema.Mutation) {
	t.Helper()
	results, err := engine.ReadResults(afero.NewOsFs(), out)
	if err == nil {
		err = json.Unmarshal(results.Stages["mutation"]["code"], &mutation)
	}
	if err != nil {
		summary, _ := os.ReadFile(filepath.Join(out, engine.SummaryFile))
		t.Fatalf("%v\n%s", err, summary)
	}
	return results, mutation
}

// expectWholeRun checks that merged parts gave what one run gives.
func (r *ciRepository) expectWholeRun(merged string) {
	r.t.Helper()
	whole := r.t.TempDir()
	r.mustRun(r.dir, `cupel run --no-cache --out "$OUT"`, "OUT="+whole)
	describe := func(out string) []any {
		results, mutation := readPlatformRun(r.t, out)
		described := []any{mutation.Score, mutation.LogicScore, mutation.TotalScore, mutation.Functions}
		for _, mutant := range results.Mutants.List {
			described = append(described, mutant.ID, mutant.Status)
		}
		return described
	}
	if diff := cmp.Diff(describe(whole), describe(merged)); diff != "" {
		r.t.Errorf("the parts differ from the whole run:\n%s", diff)
	}
}
