package mutate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

var remember = Method{Remember: true}

func TestAnUnchangedRerunRunsNoTestAndGivesAllAgain(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f alone", "a woven; a touch:1; b check:2 check:3")
	first := project.judge(t, remember)
	again := project.judge(t, remember)
	testcheck.Equal(t, project.runs(nil), "")
	testcheck.Equal(t, verdicts(again), []string{"Survived slowly cached", "Killed by t3 cached", "Killed by t3 slowly cached"})
	testcheck.Equal(t, again.Export("", again.Mutants), first.Export("", first.Mutants))
	testcheck.Equal(t, again.Notes, first.Notes)
	testcheck.Equal(t, project.progress, []int{3, 3})
	mentions(t, project.said, "nothing has changed")

	testcheck.Equal(t, verdicts(project.judge(t, Method{})), []string{"Survived slowly", "Killed by t3", "Killed by t3 slowly"})
}

func TestAnEditKeepsOnlyResultsThatNeverRanIt(t *testing.T) {
	t.Parallel()
	const tests = "a touch:1; b check:2; c touch:4; c boot:3; d check:5"
	project := newProject(t, "f !3; f; f; f; f alone; f", tests)
	project.judge(t, remember)
	// The first function's mutant runs the third, and the fourth's group starts with it.
	testcheck.Must(t, project.Write(lines("f !3; f; f strict; f; f alone; f"), lines(tests)))
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1", "Killed by t2 cached", "Survived", "Survived", "Killed by t5 slowly", "NoCoverage"})
	testcheck.Must(t, project.Write(lines("f !3; f; f strict; f; f alone; f strict"), lines(tests)))
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 cached", "Killed by t2 cached", "Survived cached", "Survived cached", "Killed by t5 slowly", "NoCoverage"})
}

func TestAChangeToWhatItsKillerUsedMakesAResultStale(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*project) error{
		"a data file":    func(p *project) error { return p.Add("data", "2") },
		"a file's mode":  func(p *project) error { return os.Chmod(filepath.Join(p.Root, "data"), 0o755) },
		"a dependency":   func(p *project) error { return p.Add("deps/lib", "2") },
		"the test block": func(p *project) error { p.request.Tests[0].Env = map[string]string{"A": "1"}; return nil },
		"the toolchain": func(p *project) error {
			p.Runner.Toolchain = func(context.Context, engine.Suite) (map[string]string, error) {
				return map[string]string{"toy": "2"}, nil
			}
			return nil
		},
		"an unknown toolchain": func(p *project) error {
			p.Runner.Toolchain = func(context.Context, engine.Suite) (map[string]string, error) { return nil, errors.New("gone") }
			return nil
		},
		"no toolchain": func(p *project) error { p.Runner.Toolchain = nil; return nil },
		"the killer":   func(p *project) error { return p.Write(lines("f; f"), lines("a check:1; a")) },
		"a damaged cache": func(p *project) (err error) {
			files, _ := filepath.Glob(filepath.Join(p.Cache, "projects/*/results/*"))
			for i, file := range files {
				data, _ := os.ReadFile(file)
				data[len(data)-1]++
				err = errors.Join(err, os.WriteFile(file, data[:len(data)*i], 0o600))
			}
			return err
		},
	} {
		project := newProject(t, "f; f", "a data:2 check:1; a")
		project.Language.Layout.Installed = func(folder string, _ func(string) bool) bool { return folder == "deps" }
		testcheck.Must(t, errors.Join(project.Add("data", "1"), project.Add("deps/lib", "1")))
		project.judge(t, remember)
		testcheck.Must(t, change(project))
		if got := verdicts(project.judge(t, remember))[0]; got != "Killed by t1" {
			t.Errorf("after %s: %s", name, got)
		}
	}
}

func TestAResultOutlivesNoEditUnlessItsTrialsWereFollowed(t *testing.T) {
	t.Parallel()
	reshape := func(change func(*engine.Weaving)) func(*project) {
		return func(p *project) {
			find := p.Language.Find
			p.Language.Find = func(ctx context.Context, search engine.Search) (*engine.Findings, error) {
				findings, err := find(ctx, search)
				weaving, _ := findings.Weave(ctx, nil)
				change(weaving)
				return findings, err
			}
		}
	}
	for name, spoil := range map[string]func(*project){
		"a worker lost the trail": func(p *project) {
			p.Meddle = func(_ toy.Run, run *engine.TestRun) error { run.Followed = false; return nil }
		},
		"there are no bodies":      reshape(func(weaving *engine.Weaving) { weaving.Bodies = nil }),
		"the edit is between them": reshape(func(weaving *engine.Weaving) { weaving.Bodies[1].Start = weaving.Bodies[1].End }),
		"the edit is after them":   reshape(func(weaving *engine.Weaving) { weaving.Bodies = weaving.Bodies[:1] }),
		"they overlap":             reshape(func(weaving *engine.Weaving) { weaving.Bodies[0].End += 2 }),
		"one is inside out":        reshape(func(weaving *engine.Weaving) { weaving.Bodies[1].End = 1 }),
		"one passes the end":       reshape(func(weaving *engine.Weaving) { weaving.Bodies[1].End += 2 }),
		"one is of no file":        reshape(func(weaving *engine.Weaving) { weaving.Bodies[0].File = "z" }),
	} {
		project := newProject(t, "f; f", "a check:1")
		spoil(project)
		project.judge(t, remember)
		testcheck.Must(t, project.Add(toy.CodeFile, "f\nf strict\n"))
		if got := verdicts(project.judge(t, remember))[0]; got != "Killed by t1" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestResultsFollowTheVariablesThatCanMatter(t *testing.T) {
	project := newProject(t, "f CI_NAMED", "a check:1")
	project.judge(t, remember)
	for name, want := range map[string]string{"OLDPWD": "Killed by t1 cached", "GITHUB_RUN_ID": "Killed by t1 cached", "STRICT": "Killed by t1", "CI_NAMED": "Killed by t1"} {
		t.Setenv(name, "7")
		testcheck.Equal(t, name+": "+verdicts(project.judge(t, remember))[0], name+": "+want)
	}
}

func TestOrdinaryWorkInAnotherCheckoutKeepsTheResultsThatItCannotAlter(t *testing.T) {
	t.Parallel()
	const code = "f; f; f; f"
	first := newProject(t, code, "a check:1 1s; a touch:2 1s; b touch:3 1ms; b check:4 1ms")
	first.judge(t, remember)
	other := newProject(t, code, "a check:1 1s; a touch:2 1s; b touch:3 1ms; b touch:4 1ms; a; b")
	other.Cache = first.Cache
	testcheck.Must(t, other.Add("README", "new"))
	want := []string{"Killed by t1 cached", "Survived cached", "Survived", "Survived"}
	if runtime.GOOS != "linux" {
		want = []string{"Killed by t1", "Survived", "Survived", "Survived"}
	}
	testcheck.Equal(t, verdicts(other.judge(t, remember)), want)
}

func TestAPullRequestUsesTheBranchsResultsAndNeverTheReverse(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f", "a check:1")
	project.judge(t, remember)
	testcheck.Must(t, project.Write(lines("f; f"), lines("a check:1; b check:2")))
	project.event = "pull_request"
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 cached", "Killed by t2"})
	project.event = "push"
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 cached", "Killed by t2"})
}

func TestAStaleKillTriesItsLastKillerFirst(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a touch:1 10ms; a touch:1 10ms; a data:1 check:1 1s")
	project.judge(t, remember)
	testcheck.Must(t, project.Add(toy.DataFile, "new"))
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t3"})
	testcheck.Equal(t, project.runs(of(1)), "1:t3? 1:t3 1:t3")
}

func TestAResultDependsOnWhatItsGroupsRunAtStartUp(t *testing.T) {
	t.Parallel()
	const tests = "a touch:1 boot:3; b touch:1 touch:2 boot:3 boot:4; c touch:5"
	project := newProject(t, "f; f; f; f; f", tests)
	// A worker may leave out what ran at start-up.
	project.Meddle = func(_ toy.Run, run *engine.TestRun) error {
		run.Entered = append(slices.DeleteFunc(run.Entered, func(mark int) bool { return mark > 12 }), 1)
		return nil
	}
	project.judge(t, remember)
	for _, code := range []string{"f; f; f; f strict; f", "f; f; f strict; f strict; f"} {
		testcheck.Must(t, project.Write(lines(code), lines(tests)))
		got := verdicts(project.judge(t, remember))
		testcheck.Equal(t, []string{got[0], got[1], got[4]}, []string{"Survived", "Survived", "Survived cached"})
	}
}

func TestACachedKillIsJudgedAgainOnceItsTestProvesFlaky(t *testing.T) {
	t.Parallel()
	const tests = "a touch:1; a touch:2"
	project := newProject(t, "f; f", tests)
	project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		if asked.Mutant == 1 {
			fail(run, "t1")
		}
		return nil
	}
	testcheck.Equal(t, verdicts(project.judge(t, remember))[0], "Killed by t1")
	project.Meddle = func(_ toy.Run, run *engine.TestRun) error {
		if len(project.Runs) == 1 {
			fail(run, "t1")
		}
		return nil
	}
	testcheck.Must(t, project.Add("README", ""))
	testcheck.Equal(t, verdicts(project.judge(t, remember))[0], "Survived")
}

func TestAnAuditsCorrectionOutlivesTheRun(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f", "a touch:1")
	project.Meddle = func(asked toy.Run, run *engine.TestRun) error {
		if asked.Mutant == 1 && !asked.Woven {
			fail(run, "t1")
		}
		return nil
	}
	_, err := project.measure(t, func(analysis *Analysis) error {
		err := analysis.Test(t.Context(), analysis.Mutants, remember)
		_, disagreements, auditErr := analysis.Audit(t.Context(), analysis.Mutants, 1)
		testcheck.Equal(t, len(disagreements), 1)
		return errors.Join(err, auditErr)
	})
	testcheck.Must(t, err)
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 slowly"})
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 slowly cached"})
}

func TestAnUndecidedMutantGetsAnotherChance(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f", "a check:1 check:2")
	project.Meddle = func(asked toy.Run, _ *engine.TestRun) error {
		if asked.Mutant == 2 {
			return errors.New("out of memory")
		}
		return nil
	}
	project.judge(t, remember)
	project.Meddle = nil
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 cached", "Killed by t1"})
}

func TestAnInterruptedRunResumes(t *testing.T) {
	t.Parallel()
	project := newProject(t, "f; f; f", "a check:1 check:2 check:3")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	project.Meddle = func(asked toy.Run, _ *engine.TestRun) error {
		if asked.Mutant == 3 {
			stop()
		}
		return nil
	}
	first, err := project.measure(t, func(analysis *Analysis) error { return analysis.Test(ctx, analysis.Mutants, remember) })
	testcheck.Equal(t, errors.Is(err, context.Canceled), true)
	testcheck.Equal(t, verdicts(first), []string{"Killed by t1", "Killed by t1", "Pending"})
	testcheck.Equal(t, verdicts(project.judge(t, remember)), []string{"Killed by t1 cached", "Killed by t1 cached", "Killed by t1"})
}
