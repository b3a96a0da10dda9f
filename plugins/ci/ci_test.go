package ci

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/schema"
)

func environment(entries string) func(string) string {
	values := map[string]string{}
	for entry := range strings.FieldsSeq(entries) {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestPart(t *testing.T) {
	t.Parallel()
	for entries, want := range map[string]string{
		"MUTATION_PARTS=4":                               "<nil>",
		"GITLAB_CI=true CI_NODE_TOTAL=1":                 "<nil>",
		"GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=3": "&{1 3}",
		"GITLAB_CI=true CI_NODE_INDEX=0 CI_NODE_TOTAL=3": `CI_NODE_INDEX is "0"`,
		"JOB_COMPLETION_INDEX=0 MUTATION_PARTS=2":        "&{1 2}",
		"JOB_COMPLETION_INDEX=1 MUTATION_PARTS=2":        "&{2 2}",
		"JOB_COMPLETION_INDEX=2 MUTATION_PARTS=2":        "from 0 to 1",
		"JOB_COMPLETION_INDEX=0 MUTATION_PARTS=0":        `MUTATION_PARTS is "0"`,
		"JOB_COMPLETION_INDEX=0":                         "set MUTATION_PARTS",
	} {
		part, err := Part(environment(entries))
		got := fmt.Sprint(part)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", entries, got, want)
		}
	}
}

func TestDetectReadsTheService(t *testing.T) {
	t.Parallel()
	for entries, want := range map[string]schema.Run{
		"CI=false CUPEL_REPOSITORY=a/b":                             {Event: "manual", Repository: "a/b"},
		"CI=1 CUPEL_EVENT=push CUPEL_BRANCH=b CUPEL_REPOSITORY=a/b": {CI: "other", Event: "push", Branch: "b", Repository: "a/b"},
		"GITHUB_ACTIONS=true GITHUB_EVENT_NAME=push GITHUB_REF_TYPE=tag GITHUB_REF_NAME=main GITHUB_REPOSITORY=a/b GITHUB_SERVER_URL=https://example.com GITHUB_RUN_ID=5": {
			CI: "github", Event: "push", Repository: "a/b", URL: "https://example.com/a/b/actions/runs/5",
		},
		"GITLAB_CI=true CI_PIPELINE_SOURCE=merge_request_event CI_PROJECT_PATH=a/b/c CI_MERGE_REQUEST_IID=4 CI_MERGE_REQUEST_LABELS=x,y " +
			"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=topic CI_MERGE_REQUEST_DIFF_BASE_SHA=abc CI_DEFAULT_BRANCH=trunk": {
			CI: "gitlab", Event: "pull_request", Repository: "a/b/c", PullRequest: 4, Labels: []string{"x", "y"}, Branch: "topic", BaseRef: "abc", DefaultBranch: "trunk",
		},
	} {
		got, err := Detect(t.Context(), t.TempDir(), environment(entries))
		want.Started = got.Run.Started
		if diff := cmp.Diff(want, got.Run); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", entries, err, diff)
		}
	}
}

func TestTheDefaultBranchIsOriginsThenMainThenMaster(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for _, step := range []struct{ script, want string }{
		{"git init -b topic && git -c user.name=a -c user.email=a@example.com commit --allow-empty -m a", ""},
		{"git branch master", "master"},
		{"git update-ref refs/remotes/origin/main HEAD", "main"},
		{"git update-ref refs/remotes/origin/x/trunk HEAD && git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/x/trunk", "x/trunk"},
	} {
		command := exec.Command("sh", "-c", step.script)
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if got, _ := Detect(t.Context(), root, environment("")); got.Run.DefaultBranch != step.want || got.Run.Branch != "topic" || len(got.Run.Commit) < 40 {
			t.Errorf("after %s: got %+v", step.script, got.Run)
		}
	}
}

func TestRepositoryNamesHoldNoCredentials(t *testing.T) {
	t.Parallel()
	for remote, want := range map[string]string{
		"https://me:token@example.com/a/b.git": "a/b",
		"ssh://git@example.com:22/a/b/c.git/":  "a/b/c",
		"git@example.com:a/b.git":              "a/b",
		"/srv/git/b.git":                       "b",
		"":                                     "",
	} {
		if got := repositoryOf(remote); got != want {
			t.Errorf("%q: got %q, want %q", remote, got, want)
		}
	}
}
