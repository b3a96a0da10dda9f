package ci

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/schema"
)

func (o *Occasion) readGitLab(getenv func(string) string) {
	run := &o.Run
	run.CI, run.Repository, run.Commit = "gitlab", getenv("CI_PROJECT_PATH"), getenv("CI_COMMIT_SHA")
	run.Branch, run.DefaultBranch, run.URL = getenv("CI_COMMIT_BRANCH"), getenv("CI_DEFAULT_BRANCH"), getenv("CI_PIPELINE_URL")
	switch getenv("CI_PIPELINE_SOURCE") {
	case "schedule":
		run.Event, o.schedule = schema.EventSchedule, getenv("CI_PIPELINE_SCHEDULE_DESCRIPTION")
	case "push":
		run.Event, o.since = schema.EventPush, getenv("CI_COMMIT_BEFORE_SHA")
	case "merge_request_event":
		run.Event, run.Title = schema.EventPullRequest, getenv("CI_MERGE_REQUEST_TITLE")
		run.Branch, o.target = getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
		run.PullRequest, _ = strconv.Atoi(getenv("CI_MERGE_REQUEST_IID"))
		run.Labels = strings.FieldsFunc(getenv("CI_MERGE_REQUEST_LABELS"), func(r rune) bool { return r == ',' })
		// The job fetches no target branch. The first commit is set when it tests the
		// merged result, as a merge train does.
		run.BaseRef = cmp.Or(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	}
	// A branch pipeline can stand in for a merge request's. It lists those as "group/project!4,group/project!9".
	if run.Event != schema.EventPullRequest && getenv("CUPEL_EVENT") == schema.EventPullRequest {
		first, _, _ := strings.Cut(getenv("CI_OPEN_MERGE_REQUESTS"), ",")
		run.PullRequest, _ = strconv.Atoi(strings.TrimPrefix(first, run.Repository+"!"))
	}
}
