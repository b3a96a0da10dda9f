package pipeline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/cupel/cupel/schema"
)

// A job is the plan, the parts and the report of one trigger.
type job struct {
	schema.Trigger
	// ID names its files and jobs.
	ID string
	// Flags go on every cupel command.
	Flags string
	// Whole says that it mutates all of the code, not only a change.
	Mutates, Whole bool
	// Parts is for services that fix the number before the plan runs.
	Parts int
	// ReadsLabels says that a change of a pull request's title or labels matters.
	ReadsLabels bool

	// Permissions are GitHub's, beside reading.
	Permissions []string
	// Tokens and Secrets name the variables that the reports read.
	Tokens, Secrets []string
	// Hidden are those of every trigger's reports, which no test is to see.
	Hidden []string
	// SARIF has the files for GitHub's code scanning, by the names of their blocks.
	SARIF map[string]string
	// Reports has the paths of the files that GitLab shows, by its name for them.
	Reports map[string][]string
	// Call is set if a shared policy's reusable file does the work.
	Call *call
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	return strings.Trim(notInID.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func (v view) newJob(trigger schema.Trigger) job {
	j := job{
		Trigger: trigger, ID: slug(path.Join(v.Prefix(), trigger.Name)), Parts: 1,
		Flags:   shellquote.Join(append([]string{"--trigger", trigger.Name}, v.Flags...)...),
		Reports: map[string][]string{}, SARIF: map[string]string{},
	}
	run := schema.Run{CI: v.service, Event: trigger.Event, Trigger: trigger.Name}
	if j.IsReview() {
		run.BaseRef = "HEAD"
	}
	seen := v.PolicyFor(run)
	for _, block := range v.Policy.Blocks {
		var fields struct {
			TokenEnv string `json:"token_env"`
			Secrets  []string
			Path     string
			Sharding struct {
				MaxParts int `json:"max_parts"`
			}
		}
		_ = block.Decode(&fields) // A block with other types under these names has none of them.
		for _, inputs := range block.Inputs {
			j.ReadsLabels = j.ReadsLabels || slices.Contains(inputs, "run.labels") || slices.Contains(inputs, "run.title")
		}
		if block.Type == "mutation" && slices.Contains(trigger.Run, block.Address) {
			if j.Mutates = true; !hasSince(seen.Block(block.Address)) {
				j.Whole, j.Parts = true, cmp.Or(v.Parts, max(j.Parts, min(fields.Sharding.MaxParts, v.mostParts())))
			}
		}
		if block.Role == schema.RoleReport {
			j.Secrets, j.Hidden = append(j.Secrets, fields.Secrets...), append(j.Hidden, fields.Secrets...)
			j.addReport(block, v.service, fields.TokenEnv, fields.Path)
		}
	}
	for _, names := range []*[]string{&j.Permissions, &j.Tokens, &j.Secrets, &j.Hidden} {
		*names = slices.Compact(slices.Sorted(slices.Values(*names)))
	}
	return j
}

func hasSince(block *schema.Block) bool {
	var fields struct{ Since string }
	return block != nil && block.Decode(&fields) == nil && fields.Since != ""
}

func (j *job) addReport(block *schema.Block, service, token, file string) {
	if token != "" {
		j.Hidden = append(j.Hidden, token)
	}
	switch kind := block.Kind; {
	case kind == "sarif" && service == "github":
		j.Permissions, j.SARIF[block.Name] = append(j.Permissions, "security-events"), file
	case kind == service+"_issue" && !j.IsReview():
		j.Permissions, j.Tokens = append(j.Permissions, "issues"), append(j.Tokens, token)
	case kind == service+"_comment" && j.IsReview():
		j.Permissions, j.Tokens = append(j.Permissions, "pull-requests"), append(j.Tokens, token)
	case kind == "store" && token != "":
		if j.Tokens = append(j.Tokens, token); token == "GITHUB_TOKEN" {
			j.Permissions = append(j.Permissions, "contents")
		}
	case kind == "junit":
		j.Reports["junit"] = append(j.Reports["junit"], file)
	case kind == "gitlab_code_quality":
		j.Reports["codequality"] = append(j.Reports["codequality"], file)
	}
}

// WritesContents reports whether a report pushes to the repository itself.
func (j job) WritesContents() bool { return slices.Contains(j.Permissions, "contents") }

// IsReview reports whether it runs for pull requests, which have no run before.
func (j job) IsReview() bool { return j.Event == schema.EventPullRequest }

// Shares reports whether pull requests can use what it finds.
func (j job) Shares() bool { return j.Mutates && !j.IsReview() }

// Balances reports whether its parts are divided by the times of the run before.
func (j job) Balances() bool { return j.Whole && !j.IsReview() }

// Artifact is the name under which the results are kept.
func (j job) Artifact() string {
	if j.Mutates {
		return "mutation"
	}
	return "results"
}

// plainPattern matches the patterns that mean the same to GitHub as to cupel.
var plainPattern = regexp.MustCompile(`^[^{}\[\]?+!\\]*$`)

// arePlain reports whether a service can filter by the patterns. Where it
// can't, the jobs start and cupel decides.
func arePlain(patterns []string) bool {
	return patterns != nil && !slices.ContainsFunc(patterns, func(pattern string) bool { return !plainPattern.MatchString(pattern) })
}
