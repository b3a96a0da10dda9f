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
	Flags   string
	Mutates bool
	// Parts is for services that fix the number before the plan runs.
	Parts int
	// ReadsLabels says that a change of a pull request's title or labels matters.
	ReadsLabels bool

	// Permissions are GitHub's, beside reading.
	Permissions []string
	// Tokens and Secrets name the variables that the reports read.
	Tokens, Secrets []string
	// Reports has the paths of the files that GitLab shows, by its name for them.
	Reports map[string][]string
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	return strings.Trim(notInID.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func newJob(trigger schema.Trigger, project Project, service string, given settings) job {
	j := job{
		Trigger: trigger, ID: slug(path.Join(cmp.Or(given.Name, "cupel"), project.Folder, trigger.Name)), Parts: 1,
		Flags: shellquote.Join(append([]string{"--trigger", trigger.Name}, project.Flags...)...), Reports: map[string][]string{},
	}
	for _, block := range project.Policy.Blocks {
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
			j.Mutates, j.Parts = true, cmp.Or(given.Parts, max(j.Parts, min(fields.Sharding.MaxParts, maxJobs)))
		}
		if block.Role == schema.RoleReport {
			j.Secrets = append(j.Secrets, fields.Secrets...)
			j.addReport(block.Kind, service, fields.TokenEnv, fields.Path)
		}
	}
	for _, names := range []*[]string{&j.Permissions, &j.Tokens, &j.Secrets} {
		*names = slices.Compact(slices.Sorted(slices.Values(*names)))
	}
	return j
}

func (j *job) addReport(kind, service, token, file string) {
	switch {
	case kind == service+"_issue" && !j.IsReview():
		j.Permissions, j.Tokens = append(j.Permissions, "issues"), append(j.Tokens, token)
	case kind == service+"_comment" && j.IsReview():
		j.Permissions, j.Tokens = append(j.Permissions, "pull-requests"), append(j.Tokens, token)
	case kind == "junit":
		j.Reports["junit"] = append(j.Reports["junit"], file)
	case kind == "gitlab_code_quality":
		j.Reports["codequality"] = append(j.Reports["codequality"], file)
	}
}

// IsReview reports whether it runs for pull requests, which have no run before.
func (j job) IsReview() bool { return j.Event == schema.EventPullRequest }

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
