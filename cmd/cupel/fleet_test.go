package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/cupel/cupel/schema"
)

const fleetPolicy = `
variable "floor" {
  default = 10
  locked  = true
}
mutation "code" { include = ["src/fee.js"] }
verdict "assert" "floor" {
  locked    = true
  condition = mutation.code.total_score >= var.floor
  message   = "The total score is under ${var.floor}."
}
report "store" "fleet" { git = %q }
trigger "weekly" {
  schedule = "17 3 * * 6"
  run      = [mutation.code]
}
ci "github" { shared = "acme/policy" }
ci "gitlab" { shared = "acme/policy" }
`

// TestAFleetTakesARelease takes three repositories through a policy's release, an update and a published dashboard.
func TestAFleetTakesARelease(t *testing.T) {
	slow(t)
	t.Parallel()
	platform := newCIRepository(t, filepath.Join(repository, "examples/platform/shared"), nil)
	platform.check(os.WriteFile(filepath.Join(platform.dir, "standard.hcl"), fmt.Appendf(nil, fleetPolicy, platform.dir), 0o644))
	release := func(tag string) {
		platform.mustRun(platform.dir, `for service in github gitlab; do cupel ci $service --shared --policy standard.hcl; cupel ci $service --dashboard; done
			git add --all; git commit --quiet --allow-empty --message release; git tag `+tag)
	}
	release("v1")

	type member struct {
		*ciRepository
		name, service string
		start         ciService
	}
	fleet := []*member{{name: "behind", service: "github"}, {name: "strong", service: "github"}, {name: "weak", service: "gitlab"}}
	for _, m := range fleet {
		m.ciRepository = newCIRepository(t, filepath.Join(repository, "examples/platform/billing"), []string{"CUPEL_REPOSITORY=acme/" + m.name})
		m.platform = platform
		m.mustRun(m.dir, `echo "import \"platform\" { source = \"git::$FROM//standard.hcl?ref=v1\" } # Ours." >policy.hcl; echo "* @acme/$NAME-team" >CODEOWNERS
			if [ "$NAME" = weak ]; then echo 'function untested(a, b) { return a > 1 && b > 2 ? a + b * 3 - 4 : a < b ? a - b + 5 : b * 6 + a / 7; }' >>src/fee.js; fi
			cupel update; cupel ci "$SERVICE"; git add --all; git commit --quiet --message cupel`, "FROM="+platform.dir, "NAME="+m.name, "SERVICE="+m.service)
		m.start = map[string]func(*ciRepository) ciService{"github": simulateGitHub, "gitlab": simulateGitLab}[m.service](m.ciRepository)
	}
	weekly := func(m *member, want schema.VerdictStatus) {
		t.Helper()
		outcome := m.start(ciRun{trigger: "weekly"})
		results, _ := readPlatformRun(t, outcome.results)
		if step, _ := results.Step("report.store.fleet"); results.Verdicts["assert.floor"].Status != want || step.Status != schema.StepPassed {
			t.Fatalf("%s should %s:\n%s", m.name, want, results.Summary)
		}
	}
	behind, strong, weak := fleet[0], fleet[1], fleet[2]
	weekly(behind, schema.Pass)

	// The platform team learns whom a higher floor fails before it releases that.
	platform.commitWith("standard.hcl", "default = 10", "default = 60")
	platform.mustRun(platform.dir, `! cupel try --run standard.hcl "$STRONG" "$WEAK" >"$LOG"; grep ': pass$' "$LOG"; grep ': fail, expected: pass' "$LOG"`,
		"STRONG="+strong.dir, "WEAK="+weak.dir, "LOG="+filepath.Join(t.TempDir(), "log"))
	release("v2")
	for _, m := range []*member{strong, weak} {
		m.mustRun(m.dir, `cupel update | grep 'var.floor: 10 -> 60'; grep '# Ours.' policy.hcl; git grep v2 -- .github .gitlab; git commit --quiet --all --message update`)
	}
	weekly(strong, schema.Pass)
	weekly(weak, schema.Fail)

	var pages map[string]gitLabJob
	platform.decode(".gitlab/cupel-dashboard.yml", &pages)
	job := filepath.Join(t.TempDir(), "job")
	platform.checkOut(job, "")
	platform.mustRun(job, strings.Join(pages["pages"].Script, "\n"))
	index, err := os.ReadFile(filepath.Join(job, "public/index.html"))
	platform.check(err)
	text := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(index), " ")), " ")
	want := `Need a look 1 of 3 .* acme/weak @acme/weak-team failing verdict.assert.floor: The total score is under 60.* v2 .* acme/behind .* v1 .* acme/strong .* v2 `
	if !regexp.MustCompile(want).MatchString(text) {
		t.Errorf("the site says: %s", text)
	}
}

// decodeCalled reads a reusable file of the platform's repository, with its inputs filled in.
func (r *ciRepository) decodeCalled(file, ref string, input *regexp.Regexp, inputs map[string]string, into any) {
	r.t.Helper()
	saved := filepath.Join(r.t.TempDir(), "file")
	r.mustRun(r.platform.dir, `git show "$FILE" >"$TO"`, "FILE="+ref+":"+strings.TrimPrefix(file, "/"), "TO="+saved)
	text, err := os.ReadFile(saved)
	r.check(err)
	var header struct {
		Spec struct {
			Inputs map[string]struct{ Default string }
		}
	}
	var body yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(string(text)))
	for decoder.Decode(&body) == nil {
		r.check(body.Decode(&header))
	}
	var fill func(*yaml.Node)
	fill = func(node *yaml.Node) {
		node.Value = input.ReplaceAllStringFunc(node.Value, func(found string) string {
			name := input.FindStringSubmatch(found)[1]
			if value, given := inputs[name]; given {
				return value
			}
			return header.Spec.Inputs[name].Default
		})
		for _, child := range node.Content {
			fill(child)
		}
	}
	fill(&body)
	r.check(body.Decode(into))
}

var (
	gitHubInput = regexp.MustCompile(`\$\{\{ inputs\.([\w-]+) \}\}`)
	gitLabInput = regexp.MustCompile(`\$\[\[ inputs\.(\w+) \]\]`)
)
