package forge_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/reports/forgetest"
	"github.com/cupel/cupel/schema"
)

// A job runs one report against a loopback forge.
type job struct {
	*forgetest.Server
	reporttest.Case
	t       *testing.T
	service *forge.Service
	fields  string
}

func onEachForge(t *testing.T, test func(*testing.T, *job)) {
	t.Parallel()
	for service, start := range map[*forge.Service]func(testing.TB) *forgetest.Server{forge.GitHub: forgetest.GitHub, forge.GitLab: forgetest.GitLab} {
		t.Run(service.Name, func(t *testing.T) {
			t.Parallel()
			j := &job{Server: start(t), t: t, service: service}
			j.Stages, j.Run, j.Case.Env = reporttest.Code(reporttest.Scored(1, 1)), reporttest.Weekly(service.Name, 0), j.Server.Env()
			test(t, j)
		})
	}
}

func (j *job) send(report *engine.Report, want schema.StepStatus, reason ...string) reporttest.Run {
	j.t.Helper()
	j.Policy, j.Plugins = fmt.Sprintf("report %q \"r\" {\n%s\n}", report.Kind.Name, j.fields), []engine.Plugin{report}
	run := j.Execute(j.t)
	run.Ended("report."+report.Kind.Name+".r", want, reason...)
	reporttest.Lacks(j.t, run.Said+run.Stdout+run.File("result.json"), forgetest.Token)
	return run
}

func (j *job) keepIssue(body string, want schema.StepStatus, reason ...string) reporttest.Run {
	j.t.Helper()
	return j.send(&engine.Report{
		Kind: schema.Kind{Name: "issue", Fields: j.service.Fields()},
		Write: func(ctx context.Context, call *engine.Call, _ *engine.Results) (map[string][]byte, error) {
			client, err := j.service.Connect(call, call.Block)
			if err != nil {
				return nil, err
			}
			return nil, client.Finish(client.KeepIssue(ctx, forge.Issue{Topic: "topic", Title: "Title", Body: body}))
		},
	}, want, reason...)
}

func TestItsOwnIssueIsFoundOnAnyPageAndNoOtherIsTouched(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		lookalike := "<!-- cupel topic -->\ncopied"
		j.Add(forgetest.Issue{Open: true, Body: lookalike, Foreign: true})
		j.Add(forgetest.Issue{Open: true, Body: lookalike, PullRequest: true})
		j.Add(forgetest.Issue{Body: lookalike})
		j.keepIssue("first", schema.StepPassed)
		for range 250 {
			j.Add(forgetest.Issue{Open: true, Body: "quotes " + lookalike})
		}
		run := j.keepIssue("second", schema.StepPassed)
		reporttest.Contains(t, run.Said+j.Issues()[3].Body, "updated issue #4", "second")
		if j.Writes() != 2 {
			t.Errorf("there were %d writes", j.Writes())
		}
	})
}

func TestAnErrorAfterTheIssueWasMadeMakesNoSecond(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		j.Fail(forgetest.Fault{Method: http.MethodPost, Status: http.StatusBadGateway, TakesEffect: true}, forgetest.Fault{Method: http.MethodGet, Status: http.StatusBadGateway})
		j.keepIssue("body", schema.StepPassed)
		if issues := j.Issues(); len(issues) != 1 {
			t.Errorf("the issues are %+v", issues)
		}
	})
}

func TestDuplicatesAreClosedButAnotherKeyIsNoDuplicate(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		j.keepIssue("body", schema.StepPassed)
		j.Add(j.Issues()[0])
		j.keepIssue("body", schema.StepPassed)
		j.fields = `key = "web -->"`
		j.keepIssue("body", schema.StepPassed)
		issues := j.Issues()
		if len(issues) != 3 || !issues[0].Open || issues[1].Open || !issues[2].Open || issues[1].Comments[0].Body != "Duplicate of #1" {
			t.Errorf("the issues are %+v", issues)
		}
	})
}

func TestRateLimitsAreWaitedOutWithinReason(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		j.Fail(forgetest.Fault{Method: http.MethodGet, Status: http.StatusForbidden, Header: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}},
			forgetest.Fault{Method: http.MethodPost, Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "0"}})
		reporttest.Contains(t, j.keepIssue("body", schema.StepPassed).Said, "waiting", "waiting", "opened issue #1")
		j.Fail(forgetest.Fault{Method: http.MethodGet, Status: http.StatusForbidden, Header: map[string]string{"Retry-After": "3600"}, Message: "slow down"})
		j.keepIssue("body", schema.StepErrored, "403 (slow down)")
	})
}

func TestWithoutAccessItSaysSoAndFailsNothing(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		j.DenyWrites()
		reporttest.Contains(t, j.keepIssue("body", schema.StepPassed).Said, "no write access to acme/shop", "403")
		j.fields = `token_env = "OTHER"`
		reporttest.Contains(t, j.keepIssue("body", schema.StepPassed).Said, "nothing was sent: OTHER is not set")
	})
}

func TestOtherFailuresAreErrorsWithoutTheToken(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		j.Fail(forgetest.Fault{Method: http.MethodPost, Status: http.StatusUnprocessableEntity, Message: "bad " + forgetest.Token})
		j.keepIssue("body", schema.StepErrored, "422 (bad ***)")
		j.Fail(forgetest.Fault{Method: http.MethodPost, Status: http.StatusMovedPermanently, Header: map[string]string{"Location": "issues"}})
		j.keepIssue("body", schema.StepErrored, "answered 301")
		j.fields, j.Case.Env = fmt.Sprintf("token_env = \"OLD\"\napi_url = %q", j.URL+"/"), append(j.Case.Env, "OLD=expired")
		j.keepIssue("body", schema.StepErrored, "401 (Bad credentials)")
		j.Run.Repository = ""
		j.keepIssue("body", schema.StepErrored, "can't tell the repository")
	})
}

func TestADryRunShowsAndSendsNothing(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		j.keepIssue("first", schema.StepPassed)
		j.DryRun = true
		reporttest.Contains(t, j.keepIssue("second", schema.StepPassed).Stdout, "would update issue #1 in acme/shop", "second")
		requests := j.Requests()
		j.fields = `token_env = "UNSET"`
		reporttest.Contains(t, j.keepIssue("third", schema.StepPassed).Stdout, `would open the issue "Title"`, "third")
		if j.Writes() != 1 || j.Requests() != requests {
			t.Errorf("there were %d writes, and %d requests without a token", j.Writes(), j.Requests()-requests)
		}
	})
}

func TestOneCommentUpdatesItself(t *testing.T) {
	onEachForge(t, func(t *testing.T, j *job) {
		comment := func(summary string) {
			j.Summarize = reporttest.Summary(summary)
			j.send(j.service.CommentReport(), schema.StepPassed)
		}
		comment("no pull request")
		chatter := slices.Repeat([]forgetest.Comment{{Body: "<!-- cupel comment+manual -->", Foreign: true}}, 120)
		j.Run.PullRequest, j.Run.URL = j.Add(forgetest.Issue{Open: true, PullRequest: true, Comments: chatter}), "https://ci.test/7"
		comment("first")
		comment("first")
		comment(strings.Repeat("second\n", 20_000))
		comments := j.Issues()[0].Comments
		if len(comments) != 121 || j.Writes() != 2 {
			t.Fatalf("there are %d comments after %d writes", len(comments), j.Writes())
		}
		reporttest.Contains(t, comments[120].Body, "(<https://ci.test/7>)", "second", "Cut short")
	})
}
