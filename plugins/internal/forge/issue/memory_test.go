package issue_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/reports/forgetest"
	"github.com/cupel/cupel/schema"
)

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
		reporttest.Contains(t, p.try(scored(70, 70)).Said, "could not look for an open drop")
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

// dropped gives a project with an open drop, whose artifact has expired.
func dropped(t *testing.T) *project {
	p := onGitHub(t)
	p.run(scored(80, 80))
	p.run(scored(70, 70))
	p.next.Previous = nil
	return p
}

func TestTheIssueIsReadOnlyWhereItsReportWouldBeSent(t *testing.T) {
	t.Parallel()
	start := dropped(t)
	for name, test := range map[string]struct {
		change func(*project)
		want   schema.VerdictStatus
	}{
		"outside CI":      {func(p *project) { p.next.Run.CI = "" }, schema.Pass},
		"with --publish":  {func(p *project) { p.next.Run.CI, p.next.Publish = "", true }, schema.Warn},
		"with --dry-run":  {func(p *project) { p.next.Run.CI, p.next.DryRun = "", true }, schema.Warn},
		"turned off":      {func(p *project) { p.fields = "when = false" }, schema.Pass},
		"without a token": {func(p *project) { p.fields = `token_env = "UNSET"` }, schema.Pass},
		"by a second report": {func(p *project) {
			p.fields, p.blocks = `key = "other"`, `report "github_issue" "j" { verdict = verdict.drop.score }`
		}, schema.Warn},
	} {
		p, requests := *start, start.Requests()
		test.change(&p)
		verdict := p.job(scored(70, 70)).Execute(t).Verdicts["drop.score"]
		state, _ := verdict.Drop()
		if asked := p.Requests() > requests; verdict.Status != test.want || asked != (test.want == schema.Warn) || state.IssueUnread {
			t.Errorf("%s: the forge was asked: %v; the verdict is %s with %s", name, asked, verdict.Status, verdict.State)
		}
	}
}

func TestTheIssueOfAnotherVerdictIsNotRead(t *testing.T) {
	t.Parallel()
	p := dropped(t)
	p.verdict = "assert.floor"
	reporttest.Contains(t, p.try(scored(70, 70)).Verdicts["drop.score"].Message, "this one is the baseline")
}

func TestTheIssueWinsOverAnOlderArtifact(t *testing.T) {
	t.Parallel()
	p := onGitHub(t)
	p.run(scored(90, 90))
	old := p.next.Previous
	p.run(scored(95, 95))
	p.run(scored(70, 70))
	p.next.Previous = old
	reporttest.Contains(t, p.run(scored(92, 92)).Message, "not back yet: score 95.0% → 92.0%")
}

func TestADropOfAnotherBlockIsNotRecalled(t *testing.T) {
	t.Parallel()
	job := dropped(t).job(scored(70, 70))
	job.Policy, job.Stages["mutation.other"] = strings.Replace(job.Policy, "of = mutation.code", "of = mutation.other", 1), scored(70, 70)
	reporttest.Contains(t, job.Execute(t).Verdicts["drop.score"].Message, "this one is the baseline")
}

func TestTheRunAfterAnUnreadIssueCanCloseIt(t *testing.T) {
	t.Parallel()
	p := dropped(t)
	p.Fail(forgetest.Fault{Method: http.MethodGet, Status: http.StatusBadRequest})
	p.run(scored(80, 80))
	p.only(true)
	p.run(scored(80, 80))
	p.only(false)
}

func TestAnIssueLeftOpenBringsNoDropIntoANewMethod(t *testing.T) {
	t.Parallel()
	p, other := dropped(t), scored(50, 50)
	other.Mutation().Method = "mutmut"
	p.DenyWrites()
	p.run(other)
	reporttest.Contains(t, p.run(other).Message, "No drop: score 50.0% → 50.0%")
}
