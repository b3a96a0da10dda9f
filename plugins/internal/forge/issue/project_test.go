package issue_test

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/forge/issue"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/reports/forgetest"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	"github.com/cupel/cupel/plugins/verdicts/exec"
	"github.com/cupel/cupel/schema"
)

var scored = reporttest.Scored

// A project is a repository on a loopback forge, and its runs so far.
type project struct {
	*forgetest.Server
	t       *testing.T
	service *forge.Service
	verdict string
	// fields are added to the report, and blocks to the policy.
	fields, blocks string
	next           engine.Options
	week           int
}

func newProject(t *testing.T, service *forge.Service, server *forgetest.Server) *project {
	return &project{Server: server, t: t, service: service, verdict: "drop.score", next: engine.Options{Run: reporttest.Weekly(service.Name, 0)}}
}

// onGitHub is for what does not depend on the forge.
func onGitHub(t *testing.T) *project { return newProject(t, forge.GitHub, forgetest.GitHub(t)) }

func onEachForge(t *testing.T, test func(*testing.T, *project)) {
	t.Parallel()
	for service, start := range map[*forge.Service]func(testing.TB) *forgetest.Server{forge.GitHub: forgetest.GitHub, forge.GitLab: forgetest.GitLab} {
		t.Run(service.Name, func(t *testing.T) {
			t.Parallel()
			test(t, newProject(t, service, start(t)))
		})
	}
}

// job is this week's.
func (p *project) job(stage reporttest.Stage) reporttest.Case {
	return reporttest.Case{
		Policy: fmt.Sprintf(`
			verdict "drop" "score" { of = mutation.code }
			verdict "assert" "floor" { condition = mutation.code.score >= 50 }
			report "%s_issue" "i" {
			  verdict = verdict.%s
			  labels  = ["tests", "bot"]
			  %s
			}
			%s`, p.service.Name, p.verdict, p.fields, p.blocks),
		Plugins: []engine.Plugin{drop.Verdict, assert.Verdict, exec.Verdict, issue.Report(p.service)},
		Stages:  reporttest.Code(stage), Options: p.next, Env: p.Env(),
	}
}

// try runs this week's job, and leaves it to be tried again.
func (p *project) try(stage reporttest.Stage) reporttest.Run {
	p.t.Helper()
	run := p.job(stage).Execute(p.t)
	run.Ended("report."+p.service.Name+"_issue.i", schema.StepPassed)
	return run
}

func (p *project) run(stage reporttest.Stage) schema.Verdict {
	p.t.Helper()
	run := p.try(stage)
	p.week++
	p.next = engine.Options{Run: reporttest.Weekly(p.service.Name, p.week), Previous: &run.Result}
	return run.Verdicts[p.verdict]
}

// only returns the forge's one issue, and checks its state.
func (p *project) only(open bool) forgetest.Issue {
	p.t.Helper()
	issues := p.Issues()
	if len(issues) != 1 || issues[0].Open != open {
		p.t.Fatalf("want one issue with Open = %t, got %+v", open, issues)
	}
	return issues[0]
}
