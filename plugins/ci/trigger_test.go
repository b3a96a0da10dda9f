package ci

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/schema"
)

type triggers = []schema.Trigger

// choose gives the choice in one line: the trigger, whether it is idle, and the notes.
func choose(t *testing.T, occasion Occasion, all triggers, named string) string {
	choice, err := occasion.Choose(t.Context(), all, named)
	if err != nil {
		return err.Error()
	}
	if choice.Idle {
		choice.Trigger += " (idle)"
	}
	return strings.Join(append([]string{choice.Trigger}, choice.Notes...), "; ")
}

func ambiguity(names string) string {
	return "this event could be the trigger " + names + ", and one run has one: name it with --trigger, or let `cupel ci` write a job for each"
}

func TestTheEventChoosesTheTrigger(t *testing.T) {
	t.Parallel()
	const (
		pushToMain  = "CI=1 CUPEL_EVENT=push CUPEL_BRANCH=main CUPEL_DEFAULT_BRANCH=main"
		pushToOther = "GITLAB_CI=true CI_PIPELINE_SOURCE=push CI_COMMIT_BRANCH=release/2 CI_DEFAULT_BRANCH=main"
		request     = "CI=1 CUPEL_EVENT=pull_request CUPEL_BRANCH=topic CUPEL_BASE_REF=origin/release/2"
		scheduled   = "GITLAB_CI=true CI_PIPELINE_SOURCE=schedule CI_PIPELINE_SCHEDULE_DESCRIPTION="
	)
	var (
		merged   = schema.Trigger{Name: "merged", Event: "push"}
		release  = schema.Trigger{Name: "release", Event: "push", Branches: []string{"stable", "release/*"}}
		anywhere = schema.Trigger{Name: "anywhere", Event: "push", Branches: []string{"**"}}
		review   = schema.Trigger{Name: "review", Event: "pull_request", Required: true}
		trial    = schema.Trigger{Name: "trial", Event: "pull_request"}
		backport = schema.Trigger{Name: "backport", Event: "pull_request", Branches: []string{"release/*"}, Required: true}
		weekly   = schema.Trigger{Name: "weekly", Event: "schedule", Schedule: "17 3 * * 6"}
		nightly  = schema.Trigger{Name: "nightly", Event: "schedule", Schedule: "41 2 * * *"}
	)
	root, occasions := t.TempDir(), map[string]Occasion{}
	for _, test := range []struct {
		entries     string
		triggers    triggers
		named, want string
	}{
		{"CUPEL_EVENT=push", triggers{merged}, "", "manual"},
		{"CI=1", triggers{{Name: "by_hand", Event: "manual"}}, "", "manual"},
		{pushToMain, triggers{review}, "", "manual"},
		{pushToMain, triggers{merged, weekly}, "weekly", "weekly"},
		{pushToMain, triggers{review, merged}, "", "merged"},
		{pushToMain, triggers{release, merged}, "", `merged; trigger.release does not apply: "main" is not among its branches`},
		{pushToMain, triggers{release, merged}, "release", `release (idle); trigger.release does not apply: "main" is not among its branches`},
		{pushToOther, triggers{release}, "", "release"},
		{pushToOther, triggers{merged}, "", "merged (idle); trigger.merged does not apply: this is no push to the default branch"},
		{pushToOther, triggers{release, anywhere}, "", ambiguity("release or anywhere")},
		{"CI=1 CUPEL_EVENT=push", triggers{anywhere}, "", `anywhere (idle); trigger.anywhere does not apply: "" is not among its branches`},
		{request, triggers{backport}, "", "backport"},
		{request, triggers{trial, review}, "", "review; trial, review all apply, and one run has one trigger: this is the required one, review"},
		{request, triggers{trial, review}, "trial", "trial"},
		{request, triggers{review, backport}, "", ambiguity("review or backport")},
		{scheduled + "anything", triggers{weekly, review}, "", "weekly"},
		{scheduled + "nightly", triggers{weekly, nightly}, "", "nightly"},
		{scheduled + "anything", triggers{weekly, nightly}, "", ambiguity("weekly or nightly")},
	} {
		if _, known := occasions[test.entries]; !known {
			occasions[test.entries], _ = Detect(t.Context(), root, environment(test.entries))
		}
		if got := choose(t, occasions[test.entries], test.triggers, test.named); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.entries, got, test.want)
		}
	}

	occasion, _ := onGitHub(t, root, "GITHUB_EVENT_NAME=schedule", `{"schedule": "41  2 * * *"}`)
	if got := choose(t, occasion, triggers{weekly, nightly}, ""); got != "nightly" {
		t.Errorf("GitHub's cron text chooses %s", got)
	}
}

func TestPathsCountFromTheProjectAndAsChangedWhereThatIsUnknown(t *testing.T) {
	t.Parallel()
	repository := t.TempDir()
	shell(t, repository, "git init -b main && commit && git branch start && mkdir -p shop/src docs && touch shop/src/a shop/b docs/c && git add . && commit")
	const unknown = ", so the paths of trigger.t count as changed; check out the whole history"
	for _, test := range []struct{ entries, pattern, want string }{
		{"CI_PIPELINE_SOURCE=push CI_COMMIT_BEFORE_SHA=start", "src/**", "t"},
		{"CI_PIPELINE_SOURCE=merge_request_event CI_MERGE_REQUEST_DIFF_BASE_SHA=start", "docs/**", "t (idle); trigger.t does not apply: none of its paths changed"},
		{"CI_PIPELINE_SOURCE=push CI_COMMIT_BEFORE_SHA=gone", "docs/**", `t; can't tell which files changed since "gone"` + unknown},
		{"CI_PIPELINE_SOURCE=push", "docs/**", `t; can't tell which files changed since ""` + unknown},
	} {
		occasion, _ := Detect(t.Context(), repository+"/shop", environment("GITLAB_CI=true CI_PROJECT_PATH=a/b CI_COMMIT_BRANCH=main CI_DEFAULT_BRANCH=main "+test.entries))
		if got := choose(t, occasion, triggers{{Name: "t", Event: occasion.Run.Event, Paths: []string{test.pattern}}}, ""); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.entries, got, test.want)
		}
	}
}
