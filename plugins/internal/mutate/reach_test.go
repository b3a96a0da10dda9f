package mutate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestAMutantBehindACacheThatOutlivesTrialsIsWrittenInstead(t *testing.T) {
	t.Parallel()
	for _, tests := range []string{"a check:1 touch:2", "a boot:1 peek:1 touch:2"} {
		project := newProject(t, "f; f", tests)
		// Only the first trace runs the first function. Later trials find its result stored.
		project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
			if asked.Woven && len(project.Runs) > 1 {
				isFirst := func(number int) bool { return number == 1 }
				run.Tests[0].Status, run.Tests[0].Reached = engine.TestPassed, slices.DeleteFunc(run.Tests[0].Reached, isFirst)
				run.Startup["a"] = slices.DeleteFunc(run.Startup["a"], isFirst)
			}
			return nil
		}
		analysis := project.judge(t, Method{})
		testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1 slowly", "Survived"})
		mentions(t, analysis.Notes, "a cache may hide it")
	}
}

func TestAFileThatTheReferencePathNeverRunsIsUncovered(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a touch:1")
	testcheck.Must(t, project.Add("unused.toy", "f\n"))
	analysis := project.judge(t, Method{Reference: true})
	testcheck.Equal(t, verdicts(analysis), []string{"Survived", "NoCoverage"})
	mentions(t, analysis.Notes, "these files are broken, so their mutants count as uncovered: unused.toy.")
}

func TestAMutantWithoutASwitchKeepsItsCoverage(t *testing.T) {
	t.Parallel()
	analysis := newProject(t, "f alone; f alone", "a touch:1").judge(t, Method{})
	testcheck.Equal(t, verdicts(analysis), []string{"Survived slowly", "NoCoverage slowly"})
	testcheck.Equal(t, analysis.Mutants[0].CoveredBy, []int32{0})
}

func TestOneFileThatCannotBeWovenCostsOnlyItsOwnMutants(t *testing.T) {
	t.Parallel()
	for _, complaint := range []string{"w2.toy: bad syntax", "something is wrong"} {
		project := newProject(t, "f; f", "a check:1")
		testcheck.Must(t, errors.Join(project.Add("w1.toy", "f\n"), project.Add("w2.toy", "f\n"), project.Add("w3.toy", "f\n")))
		find := project.Language.Find
		project.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
			findings, err := find(ctx, search)
			findings.Weave = func(_ context.Context, numbers []int) (*engine.Weaving, error) {
				if slices.ContainsFunc(numbers, func(number int) bool { return findings.Mutants[number-1].File == "w2.toy" }) {
					return nil, errors.New(complaint)
				}
				return &engine.Weaving{Files: map[string][]byte{"switch": nil}}, nil
			}
			return findings, err
		}
		analysis := project.judge(t, Method{})
		var slow []string
		for _, mutant := range analysis.Mutants {
			if mutant.FellBack {
				slow = append(slow, mutant.File)
			}
		}
		testcheck.Equal(t, slow, []string{"w2.toy"})
		testcheck.Equal(t, verdicts(analysis)[:2], []string{"Killed by t1", "NoCoverage"})
		mentions(t, strings.Join(analysis.Notes, "\n"), "woven into w2.toy, so each mutant there runs the whole suite: "+complaint)
	}
}

func TestAPanicInARunnerIsAnError(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f", "a check:1 check:2")
	project.Meddle = func(asked toy.Run, _ *engine.TestRun) error {
		if asked.Mutant == 2 {
			panic("out of range")
		}
		return nil
	}
	analysis, err := project.try(t, Method{})
	mentions(t, err, "panic: out of range")
	testcheck.Equal(t, verdicts(analysis), []string{"Killed by t1", "Pending"})
}
