package engine

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/schema"
)

func TestVerdictsReadOutputs(t *testing.T) {
	r := newRig(t, `
		gauge "a" { value = 7 }
		verdict "check" "high" {
			holds    = gauge.a.reading > 5 && gauge.a.unit == null
			severity = "warning"
		}
		verdict "check" "soft" {
			holds    = gauge.a.reading > 9
			severity = "warning"
		}
		verdict "check" "unasked" {
			when  = gauge.a.reading > 9
			holds = false
		}
		verdict "check" "chained" { holds = verdict.check.soft.status == "warn" && verdict.check.high.message == "fine" }
		verdict "memory" "m" {}`)
	results := r.run(Options{})
	r.expect(results, 0, "gauge.a passed", "verdict.check.high passed", "verdict.check.soft passed", "verdict.check.unasked skipped",
		"verdict.check.chained passed", "verdict.memory.m passed")
	r.equal(map[string]schema.Verdict{
		"check.high": {Status: schema.Pass, Message: "fine"}, "check.chained": {Status: schema.Pass, Message: "fine"}, "check.soft": {Status: schema.Warn},
		"check.unasked": {Status: schema.Skipped, Message: "its `when` is false"}, "memory.m": {Status: schema.Warn, Message: "saw [a]"},
	}, results.Verdicts)

	r.policy = strings.ReplaceAll(r.policy, "warning", "error")
	results = r.run(Options{})
	r.equal(1, results.ExitCode())
	r.because(results, "verdict.check.soft", "the verdict failed")
}

func TestAVerdictThatCannotJudgeSaysWhy(t *testing.T) {
	r := newRig(t, `
		gauge "a" { value = 7 }
		verdict "check" "unmeasured" { holds = startswith(gauge.a.unit, "k") }
		verdict "check" "undecided" { when = startswith(gauge.a.unit, "k") }
		verdict "check" "miswritten" { holds = [true][gauge.a.reading] }
		verdict "check" "empty" {}`)
	results := r.run(Options{})
	r.expect(results, 3, "gauge.a passed", "verdict.check.unmeasured skipped", "verdict.check.undecided skipped",
		"verdict.check.miswritten errored", "verdict.check.empty errored")
	r.because(results, "verdict.check.unmeasured", "nothing to judge")
	r.because(results, "verdict.check.undecided", "needs a result that this run does not have")
	r.because(results, "verdict.check.miswritten", "Invalid index")
	r.equal(schema.Verdict{Status: schema.Skipped, Message: "no condition"}, results.Verdicts["check.empty"])
}

func TestAnErrorSkipsDependentsAndNamesItsRootButReportsRun(t *testing.T) {
	r := newRig(t, `
		world "old" { source = "armed" }
		gauge "a" { world = world.old }
		gauge "b" { value = 1 }
		verdict "check" "a" { holds = gauge.a.reading > 0 }
		verdict "memory" "a" { of = gauge.a }
		report "file" "log" { depends_on = [verdict.check.a] }`)
	results := r.run(Options{})
	r.expect(results, 3, "world.old errored", "gauge.a skipped world.old", "gauge.b passed", "verdict.check.a skipped world.old",
		"verdict.memory.a passed", "report.file.log passed")
	r.because(results, "world.old", "run `cupel arm`")
}

func TestAStageThatBreaksLeavesTheOthersTheirResults(t *testing.T) {
	r := newRig(t, `
		gauge "broken" { does = "break" }
		gauge "unplanned" { does = "misplan" }
		gauge "garbled" { does = "babble" }
		gauge "sound" { tasks = ["bad", "good"] }`)
	results := r.run(Options{})
	r.expect(results, 3, "gauge.broken errored", "gauge.unplanned errored", "gauge.garbled errored",
		"gauge.sound/bad errored", "gauge.sound/good passed", "gauge.sound passed")
	r.because(results, "gauge.unplanned", "no plan")
	r.because(results, "gauge.garbled", `the output "reading"`)
	r.equal([]string{"garbled", "sound"}, results.Names("gauge"))
}

func TestAFindingOutranksAnErrorAndStillFeedsVerdicts(t *testing.T) {
	r := newRig(t, `
		gauge "a" { does = "find" }
		gauge "b" { does = "break" }
		verdict "check" "a" { holds = gauge.a.reading == 0 }`)
	r.expect(r.run(Options{}), 1, "gauge.a failed", "gauge.b errored", "verdict.check.a passed")
}

func TestAdvisoryWorkMeetsItsWorldsErrorsItself(t *testing.T) {
	r := newRig(t, `
		world "old" { source = "armed" }
		gauge "first" { does = "break" }
		gauge "a" {
			world = world.old
			does  = "advise"
		}
		gauge "b" {
			depends_on = [gauge.first]
			does       = "advise"
		}`)
	r.expect(r.run(Options{}), 3, "gauge.first errored", "gauge.a passed", "gauge.b skipped gauge.first")
}

func TestAUsageErrorInAStepEndsTheRunWithNoResult(t *testing.T) {
	r := newRig(t, `gauge "a" { does = "misuse" }`)
	session := r.session(Options{})
	_, err := session.Execute(t.Context(), nil)
	r.refusesUsage(err, "no such mutant")
	r.equal(map[string]string{".gitignore": "*\n"}, r.contents(session.Out))
}

func TestTasksShareTheJobLimitAndEndBeforeTheirStage(t *testing.T) {
	r := newRig(t, `gauge "a" { tasks = ["1", "2", "3"] }`)
	results := r.run(Options{Jobs: 1})
	r.equal(append(slices.Repeat([]string{"begin task", "end task"}, 3), "finish a"), r.events)
	if task, _ := results.Step("gauge.a/1"); task.Seconds == 0 {
		t.Error("the task's time is not recorded")
	}
}

func TestReportsTakeTurnsOnceTheResultsAreSaved(t *testing.T) {
	r := newRig(t, `
		gauge "a" {}
		report "file" "one" {}
		report "file" "two" {}`)
	files := r.contents(r.run(Options{}).Dir)
	r.equal([]string{"finish a", "begin one", "end one", "begin two", "end two"}, r.events)
	r.equal([]string{"1", "1"}, []string{files["one"], files["two"]})
}

func TestAnInterruptedRunWritesWhatItKnowsAndSendsNothing(t *testing.T) {
	r := newRig(t, `
		gauge "a" { does = "interrupt" }
		verdict "check" "a" { holds = gauge.a.reading > 0 }
		report "file" "log" {}
		report "post" "chat" {}`)
	results := r.run(Options{Publish: true})
	r.expect(results, 130, "gauge.a interrupted", "verdict.check.a skipped", "report.file.log passed", "report.post.chat skipped")
	r.equal([]string{"a"}, results.Names("gauge"))
}

func TestAPluginCannotChangeTheResultsItIsShown(t *testing.T) {
	r := newRig(t, `
		gauge "a" {}
		tally "a" {}
		verdict "check" "a" { holds = true }
		report "vandal" "v" {}`)
	r.extra = []Plugin{&Report{Kind: schema.Kind{Name: "vandal"}, Write: func(_ context.Context, _ *Call, results *Results) (map[string][]byte, error) {
		for _, blocks := range results.Stages {
			clear(blocks)
		}
		clear(results.Stages)
		clear(results.Verdicts)
		return nil, nil
	}}}
	results := r.run(Options{})
	r.equal([]int{1, 1, 1}, []int{len(results.Names("gauge")), len(results.Names("tally")), len(results.Verdicts)})
}

func TestJobSlotsAreCountedAndAWaitEndsWithItsCause(t *testing.T) {
	r := newRig(t, "")
	session := r.session(Options{Jobs: 2})
	release, err := session.Acquire(t.Context())
	r.must(err)
	gets := func(acquire func(context.Context) (func(), error)) bool {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		release, err := acquire(ctx)
		if err == nil {
			release()
		}
		return err == nil
	}
	r.equal([]bool{false, true}, []bool{gets(session.AcquireAll), gets(session.Acquire)})
	release()
	release()
	_, err = session.AcquireAll(t.Context())
	r.must(err)
	r.equal(false, gets(session.Borrow))

	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("out of time"))
	_, err = session.Acquire(ctx)
	r.refuses(err, "out of time")
}

type listener struct{ silence }

func TestASessionFillsInOnlyTheOptionsThatAreLeftOut(t *testing.T) {
	r := newRig(t, "")
	bare := r.session(Options{})
	r.equal([]any{runtime.GOMAXPROCS(0), "", true, true}, []any{bare.Jobs, bare.Getenv("PATH"), bare.Stdout == io.Discard, bare.Observer != nil})
	var stdout strings.Builder
	full := r.session(Options{Jobs: 7, Getenv: strings.ToLower, Stdout: &stdout, Observer: listener{}})
	r.equal([]any{7, "path", true, true}, []any{full.Jobs, full.Getenv("PATH"), full.Stdout == &stdout, full.Observer == listener{}})

	r.write(map[string]string{"file": ""})
	_, err := NewSession(bare.Plugins, bare.Policy, Options{Root: r.root, CacheDir: r.root + "/file"})
	r.refuses(err, "CUPEL_CACHE_DIR")
}
