package mutate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestARunSaysWhatItDoesAndLeavesNoWorkspaceOpen(t *testing.T) {
	t.Setenv("CUPEL_ISOLATION", "none")
	for _, jobs := range []int{1, 3} {
		project := newProject(t, "f; f alone; f rejected; f; f; f pragma", "a check:1 check:2 touch:4; b check:5")
		project.jobs = jobs
		find := project.Language.Find
		project.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
			findings, err := find(ctx, search)
			findings.Mutants[5].Status = schema.Ignored
			return findings, err
		}
		analysis := project.judge(t, Method{})
		testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1", "Killed by t1 slowly", "CompileError", "Survived", "Killed by t2", "Ignored"})
		testcheck.Equal(t, project.said, []string{"building toy with 5 mutants", "3 mutants to judge with 2 tests", "1 mutant on the reference path"})
		testcheck.Equal(t, project.progress, []int{1, 2, 3, 4, 4, 5, 5})
		testcheck.Equal(t, analysis.Notes, nil)
		open, _ := filepath.Glob(filepath.Join(analysis.Session.Store.Dir, "w*", "scratch"))
		testcheck.Equal(t, open, nil)
	}
}

func TestATestThatWeavingUpsetsStillJudges(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f; f", "a woven check:1; a check:2 touch:3")
	analysis := project.judge(t, Method{})
	testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1 slowly", "Killed by t2", "Survived slowly", "NoCoverage slowly"})
	testcheck.Equal(t, project.runs(of(3)), "3:t2 3:t1=")
	testcheck.Equal(t, len(analysis.Notes), 1)
	mentions(t, analysis.Notes, "list them in `mutation_unsafe`: t1.")
}

func TestAFastPathThatDoesNotWorkCostsTimeNotTruth(t *testing.T) {
	t.Parallel()
	broken := errors.New("it is broken")
	onTrace := func(change func(*engine.TestRun) error) func(*project) {
		return func(p *project) {
			p.Meddle = func(asked toy.Run, run *engine.TestRun) error {
				if asked.Trace {
					return change(run)
				}
				return nil
			}
		}
	}
	prepare := func(fast *engine.FastPath, err error) func(*project) {
		return func(p *project) {
			p.Runner.Prepare = func(context.Context, engine.Preparation) (*engine.FastPath, error) { return fast, err }
		}
	}
	for _, test := range []struct {
		want  string
		spoil func(*project)
	}{
		{"it is broken", prepare(nil, broken)},
		{"it is broken", prepare(&engine.FastPath{Start: func(context.Context, engine.Suite) (engine.Worker, error) { return nil, broken }}, nil)},
		{"it is broken", onTrace(func(*engine.TestRun) error { return broken })},
		{"the woven suite ran no test", onTrace(func(run *engine.TestRun) error { run.Tests = nil; return nil })},
		{"the woven tests fail: no import\nprinted", onTrace(func(run *engine.TestRun) error {
			run.Failure, run.Output = &engine.Failure{Message: "no import"}, "printed"
			return nil
		})},
	} {
		project := newProject(t, "f; f", "a check:1")
		test.spoil(project)
		analysis := project.judge(t, Method{Remember: true})
		testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1 slowly", "Survived slowly"})
		testcheck.Equal(t, analysis.Notes, []string{"The fast path does not work here, so each mutant runs the whole suite: " + test.want})
		mentions(t, project.said, test.want)
		// Such a run gets another chance.
		testcheck.Equal(t, verdicts(project.judge(t, Method{Remember: true})), verdicts(analysis))
	}
}

func TestTheReferencePathRunsTheSelectionWithEachMutantWritten(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f", "a check:1; a check:2")
	project.request.Tests[0].Timeout.Duration = time.Hour
	analysis := project.judge(t, Method{Reference: true, Remember: true, Selection: engine.Selection{IDs: []string{"t2"}}})
	testcheck.Equal(t, verdicts(analysis), []string{"Survived", "Killed by t2"})
	testcheck.Equal(t, project.runs(nil), "0:t2= 1:t2= 2:t2= 2:t2= 2:t2= 0:t2=")
	baseline, trial, control := project.Runs[0], project.Runs[1], project.Runs[5]
	if baseline.Timeout != time.Hour || baseline.FailFast || !trial.FailFast || trial.Timeout < 5*time.Second || control.Timeout != 10*trial.Timeout {
		t.Errorf("%+v", project.Runs)
	}

	project.Runner.Prepare = nil
	testcheck.Equal(t, verdicts(project.judge(t, Method{})), []string{"Killed by t1", "Killed by t2"})
}

func TestTheCompilerSaysWhetherAFailureOutsideTestsIsAKill(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f; f", "a check:4")
	project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		if asked.Mutant > 0 && asked.Mutant < 4 {
			run.Failure = &engine.Failure{Kind: engine.Build, Message: "no build"}
		}
		return nil
	}
	project.Language.Compiles = func(_ context.Context, suite engine.Suite, changed string) (bool, error) {
		text, err := os.ReadFile(filepath.Join(suite.Path(), changed))
		if strings.Index(string(text), "F") == 4 {
			err = errors.New("no compiler")
		}
		return text[0] == 'F', err
	}
	testcheck.Equal(t, verdicts(project.judge(t, Method{Reference: true})), []string{"Killed", "CompileError", "RuntimeError", "Killed by t1"})
}

func TestARedBaselineNamesItsTestsOnEitherPath(t *testing.T) {
	t.Parallel()
	for _, method := range []Method{{}, {Reference: true}} {
		project := newProject(t, "f", "a check:1; a need; a need")
		project.Meddle = func(_ toy.Run, run *engine.TestRun) error {
			run.Tests[1].Name, run.Tests[1].File, run.Tests[1].Line, run.Tests[1].Failure = "needy", "tests.toy", 2, &engine.Failure{Message: "no gift\n"}
			run.Output = "printed\n"
			return nil
		}
		analysis, err := project.try(t, method)
		red, _ := errors.AsType[*RedBaseline](err)
		testcheck.Equal(t, err.Error(), "the tests fail without any mutant, first needy")
		testcheck.Equal(t, red.Baseline, schema.Baseline{Output: "printed", Tests: []schema.FailedTest{{Name: "needy", File: "tests.toy", Line: 2, Message: "no gift"}, {Name: "t3", File: toy.TestFile, Line: 3}}})
		testcheck.Equal(t, verdicts(analysis), []string{"Pending"})
		testcheck.Equal(t, analysis.Notes, nil)
	}
}

func TestASuiteThatCannotJudgeSaysWhatToDo(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "")
	refusal := func() error { _, err := project.try(t, Method{}); return err }
	testcheck.Equal(t, refusal().Error(), `the toy runner found no test in ".". If they need a variable or another command, set `+"`env` or `command`"+` in a test block of policy.hcl.`)
	project.request.Tests[0].Command = []string{"toy"}
	testcheck.Equal(t, refusal().Error(), `the toy runner found no test in "."`)

	project.Runner.Advise = func(engine.Suite, *engine.TestRun) string { return "Install it." }
	for output, want := range map[string]string{"printed": "printed\nno module", "error: no module": "error: no module"} {
		project.Meddle = func(_ toy.Run, run *engine.TestRun) error {
			run.Failure, run.Output = &engine.Failure{Message: "no module\n"}, output
			return nil
		}
		err := refusal()
		red, _ := errors.AsType[*RedBaseline](err)
		testcheck.Equal(t, []string{err.Error(), red.Output}, []string{"the tests fail without any mutant. Install it.", want})
	}
	project.Meddle = func(toy.Run, *engine.TestRun) error { return errors.New("no interpreter") }
	testcheck.Equal(t, refusal().Error(), "no interpreter")

	// A command's exit code is all that it has to give.
	project.Meddle, project.Runner.Language, project.Runner.Prepare = nil, "", nil
	testcheck.Must(t, refusal())
}

func TestAnAuditCorrectsAWrongResult(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f; f; f alone; f rejected", "a check:1 touch:2 check:3 check:4")
	_, err := project.measure(t, func(analysis *Analysis) error {
		testcheck.Must(t, analysis.Test(t.Context(), analysis.Mutants, Method{}))
		wrong, unbuilt := analysis.Mutants[0], analysis.Mutants[1]
		wrong.Status, wrong.KilledBy = schema.NoCoverage, nil
		project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
			switch asked.Mutant {
			case 2:
				failWith(engine.Build, run)
			case 3:
				return errors.New("can't tell")
			}
			return nil
		}
		checked, disagreements, err := analysis.Audit(t.Context(), analysis.Mutants, 9)
		slices.SortFunc(disagreements, func(a, b schema.Disagreement) int { return strings.Compare(string(a.Fast), string(b.Fast)) })
		testcheck.Equal(t,

			disagreements, []schema.Disagreement{
				{ID: wrong.ID, Fast: schema.NoCoverage, Reference: schema.Killed}, {ID: unbuilt.ID, Fast: schema.Survived, Reference: schema.CompileError},
			})

		testcheck.Equal(t, checked, 3)
		testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1", "CompileError", "Killed by t1", "Killed by t1", "NoCoverage slowly", "CompileError"})
		mentions(t, project.said, "auditing 4 results")
		mentions(t, project.said, "THE AUDIT DISAGREES on "+wrong.ID+" at code.toy:1")
		return err
	})
	testcheck.Must(t, err)
}

func TestHalfOfAnAuditIsUndetectedWhereThereAreEnough(t *testing.T) {
	t.Parallel()
	fast := &target{runner: toy.New(t, nil, nil).Runner}
	sample := func(seed uint64, killed, survived, size int) []*Mutant {
		var judged []*Mutant
		for i := range killed + survived {
			judged = append(judged, &Mutant{Line: i, target: fast})
			if judged[i].Status = schema.Survived; i < killed {
				judged[i].Status = schema.Killed
			}
		}
		return (&Analysis{Request: Request{Session: &engine.Session{Options: engine.Options{Seed: &seed}}}}).sample(judged, size)
	}
	for counts, want := range map[[3]int]string{{4, 4, 3}: "SSK", {4, 4, 4}: "SSKK", {1, 5, 5}: "SSSSK", {5, 1, 4}: "SKKK", {1, 1, 5}: "SK"} {
		got := ""
		for _, mutant := range sample(1, counts[0], counts[1], counts[2]) {
			got += string(mutant.Status[0])
		}
		testcheck.Equal(t, got, want)
	}
	picks := func(seed uint64) (lines []int) {
		for _, mutant := range sample(seed, 6, 0, 4) {
			lines = append(lines, mutant.Line)
		}
		return lines
	}
	if !slices.Equal(picks(1), picks(1)) || slices.Equal(picks(1), picks(2)) {
		t.Error("the seed does not decide the sample")
	}
}
