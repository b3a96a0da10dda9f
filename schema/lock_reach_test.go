package schema_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const lockedFloor = `
world "w" {}
mutator "m" { match = "a" }
mutation "code" { world = world.w }
mutation "other" {}
locals { score = mutation.code.score }
verdict "assert" "floor" {
  locked    = true
  condition = local.score >= 80
}
`

func TestWhatARepositoryMayAddUnderALockedVerdict(t *testing.T) {
	t.Parallel()
	trigger := func(name, event, run, more string) string {
		return "trigger \"" + name + "\" {\n event = \"" + event + "\"\n run = [mutation." + run + "]\n" + more + "\n}\n"
	}
	const goesWithout, depends = "a run could go without it", "verdict.assert.floor depends on it"
	nightly := trigger("nightly", "schedule", "other", `schedule = "1 1 * * *"`)
	weekly := trigger("weekly", "schedule", "code", `schedule = "1 1 * * 6"`)
	for name, test := range map[string]struct{ shared, own, fault string }{
		"the stage, through a local": {"", `mutation "code" { exclude = ["a"] }`, depends},
		"its world":                  {"", `world "w" { source = "git" }`, depends},
		"a mutator that it takes":    {"", `mutator "m" { match = "b" }`, depends},
		"another stage":              {"", `mutation "other" { exclude = ["a"] }`, ""},
		"a stage that stays open": {
			"mutation \"open\" { locked = false }\nverdict \"drop\" \"d\" {\n locked = true\n of = mutation.open\n}", `mutation "open" { exclude = ["a"] }`, "",
		},
		"a named mutator of its own": {
			"mutation \"named\" {\n locked = true\n mutators = [builtin.plus]\n}",
			"mutator \"pad\" { match = \"b\" }\nmutation \"named\" { mutators = [builtin.plus, mutator.pad] }", "no mutator of a repository's own",
		},
		"a named mutator of the policy": {
			"mutation \"named\" {\n locked = true\n mutators = [builtin.plus]\n}", `mutation "named" { mutators = [builtin.plus, mutator.m] }`, "",
		},
		"a trigger that runs it":       {"", trigger("pr", "pull_request", "code", ""), ""},
		"a trigger that does not":      {"", trigger("pr", "pull_request", "other", ""), goesWithout},
		"one that is not required":     {"", trigger("pr", "pull_request", "code", "required = false"), goesWithout},
		"one with a filter":            {"", trigger("pr", "pull_request", "code", `paths = ["never"]`), goesWithout},
		"one for another event":        {"", trigger("pr", "pull_request", "other", "") + weekly, goesWithout},
		"a schedule beside it":         {"", trigger("pr", "pull_request", "code", "") + nightly, ""},
		"a schedule alone":             {"", nightly, goesWithout},
		"beside the policy's schedule": {weekly, trigger("pr", "pull_request", "other", ""), ""},
		"one named manual":             {weekly, trigger("manual", "push", "other", ""), goesWithout},
		"the policy's trigger":         {weekly, `trigger "weekly" { run = [mutation.other] }`, depends},
		"its time":                     {weekly, `trigger "weekly" { schedule = "2 2 * * 6" }`, ""},
	} {
		_, diagnostics := load("import \"p\" { source = \"p.hcl\" }\n" + test.own + "\n-- p.hcl --" + lockedFloor + test.shared + "\n")
		if got := describeFaults(diagnostics); !strings.Contains(got, test.fault) || test.fault == "" && got != "" {
			t.Errorf("%s: want %q, got %q", name, test.fault, got)
		}
	}
}

func TestOpeningsNameWhatARepositoryCanStillChange(t *testing.T) {
	t.Parallel()
	policy := mustLoad(t, `
variable "free" { default = 1 }
variable "bounded" {
  default = 1
  min     = 1
}
world "w" { locked = false }
mutation "code" {
  locked     = true
  unlocked   = ["exclude"]
  world      = world.w
  time_limit = env("LIMIT")
}
verdict "assert" "floor" {
  locked    = true
  when      = !contains(run.labels, "skip")
  condition = mutation.code.score > var.free + var.bounded
}`)
	if diff := cmp.Diff([]string{
		"mutation.code depends on world.w, which is not locked.",
		"mutation.code leaves exclude to the repository.",
		"mutation.code reads env(), which a repository can set.",
		"verdict.assert.floor reads var.free, which has no min, max, validation or lock.",
		"verdict.assert.floor.when reads run.labels, which a repository can set.",
	}, policy.Openings()); diff != "" {
		t.Error(diff)
	}
}
