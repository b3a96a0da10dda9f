package schema_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/schema"
)

func TestExpressions(t *testing.T) {
	t.Parallel()
	run := func(options *schema.Options) {
		options.Run = schema.Run{PullRequest: 7, Branch: "fix", Started: time.Date(2027, 1, 2, 4, 4, 5, 0, time.FixedZone("", 3600))}
	}
	for expression, want := range map[string]string{
		`[startswith("ab", "a"), startswith("ab", "b"), endswith("ab", "b"), strcontains("abc", "b")]`: "[true, false, true, true]",
		`[basename("a/b/c.go"), dirname("a/b/c.go")]`:                                                  `["c.go", "a/b"]`,
		`[sum([1, 2, 4]), alltrue([true, false]), anytrue([false, true]), alltrue([]), anytrue([])]`:   "[7, false, true, true, false]",
		`[length("größe"), length({ a = 1, b = 2 }), length([1])]`:                                     "[5, 2, 1]",
		`[format("%3d%%", 5), formatlist("%s!", ["a"])]`:                                               `["  5%", ["a!"]]`,
		`[env("LIMIT"), env("LIMIT", "1m"), env("UNSET"), env("UNSET", "1m")]`:                         `["7m", "7m", "", "1m"]`,
		`[run.trigger, run.pull_request, run.branch, run.labels, run.started]`:                         `["manual", 7, "fix", [], "2027-01-02T03:04:05Z"]`,
	} {
		policy, diagnostics := load("variable \"v\" {\n default = "+expression+"\n}\n", run)
		if diagnostics.HasErrors() {
			t.Fatal(diagnostics)
		}
		if got := schema.Literal(policy.Variables[0].Value); got != want {
			t.Errorf("%s is %s", expression, got)
		}
	}
}

func TestAWrongExpressionSaysWhatToWrite(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		`sum([1, null])`:           "the list holds a null",
		`env()`:                    "Not enough function arguments",
		`env("A", "b", "c")`:       "at most one default",
		`[for x in null : x]`:      "Iteration over null value",
		`[for x in 3 : x]`:         "Iteration over non-iterable value",
		`run.brnch`:                `Did you mean "branch"?`,
		`run.brxxxh`:               "Choose from: base_ref, branch,",
		`run.ur`:                   `Did you mean "url"?`,
		`run.x`:                    "Choose from: ",
		`run.branch.name`:          "Unsupported attribute",
		`run.labels[5]`:            "Invalid index",
		`qqqqqqqq(1)`:              "and others.",
		`local.private`:            `local.private is not declared. Choose from: local.x.`,
		`mutation.code.scor`:       `Did you mean "score"?`,
		`mutation.code.sharding.a`: "Choose from: max_parts.",
	} {
		expectFault(t, want, "import \"a\" { source = \"a\" }\nmutation \"code\" {}\n"+local(expression)+"-- a --\nlocals { private = 1 }\n")
	}
}

func TestAnErrorNeverShowsAValueOfTheEnvironment(t *testing.T) {
	t.Parallel()
	_, diagnostics := load(local(`env("LIMIT")` + "\n y = [local.x + 1, local.x + 2]"))
	for _, diagnostic := range diagnostics {
		if diagnostic.EvalContext != nil || strings.Contains(diagnostic.Error(), "7m") {
			t.Errorf("%#v", diagnostic)
		}
	}
	if len(diagnostics) != 2 {
		t.Error(diagnostics)
	}
}

func TestABlockDecodesWithItsDefaultsAndSections(t *testing.T) {
	t.Parallel()
	policy := mustLoad(t, `
mutation "bare" {}
mutation "full" {
  time_limit = "90s"
  sharding {}
  accept "a1" { reason = "one" }
  accept "b2" { reason = "two" }
}
limit "l" { memory = "2KiB" }`)
	type settings struct {
		TimeLimit schema.Duration `json:"time_limit"`
		Memory    schema.Size
		Sharding  map[string]int
		Accept    map[string]map[string]string
	}
	for address, want := range map[string]settings{
		"mutation.bare": {Accept: map[string]map[string]string{}},
		"mutation.full": {schema.Duration{Duration: 90 * time.Second}, 0, map[string]int{"max_parts": 8}, map[string]map[string]string{"a1": {"reason": "one"}, "b2": {"reason": "two"}}},
		"limit.l":       {Memory: 2048},
	} {
		var got settings
		if err := policy.Block(address).Decode(&got); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%s: %v %s", address, err, cmp.Diff(want, got))
		}
	}
	if err := policy.Block("limit.l").Decode(new(struct{ Memory bool })); err == nil || !strings.HasPrefix(err.Error(), "limit.l: ") {
		t.Error(err)
	}
	if tags := policy.Block("limit.l").Values["tags"]; !tags.Type().IsSetType() {
		t.Errorf("the default is a %s", tags.Type().FriendlyName())
	}
}

func TestUnitsTakeOnlyWhatMakesSense(t *testing.T) {
	t.Parallel()
	for field, values := range map[string]map[string]string{
		`mutation "m" { time_limit = "%s" }`:                {"1ns": "", "0s": "above zero", "-1s": "above zero"},
		`limit "l" { memory = "%s" }`:                       {"1": "", "0GiB": "above zero", "lots": "above zero"},
		"mutation \"m\" {\n sharding { max_parts = %s }\n}": {"1": "", "2147483647": "", "0": "from 1", "1.5": "1.5 is not a whole", "2147483648": "from 1"},
		`mutation "m" { include = %s }`:                     {`["a/**"]`: "", `["a", "b["]`: `"b[" is not a path pattern`},
	} {
		for value, want := range values {
			expectFault(t, want, strings.Replace(field, "%s", value, 1))
		}
	}
}
