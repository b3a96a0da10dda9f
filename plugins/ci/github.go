package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/schema"
)

// gitHubEvent is the part of an event's payload that cupel reads.
type gitHubEvent struct {
	Schedule   string
	Before     string
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
	PullRequest struct {
		Number int
		Title  string
		Labels []struct{ Name string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
}

// queuedNumber finds the pull request in the name of a merge queue's branch.
var queuedNumber = regexp.MustCompile(`/pr-(\d+)-\w+$`)

func (o *Occasion) readGitHub(getenv func(string) string) error {
	var event gitHubEvent
	if path := getenv("GITHUB_EVENT_PATH"); path != "" {
		payload, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(payload, &event)
		}
		if err != nil {
			return fmt.Errorf("can't read the event that GITHUB_EVENT_PATH names: %w", err)
		}
	}
	run := &o.Run
	run.CI, run.Repository, run.Commit = "github", getenv("GITHUB_REPOSITORY"), getenv("GITHUB_SHA")
	run.DefaultBranch = event.Repository.DefaultBranch
	if id := getenv("GITHUB_RUN_ID"); id != "" {
		run.URL = fmt.Sprintf("%s/%s/actions/runs/%s", getenv("GITHUB_SERVER_URL"), run.Repository, id)
	}
	if getenv("GITHUB_REF_TYPE") != "tag" {
		run.Branch = getenv("GITHUB_REF_NAME")
	}
	switch getenv("GITHUB_EVENT_NAME") {
	case "schedule":
		// Schedules run on the default branch only.
		run.Event, run.DefaultBranch, o.schedule = schema.EventSchedule, cmp.Or(run.DefaultBranch, run.Branch), event.Schedule
	case "push":
		run.Event, o.since = schema.EventPush, event.Before
	case "pull_request", "pull_request_target":
		run.Event, run.Branch, o.target = schema.EventPullRequest, getenv("GITHUB_HEAD_REF"), getenv("GITHUB_BASE_REF")
		run.PullRequest, run.Title = event.PullRequest.Number, event.PullRequest.Title
		if o.target != "" {
			run.BaseRef = "origin/" + o.target
		}
		for _, label := range event.PullRequest.Labels {
			run.Labels = append(run.Labels, label.Name)
		}
	case "merge_group":
		// The base has the entries ahead in the queue, which are not this one's change.
		run.Event, run.BaseRef = schema.EventPullRequest, event.MergeGroup.BaseSHA
		o.target = strings.TrimPrefix(event.MergeGroup.BaseRef, "refs/heads/")
		if found := queuedNumber.FindStringSubmatch(run.Branch); found != nil {
			run.PullRequest, _ = strconv.Atoi(found[1])
		}
	}
	return nil
}
