package phpunit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// The mutants are numbered in the order of the numbers that they change.
const (
	inBootstrap = iota + 1
	earlyConstant
	inEarly
	inProvider
	lateConstant
	inLate
)

const sources = `
-- src/boot.php --
<?php function boot() { return 11; }
-- src/early.php --
<?php const A = 22; function early() { return 33; } function provider() { return 44; }
-- src/late.php --
<?php const B = 55; function late() { return 66; }
`

// A rig is a worker on stand-ins for PHP and PHPUnit.
type rig struct {
	t *testing.T
	*worker
	tool, php *fixture.Tool
}

func preparation(t *testing.T, suite engine.Suite) engine.Preparation {
	mutator := engine.Mutator{Name: "own", Language: "php"}
	for number := inBootstrap; number <= inLate; number++ {
		mutator.Rules = append(mutator.Rules, engine.Rule{Match: fmt.Sprint(11 * number), Replace: "0"})
	}
	found, err := php.Language.Find(t.Context(), engine.Search{Suite: suite, Files: suite.Workspace.Snapshot.Files(), Mutators: []engine.Mutator{mutator}})
	testcheck.Must(t, err)
	weaving, err := found.Weave(t.Context(), []int{1, 2, 3, 4, 5, 6})
	testcheck.Must(t, err)
	for _, mutant := range weaving.Plan.(*phpweave.Program).Mutants {
		mutant.Own = false
	}
	return engine.Preparation{Suite: suite, Mutants: found.Mutants, Weaving: weaving}
}

// newRig takes a command that each server runs as it starts.
func newRig(t *testing.T, atStart string) *rig {
	suite := fixture.Parse(t, sources).Suite("phpunit")
	suite.Environ = append(suite.Environ, "AT_START="+atStart, "TMPDIR="+suite.Workspace.Temp)
	r := &rig{t: t, tool: fixture.StandIn(t, &suite, "phpunit", phpunitScript), php: fixture.StandIn(t, &suite, "php", "reply")}
	fast, err := Runner.Prepare(t.Context(), preparation(t, suite))
	testcheck.Must(t, err)
	started, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, started.Close()) })
	r.worker = started.(*worker)
	r.php.Will("true", "true")
	return r
}

// hit is an event at which the probes of some mutants had fired.
func (r *rig) hit(event string, steps int, mutants ...int) string {
	var probes []int
	for _, mutant := range mutants {
		probes = append(probes, slices.IndexFunc(r.program.Probes, func(probe phpweave.Probe) bool { return slices.Contains(probe.Numbers, mutant) }))
	}
	text, _ := json.Marshal(probes)
	return fmt.Sprintf(`{"event":%q,"seconds":1,"steps":%d,"probes":%s}`, event, steps, text)
}

// try runs a trial, and checks what PHPUnit was asked, and that the files are as before.
func (r *rig) try(trial engine.Trial, reply string, asked ...string) *engine.TestRun {
	r.t.Helper()
	r.tool.Will(reply)
	run, err := r.Run(r.t.Context(), trial)
	testcheck.Must(r.t, err)
	fixture.Equal(r.t, requests(r.t, r.tool), asked)
	if changed, err := r.Workspace.Reset(); changed || err != nil {
		r.t.Errorf("%+v left the files changed: %v", trial, err)
	}
	return run
}

func (r *rig) says(steps ...string) string { return says(r.Suite, steps...) }

const (
	firstTrace     = "process"
	servesSuite    = "serve suite"
	servesSwitched = "serve switched suite"
)

func TestATraceTurnsProbesIntoMutants(t *testing.T) {
	t.Parallel()
	r := newRig(t, "")
	needs := func(id, target string) string {
		return fmt.Sprintf(`{"event":"start","test":{"id":%q,"requires":[%q]}}`, id, target)
	}
	run := r.try(engine.Trial{Trace: true}, `read -r source <src/late.php; case $source in *runtime.php*) ;; *) exit 1;; esac; `+r.says(
		r.hit("suite", 0, inProvider), "A::a#0=", r.hit("end", 2, inLate), "B::b=", r.hit("end", 3, inBootstrap), "B::b=", r.hit("end", 4, inEarly), r.hit("child", 0, inBootstrap),
		needs("C::method", "A::a"), "end", needs("C::whole", "B::class"), "end", needs("C::other", "B"), "end"), firstTrace)
	var got list
	for _, test := range run.Tests {
		got = append(got, fmt.Sprint(test.ID, test.Reached, test.Steps, test.Duration))
	}
	// A test that runs a file's code may read its constants.
	fixture.Expect(t, got, "A::a#0[5 6] 2 1s", "B::b[1 2 3] 7 2s", "C::method[5 6] 0 0s", "C::whole[1 2 3] 0 0s", "C::other[] 0 0s")
	fixture.Equal(t, run.Startup, map[string][]int{group: {inBootstrap, inProvider}})

	r.try(engine.Trial{Trace: true, Tests: list{"a"}}, r.says("1"), servesSuite, "serve traced suite", "traced suite tests=[a]")
	r.try(engine.Trial{Mutant: inProvider}, r.says("1"), "serve bootstrap", "bootstrap fast switchOn=4 quiet")
}

func TestATrialStartsFromTheLatestForkThatCanRunItsMutant(t *testing.T) {
	t.Parallel()
	r := newRig(t, "")
	passes := r.says("1", "done")
	r.try(engine.Trial{Trace: true}, r.says(r.hit("suite", 10), r.hit("done", 20)), firstTrace)
	run := r.try(engine.Trial{Mutant: inLate, Tests: list{"a"}, Steps: 70}, `cat src/late.php >&2; code=1; `+passes,
		servesSuite, servesSwitched, "switched suite fast switchOn=6 tests=[a] quiet")
	if !strings.Contains(run.Output, "return 0") || run.Failure == nil || !strings.Contains(r.tool.Notes()[2], `"stepLimit":2005000`) {
		t.Errorf("%s gave %+v", r.tool.Notes()[2], run)
	}
	run = r.try(engine.Trial{Mutant: inEarly, Tests: list{"a"}, Whole: true}, "code=1; "+r.says("1", `{"event":"leave","code":0}`), "switched suite fast switchOn=3 quiet")
	fixture.Expect(t, append(fixture.Outcomes(run), run.Output), "")
	r.try(engine.Trial{}, passes, "switched suite fast")
	r.try(engine.Trial{Mutant: earlyConstant}, passes, "serve bootstrap", "bootstrap fast switchOn=2 quiet")

	for reply, want := range map[string]string{"exit": "PHPUnit's server ended", r.says(`{"event":"suite","unmatched":["a"]}`): "PHPUnit has no test a", "echo x": "helper wrote"} {
		r.tool.Will(reply)
		_, err := r.Run(t.Context(), engine.Trial{})
		fixture.Refused(t, err, want)
	}
	r.tool.Will("sleep 600")
	run, err := r.Run(t.Context(), engine.Trial{Timeout: time.Millisecond})
	testcheck.Must(t, err)
	fixture.Equal(t, run.Failure.Kind, engine.Clock)
	r.try(engine.Trial{}, r.says(`{"event":"suite","unmatched":["a"]}`, assertion), servesSwitched, "switched suite fast")
}

func TestWhatNoForkCanRunGetsAProcess(t *testing.T) {
	t.Parallel()
	const rejects = "echo Errors parsing; false"
	for why, c := range map[string]struct {
		atStart, lint string
		mutant        int
		want          list
	}{
		"PHP can't fork":            {"exit", "true", inLate, list{servesSuite, "serve bootstrap", "process switchOn=6 quiet"}},
		"loading writes a file":     {"[ $from = bootstrap ] || : >litter", "true", inLate, list{servesSuite, "serve bootstrap", "bootstrap fast switchOn=6 quiet"}},
		"or a temporary one":        {`: >"$TMPDIR/litter"`, "true", inLate, list{servesSuite, "serve bootstrap", "bootstrap fast switchOn=6 quiet"}},
		"the switch is no good PHP": {"", "echo bad; " + rejects, inBootstrap, list{servesSuite, servesSuite, "serve bootstrap", "process switchOn=1 quiet"}},
		"or can't be checked":       {"", "false", inEarly, list{servesSuite, servesSuite, "serve bootstrap", "bootstrap fast switchOn=3 quiet"}},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, c.atStart)
			r.php.Will(c.lint, c.lint)
			run := r.try(engine.Trial{Mutant: c.mutant}, r.says("1"), c.want...)
			fixture.Equal(t, run.Note != "", c.atStart != "")
			fixture.Equal(t, strings.Contains(run.Note, "pcntl"), c.atStart == "exit")
			if c.atStart != "" {
				r.try(engine.Trial{Trace: true, Tests: list{"a"}}, r.says("1"), "process tests=[a]")
			}
		})
	}
}

func TestTheCompilerHasTheLastWordOnWhatBuilds(t *testing.T) {
	t.Parallel()
	r := newRig(t, "")
	r.try(engine.Trial{}, r.says("1"), servesSuite, servesSwitched, "switched suite fast")
	const rejects = "echo bad; echo Errors parsing; false"
	for lint, want := range map[string]engine.FailureKind{"true": engine.Crash, rejects: engine.Build, "false": engine.Build} {
		r.php.Will(lint)
		fixture.Equal(t, r.try(engine.Trial{Mutant: inLate}, r.says(parseError), "switched suite fast switchOn=6 quiet").Failure.Kind, want)
	}

	own := preparation(t, r.Suite)
	mutant := own.Weaving.Plan.(*phpweave.Program).Mutants[inEarly]
	mutant.Own = true
	r.php.Will("true", rejects)
	for _, want := range []map[int]string{nil, {inEarly: "bad"}} {
		fast, err := Runner.Prepare(t.Context(), own)
		testcheck.Must(t, err)
		fixture.Equal(t, fast.NotViable, want)
		fixture.Equal(t, mutant.Switchable, want == nil)
	}
	_, err := Runner.Prepare(t.Context(), own)
	fixture.Refused(t, err, "php -l ended with code 99")
}
