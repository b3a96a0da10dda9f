package mutate

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// monorepo has two suites, whose tests have the same names in another order.
func monorepo(t *testing.T) *project {
	project := newProject(t, "f", "a")
	project.request.Tests = []engine.Test{{Runner: "toy", Dir: "api"}, {Runner: "toy", Dir: "web"}}
	testcheck.Must(t, errors.Join(project.Add("api/code.toy", "f\nf\n"), project.Add("api/tests.toy", "\n\na check:1 touch:2\n"),
		project.Add("web/code.toy", "f\nf # pragma: no mutate\nf\n"), project.Add("web/tests.toy", "a touch:1\na check:3\n")))

	return project
}

func TestEachSuiteJudgesItsOwnMutantsAndIsRememberedApart(t *testing.T) {
	t.Parallel()
	project := monorepo(t)
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t3", "Survived", "Survived", "NoCoverage", "Killed by t2"})

	analysis, err := project.measure(t, func(analysis *Analysis) error { return analysis.Test(t.Context(), analysis.Mutants[2:], remember) })
	testcheck.Must(t, err)
	testcheck.Equal(t, verdicts(analysis), []string{"Pending", "Pending", "Survived cached", "NoCoverage cached", "Killed by t2 cached"})
	open, _ := filepath.Glob(filepath.Join(analysis.Session.Store.Dir, "w*", "scratch"))
	testcheck.Equal(t, open, nil)

	analysis, err = project.measure(t, func(analysis *Analysis) error {
		analysis.Mutants[2].target.tests.number(schema.TestName{Name: "earlier"})
		return analysis.Test(t.Context(), analysis.Mutants[2:], remember)
	})
	testcheck.Must(t, err)
	testcheck.Equal(t, verdicts(analysis)[4], "Killed by t2 cached")
	testcheck.Equal(t, analysis.Mutants[2].target.tests.list[analysis.Mutants[2].CoveredBy[0]].Name, "t1")
}

func TestOnlyTheChosenMutantsAreWovenAndASurveyCanBeTestedAgain(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f", "a check:1 check:2 check:3")
	var woven [][]int
	_, err := project.measure(t, func(analysis *Analysis) error {
		findings, mutants := analysis.targets[0].findings, analysis.Mutants
		weave := findings.Weave
		findings.Weave = func(ctx context.Context, numbers []int) (*engine.Weaving, error) {
			if woven = append(woven, numbers); len(numbers) == 1 {
				return nil, errors.New("no weaving")
			}
			return weave(ctx, numbers)
		}
		testcheck.Must(t, errors.Join(analysis.Test(t.Context(), []*Mutant{mutants[2], mutants[0]}, remember), analysis.Test(t.Context(), mutants, remember)))
		testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1", "Killed by t1 slowly", "Killed by t1"})
		mentions(t, analysis.Notes, "no weaving")

		findings.Weave, mutants[0].Status = nil, schema.Pending
		defer func() { testcheck.Equal(t, verdicts(analysis)[0], "Killed by t1") }()
		return analysis.Test(t.Context(), mutants, Method{})
	})
	testcheck.Must(t, err)
	testcheck.Equal(t, woven, [][]int{{1, 3}, {2}})
}

func TestAnOutsideToolGetsEachSuitesChosenFilesAndThePragmaStillHolds(t *testing.T) {
	t.Parallel()
	project := monorepo(t)
	find := project.Language.Find
	project.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
		findings, err := find(ctx, search)
		findings.Comments = map[string][][2]int{"web/code.toy": {{4, 23}}}
		return findings, err
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var comments map[string][][2]int
	tool := &engine.MutationTool{Name: "outside", Language: "toy", Run: func(_ context.Context, search engine.Search, _ int) (*engine.Findings, error) {
		if comments != nil {
			stop()
		}
		return &engine.Findings{Comments: comments, Mutants: []schema.Mutant{{File: search.Files[0], Start: 2, End: 3, Replacement: "x", Status: schema.Killed}}}, nil
	}}
	delegate := func(files ...string) (*Analysis, error) {
		return project.measure(t, func(analysis *Analysis) error {
			return analysis.Delegate(ctx, tool, func(file string) bool { return slices.Contains(files, file) })
		})
	}
	analysis, err := delegate("api/code.toy", "web/code.toy")
	testcheck.Must(t, err)
	testcheck.Equal(t, verdicts(analysis), []string{"Killed", "Ignored"})
	testcheck.Equal(t, project.said, []string{"running outside on 1 file", "running outside on 1 file"})

	comments = map[string][][2]int{}
	analysis, err = delegate("web/code.toy")
	testcheck.Equal(t, errors.Is(err, context.Canceled), true)
	testcheck.Equal(t, verdicts(analysis), []string{"Killed"})
}

func TestASearchThatFailsInOneSuiteGoesNoFurther(t *testing.T) {
	t.Parallel()
	project := monorepo(t)
	project.Language.Find = func(_ context.Context, search engine.Search) (*engine.Findings, error) {
		return &engine.Findings{}, map[string]error{"api": errors.New("no parser")}[search.Suite.Dir]
	}
	_, err := project.try(t, Method{})
	mentions(t, err, "no parser")
}
