package issue_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/issue"
	"github.com/cupel/cupel/plugins/internal/reporttest"
	"github.com/cupel/cupel/plugins/reports/forgetest"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	"github.com/cupel/cupel/schema"
)

var scored = reporttest.Scored

// A project is a repository on a loopback forge, and its runs so far.
type project struct {
	*forgetest.Server
	t       *testing.T
	service *forge.Service
	verdict string
	next    engine.Options
	week    int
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

// try runs this week's job, and leaves it to be tried again.
func (p *project) try(stage reporttest.Stage) reporttest.Run {
	p.t.Helper()
	run := reporttest.Case{
		Policy: fmt.Sprintf(`
			verdict "drop" "score" { of = mutation.code }
			verdict "assert" "floor" { condition = mutation.code.score >= 50 }
			report "%s_issue" "i" {
			  verdict = verdict.%s
			  labels  = ["tests", "bot"]
			}`, p.service.Name, p.verdict),
		Plugins: []engine.Plugin{drop.Verdict, assert.Verdict, issue.Report(p.service)},
		Stages:  reporttest.Code(stage), Options: p.next, Env: p.Env(),
	}.Execute(p.t)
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

func TestADropOpensUpdatesAndClosesOneIssue(t *testing.T) {
	onEachForge(t, func(t *testing.T, p *project) {
		before := scored(80, 90)
		before.Mutation().Functions = []schema.Function{{File: "my shop/shöp.go", Name: "Shipping", LogicSurvivors: 1}, {File: "my shop/shöp.go", Name: "Tax", LogicSurvivors: 1}}
		p.run(before)
		p.try(reporttest.Shop())
		p.run(reporttest.Shop())
		opened := p.only(true)
		if opened.Title != "Mutation score dropped" || !slices.Equal(opened.Labels, []string{"tests", "bot"}) || p.Writes() != 1 {
			t.Errorf("after %d writes it is %+v", p.Writes(), opened)
		}
		reporttest.Contains(t, opened.Body, "| Score | 80.0% | 14.3% |", "| Logic score | 90.0% | 20.0% |", "| `Tax` | `my shop/shöp.go` | 1 | 3 |", "net / 20", "accept = ")
		reporttest.Lacks(t, opened.Body, "Shipping")

		lost := scored(100, 100)
		lost.Mutation().Complete = false
		p.run(lost)
		if p.Writes() != 1 {
			t.Error("an incomplete run changed the issue")
		}
		p.run(scored(75, 85))
		reporttest.Contains(t, p.only(true).Body, "| Score | 80.0% | 75.0% |")

		p.try(scored(80, 90))
		p.run(scored(80, 90))
		if comments := p.only(false).Comments; len(comments) != 1 {
			t.Fatalf("the comments are %+v", comments)
		}
		reporttest.Contains(t, p.only(false).Comments[0].Body, "The scores are back")
	})
}

func TestTheValueToReturnToOutlivesTheArtifact(t *testing.T) {
	onEachForge(t, func(t *testing.T, p *project) {
		p.run(scored(80, 90))
		p.run(scored(70, 70))
		p.next.Previous = nil
		if verdict := p.run(reporttest.Shop()); verdict.Status != schema.Warn {
			t.Fatalf("the verdict is %+v", verdict)
		}
		reporttest.Contains(t, p.only(true).Body, "| Score | 80.0% | 14.3% |", "`Tax`")

		// The forge is out of reach just when the artifact has gone.
		p.next.Previous = nil
		p.Fail(forgetest.Fault{Method: http.MethodGet, Status: http.StatusBadRequest})
		p.run(scored(70, 70))
		p.only(true)
		reporttest.Contains(t, p.run(scored(70, 70)).Message, "80.0% → 70.0%")

		p.next.Previous = nil
		p.run(scored(80, 90))
		p.only(false)
	})
}

func TestAnIssueThatCouldNotBeClosedHidesNoLaterDrop(t *testing.T) {
	onEachForge(t, func(t *testing.T, p *project) {
		p.run(scored(80, 80))
		p.run(scored(70, 70))
		p.DenyWrites()
		p.run(scored(95, 95))
		reporttest.Contains(t, p.run(scored(85, 85)).Message, "dropped: score 95.0% → 85.0%")
	})
}

func TestAHugeProjectStillFitsInItsIssue(t *testing.T) {
	onEachForge(t, func(t *testing.T, p *project) {
		huge := func(score float64, survivors int) reporttest.Stage {
			stage, random := scored(score, score), rand.New(rand.NewPCG(1, 2))
			for range 4000 {
				stage.Mutation().Functions = append(stage.Mutation().Functions, schema.Function{Name: fmt.Sprint(random.Uint64()), LogicSurvivors: survivors})
			}
			return stage
		}
		p.run(huge(80, 1))
		p.run(huge(70, 2))
		reporttest.Contains(t, p.only(true).Body, "and 3970 more", "accept = ")
		p.next.Previous = nil
		reporttest.Contains(t, p.run(huge(70, 2)).Message, "80.0% → 70.0%")
		reporttest.Lacks(t, p.only(true).Body, "gained")
	})
}

func TestAScheduledRunThatMeasuresNothingOpensItsOwnIssue(t *testing.T) {
	onEachForge(t, func(t *testing.T, p *project) {
		p.next.Run.Event = "manual"
		p.run(reporttest.Red())
		if p.Writes() != 0 {
			t.Fatal("a manual run opened an issue")
		}
		p.run(reporttest.Red())
		reporttest.Contains(t, p.only(true).Title+p.only(true).Body, "Mutation run measured nothing", "TestFirst", "shop_test.go:12", "got 1, want 2")
		p.run(reporttest.Stage{Err: errors.New(reporttest.Hostile)})
		reporttest.Contains(t, reporttest.Render(t, p.only(true).Body), "&lt;img")
		p.run(scored(80, 80))
		reporttest.Contains(t, p.only(false).Comments[0].Body, "measures again")
	})
}

func TestAnyVerdictCanHaveAnIssueButOnlyOnTheDefaultBranch(t *testing.T) {
	onEachForge(t, func(t *testing.T, p *project) {
		p.verdict, p.next.Run.Branch = "assert.floor", "topic"
		p.run(scored(10, 10))
		if p.Requests() != 0 {
			t.Fatal("a run of another branch asked the forge")
		}
		p.run(scored(10, 10))
		reporttest.Contains(t, p.only(true).Title+p.only(true).Body, "verdict.assert.floor fails", "This is false")
		p.run(scored(60, 60))
		p.only(false)
	})
}

func TestNothingIsAskedOutsideCI(t *testing.T) {
	t.Parallel()
	server := forgetest.GitHub(t)
	reporttest.Case{
		Policy:  "verdict \"drop\" \"score\" { of = mutation.code }\nreport \"github_issue\" \"i\" { verdict = verdict.drop.score }",
		Plugins: []engine.Plugin{drop.Verdict, issue.Report(forge.GitHub)}, Stages: reporttest.Code(scored(1, 1)),
		Options: engine.Options{Run: reporttest.Weekly("", 0)}, Env: server.Env(),
	}.Execute(t).Ended("report.github_issue.i", schema.StepSkipped)
	if server.Requests() != 0 {
		t.Error("the verdict asked the forge")
	}
}
