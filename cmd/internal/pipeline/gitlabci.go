package pipeline

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/afero"
	"go.yaml.in/yaml/v3"
)

// gitLabConfig has the top-level keys of a repository's own CI files.
type gitLabConfig map[string]any

// readGitLabConfig follows local includes. GitLab itself names the fault in a file that can't be parsed.
func readGitLabConfig(repository afero.Fs) gitLabConfig {
	config := gitLabConfig{}
	for names, next := []string{".gitlab-ci.yml"}, 0; next < len(names); next++ {
		text, _ := afero.ReadFile(repository, names[next])
		if bytes.HasPrefix(text, []byte(headerStart)) {
			continue
		}
		decoder, keys := yaml.NewDecoder(bytes.NewReader(text)), map[string]any{}
		for decoder.Decode(&keys) == nil { // A file may start with a document of inputs.
			continue
		}
		for _, include := range listOf(keys["include"]) {
			if strings.HasPrefix(textAt(include, "template"), "Workflows/MergeRequest") && keys["workflow"] == nil {
				keys["workflow"] = map[string]any{"rules": []any{map[string]any{"if": "$CI_MERGE_REQUEST_IID"}}}
			}
			pattern, _ := include.(string)
			found, _ := doublestar.Glob(afero.NewIOFS(repository), strings.TrimPrefix(pattern+textAt(include, "local"), "/"))
			names = append(names, slices.DeleteFunc(found, func(name string) bool { return slices.Contains(names, name) })...)
		}
		for key, value := range keys {
			if config[key] == nil {
				config[key] = value
			}
		}
	}
	return config
}

var forMergeRequests = regexp.MustCompile(`==\s*["']merge_request_event|\$CI_MERGE_REQUEST_I?ID\s*($|[&|)]|!=\s*null)`)

// hasMergeRequestPipelines reports whether every merge request gets a pipeline without cupel's jobs.
// If not, those jobs must not start one: it would replace the branch's pipeline as the gate.
func (c gitLabConfig) hasMergeRequestPipelines() bool {
	if rules := at(c["workflow"], "rules"); rules != nil {
		return admitsMergeRequests(rules)
	}
	for _, job := range c {
		only := at(job, "only")
		if admitsMergeRequests(at(job, "rules")) || slices.Contains(listOf(only), "merge_requests") ||
			at(only, "changes") == nil && slices.Contains(listOf(at(only, "refs")), "merge_requests") {
			return true
		}
	}
	return false
}

// admitsMergeRequests follows the first rule that decides for them all.
func admitsMergeRequests(rules any) bool {
	for _, rule := range listOf(rules) {
		condition, never := textAt(rule, "if"), textAt(rule, "when") == "never"
		_, isRule := rule.(map[string]any)
		some := !isRule || at(rule, "changes") != nil || at(rule, "exists") != nil || never && strings.Contains(condition, "&&")
		if !some && (condition == "" || forMergeRequests.MatchString(condition)) {
			return !never
		}
	}
	return false
}

// stage is one that exists. The jobs wait for no earlier one.
func (c gitLabConfig) stage() string {
	stages := listOf(c["stages"])
	for _, stage := range stages {
		if name, ok := stage.(string); ok && !slices.Contains(stages, "test") && !strings.HasPrefix(name, ".") {
			return name
		}
	}
	return "test"
}

func at(table any, key string) any {
	keys, _ := table.(map[string]any)
	return keys[key]
}

func textAt(table any, key string) string {
	text, _ := at(table, key).(string)
	return text
}

// listOf reads a value that may be one item or a list.
func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// fitGitLab makes the jobs join the pipelines that the project has.
func (v *view) fitGitLab() {
	config := readGitLabConfig(v.Files)
	v.Stage = config.stage()
	if v.MergeRequestPipelines != nil {
		v.InBranchPipelines = !*v.MergeRequestPipelines
		return
	}
	v.InBranchPipelines = !config.hasMergeRequestPipelines()
	if v.InBranchPipelines && slices.ContainsFunc(v.Jobs, job.IsReview) {
		v.notes = append(v.notes, "Found no merge request pipelines in .gitlab-ci.yml, so merge requests are judged in their branch's pipeline, "+
			"against the default branch. If the project has them, set `merge_request_pipelines = true` in the ci block.")
	}
}
