package issue_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/forgetest"
	"github.com/cupel/cupel/schema"
)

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

func TestARunThatBrokeOffWithAScoreNeitherOpensNorClosesThatIssue(t *testing.T) {
	t.Parallel()
	p, brokeOff, empty := onGitHub(t), scored(80, 80), scored(0, 0)
	brokeOff.Err, empty.Mutation().Score = errors.New("a part is lost"), nil
	for writes := range 2 {
		p.run(brokeOff)
		p.run(empty)
		testcheck.Equal(t, p.Writes(), writes)
		p.run(reporttest.Red())
	}
	p.only(true)
}

func TestAWorldThatFailsIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	p := onGitHub(t)
	p.verdict, p.blocks = "assert.all", `
		world "gone" {
		  source = "git"
		  ref    = "gone"
		}
		mutation "off" { when = false }
		mutation "worldly" { world = world.gone }
		verdict "assert" "all" { condition = mutation.code.score + mutation.off.score + mutation.worldly.score > 0 }`
	job := p.job(scored(80, 80))
	job.Kinds = []schema.Kind{{
		Type: "mutation", Fields: []schema.Field{{Name: "world", Type: cty.String, RefersTo: []string{"world"}}}, Outputs: map[string]cty.Type{"score": cty.Number},
	}}
	job.Execute(t)
	reporttest.Contains(t, p.shown(), "`mutation.worldly` measured nothing", "`world.gone` failed:")
}

func TestTheStateOfAnotherKindOfVerdictIsNoDrop(t *testing.T) {
	t.Parallel()
	p := onGitHub(t)
	p.verdict, p.fields = "exec.own", `title = "Owners are missing"`
	p.blocks = `verdict "exec" "own" { command = ["echo", "{\"status\": \"warn\", \"state\": []}"] }`
	p.run(scored(80, 80))
	reporttest.Contains(t, p.only(true).Title+p.shown(), "Owners are missing", "verdict.exec.own: warn")
}

func TestAForgeThatRefusesTheIssueIsTheReportsError(t *testing.T) {
	t.Parallel()
	p := onGitHub(t)
	p.verdict = "assert.floor"
	p.Fail(forgetest.Fault{Method: http.MethodPost, Status: http.StatusUnprocessableEntity, Message: "no such label"})
	p.job(scored(10, 10)).Execute(t).Ended("report.github_issue.i", schema.StepErrored, "no such label")
}

func TestAnIssueNeedsAVerdictToFollow(t *testing.T) {
	t.Parallel()
	p := onGitHub(t)
	p.blocks = `report "github_issue" "j" {}`
	_, _, err := p.job(scored(1, 1)).Load()
	reporttest.Contains(t, fmt.Sprint(err), "verdict")
}

func TestNothingIsAskedOutsideCI(t *testing.T) {
	t.Parallel()
	p := onGitHub(t)
	p.next.Run.CI = ""
	p.job(scored(1, 1)).Execute(t).Ended("report.github_issue.i", schema.StepSkipped)
	if p.Requests() != 0 {
		t.Error("the verdict asked the forge")
	}
}
