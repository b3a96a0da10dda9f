package ci

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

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

func shell(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", `commit() { git -c user.name=a -c user.email=a@example.com commit --allow-empty -m a; }; `+script)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// onGitHub detects a run of GitHub Actions that has this payload.
func onGitHub(t *testing.T, root, entries, payload string) (Occasion, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(path, []byte(payload), 0o600); err != nil {
		t.Fatal(err)
	}
	return Detect(t.Context(), root, func(name string) string {
		if name == "GITHUB_EVENT_PATH" {
			return path
		}
		return environment("GITHUB_ACTIONS=true GITHUB_REPOSITORY=a/b " + entries)(name)
	})
}

func TestDetectReadsTheService(t *testing.T) {
	t.Parallel()
	root := filepath.Join(t.TempDir(), "shop")
	shell(t, filepath.Dir(root), "mkdir shop")
	for entries, want := range map[string]schema.Run{
		"CI=false":               {Event: "manual", Repository: "shop"},
		"JOB_COMPLETION_INDEX=0": {CI: "kubernetes", Event: "manual", Repository: "shop"},
		"CI=1 CUPEL_EVENT=push CUPEL_BRANCH=b CUPEL_REPOSITORY=a/b": {CI: "other", Event: "push", Branch: "b", Repository: "a/b"},
		"GITHUB_ACTIONS=true GITHUB_EVENT_NAME=push GITHUB_REF_TYPE=tag GITHUB_REF_NAME=main GITHUB_REPOSITORY=a/b GITHUB_SERVER_URL=https://example.com GITHUB_RUN_ID=5": {
			CI: "github", Event: "push", Repository: "a/b", URL: "https://example.com/a/b/actions/runs/5",
		},
		"GITLAB_CI=true CI_PIPELINE_SOURCE=merge_request_event CI_PROJECT_PATH=a/b/c CI_MERGE_REQUEST_IID=4 CI_MERGE_REQUEST_LABELS=x,y " +
			"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=topic CI_MERGE_REQUEST_DIFF_BASE_SHA=abc CI_DEFAULT_BRANCH=trunk": {
			CI: "gitlab", Event: "pull_request", Repository: "a/b/c", PullRequest: 4, Labels: []string{"x", "y"}, Branch: "topic", BaseRef: "abc", DefaultBranch: "trunk",
		},
		"GITLAB_CI=true CI_PIPELINE_SOURCE=merge_request_event CI_MERGE_REQUEST_EVENT_TYPE=merge_train CI_PROJECT_PATH=a/b " +
			"CI_MERGE_REQUEST_TARGET_BRANCH_SHA=ahead CI_MERGE_REQUEST_DIFF_BASE_SHA=abc": {
			CI: "gitlab", Event: "pull_request", Repository: "a/b", BaseRef: "ahead", Labels: []string{},
		},
		"GITLAB_CI=true CI_PIPELINE_SOURCE=push CI_PROJECT_PATH=a/b CI_COMMIT_BRANCH=topic CI_OPEN_MERGE_REQUESTS=a/b!4,a/b!9 " +
			"CUPEL_EVENT=pull_request CUPEL_BASE_REF=origin/main": {
			CI: "gitlab", Event: "pull_request", Repository: "a/b", PullRequest: 4, Branch: "topic", BaseRef: "origin/main",
		},
		"GITLAB_CI=true CI_PIPELINE_SOURCE=push CI_PROJECT_PATH=a/b CI_OPEN_MERGE_REQUESTS=a/b!4": {CI: "gitlab", Event: "push", Repository: "a/b"},
	} {
		got, err := Detect(t.Context(), root, environment(entries))
		want.Started = got.Run.Started
		if diff := cmp.Diff(want, got.Run); err != nil || diff != "" || got.Run.Started.IsZero() || got.Run.Started.Location() != time.UTC {
			t.Errorf("%s: started %s, %v\n%s", entries, got.Run.Started, err, diff)
		}
	}
}

func TestGitHubsPayloadSaysWhatTheVariablesDoNot(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		entries, payload string
		want             schema.Run
	}{
		{
			"GITHUB_EVENT_NAME=pull_request GITHUB_REF_NAME=4/merge GITHUB_HEAD_REF=topic GITHUB_BASE_REF=next",
			`{"repository": {"default_branch": "trunk"}, "pull_request": {"number": 4, "title": "Fix", "labels": [{"name": "bug"}, {"name": "ui"}]}}`,
			schema.Run{Event: "pull_request", Branch: "topic", DefaultBranch: "trunk", BaseRef: "origin/next", PullRequest: 4, Title: "Fix", Labels: []string{"bug", "ui"}},
		},
		{
			"GITHUB_EVENT_NAME=merge_group GITHUB_REF_NAME=gh-readonly-queue/next/pr-4-abc",
			`{"merge_group": {"base_ref": "refs/heads/next", "base_sha": "abc"}}`,
			schema.Run{Event: "pull_request", Branch: "gh-readonly-queue/next/pr-4-abc", BaseRef: "abc", PullRequest: 4},
		},
		{"GITHUB_EVENT_NAME=pull_request_target", `{}`, schema.Run{Event: "pull_request"}},
		{"GITHUB_EVENT_NAME=schedule GITHUB_REF_NAME=trunk", `{}`, schema.Run{Event: "schedule", Branch: "trunk", DefaultBranch: "trunk"}},
		{"GITHUB_EVENT_NAME=workflow_dispatch GITHUB_REF_NAME=topic GITHUB_SHA=abc", `{}`, schema.Run{Event: "manual", Branch: "topic", Commit: "abc"}},
	} {
		got, err := onGitHub(t, t.TempDir(), test.entries, test.payload)
		test.want.CI, test.want.Repository, test.want.Started = "github", "a/b", got.Run.Started
		if diff := cmp.Diff(test.want, got.Run); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", test.entries, err, diff)
		}
	}
	if _, err := onGitHub(t, t.TempDir(), "", "{"); !strings.Contains(fmt.Sprint(err), "GITHUB_EVENT_PATH") {
		t.Errorf("a damaged payload gives %v", err)
	}
}

func TestTheDefaultBranchIsOriginsThenMainThenMaster(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for _, step := range []struct{ script, want string }{
		{"git init -b topic && commit", ""},
		{"git branch master", "master"},
		{"git update-ref refs/remotes/origin/main HEAD", "main"},
		{"git update-ref refs/remotes/origin/x/trunk HEAD && git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/x/trunk", "x/trunk"},
	} {
		shell(t, root, step.script)
		if got, _ := Detect(t.Context(), root, environment("")); got.Run.DefaultBranch != step.want || got.Run.Branch != "topic" || len(got.Run.Commit) < 40 {
			t.Errorf("after %s: got %+v", step.script, got.Run)
		}
	}
}

func TestGitFillsInOnlyWhatTheServiceDidNotSay(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	shell(t, root, "git init -b main && commit && git remote add origin git@example.com:a/b.git")
	for entries, want := range map[string]string{
		"": "a/b main main",
		"GITLAB_CI=true CI_PROJECT_PATH=c/d CI_COMMIT_BRANCH=topic CI_DEFAULT_BRANCH=trunk CI_COMMIT_SHA=abc": "c/d topic trunk",
	} {
		got, _ := Detect(t.Context(), root, environment(entries))
		if run := got.Run; run.Repository+" "+run.Branch+" "+run.DefaultBranch != want || len(run.Commit) < 40 {
			t.Errorf("%s: got %+v", entries, run)
		}
	}
}

func TestRepositoryNamesHoldNoCredentials(t *testing.T) {
	t.Parallel()
	for remote, want := range map[string]string{
		"https://me:token@example.com/a/b.git": "a/b",
		"ssh://git@example.com:22/a/b/c.git/":  "a/b/c",
		"git@example.com:a/b.git":              "a/b",
		"gh:/a/b.git":                          "a/b",
		"/srv/git/b.git":                       "b",
		"file:///srv/git/b.git":                "b",
		"C:/git/b.git":                         "b",
		"":                                     "",
	} {
		if got := repositoryOf(remote); got != want {
			t.Errorf("%q: got %q, want %q", remote, got, want)
		}
	}
}
