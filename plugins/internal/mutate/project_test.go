package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// A project is a toy one, with what its runs ask for and say.
type project struct {
	*toy.Project
	request Request
	jobs    int
	event   string
	extra   []engine.Plugin

	saying   sync.Mutex
	said     []string
	progress []int
}

func (p *project) Say(_, text string) {
	p.saying.Lock()
	defer p.saying.Unlock()
	p.said = append(p.said, text)
}

func (p *project) Progress(_ string, done, _ int, _ string) { p.progress = append(p.progress, done) }

func mentions(t *testing.T, text any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(text), want) {
		t.Errorf("want %q in %v", want, text)
	}
}

// newProject takes lines that semicolons divide.
func newProject(t *testing.T, code, tests string) *project {
	return &project{Project: toy.New(t, lines(code), lines(tests)), jobs: 1, request: Request{Tests: []engine.Test{{Runner: "toy", Dir: "."}}}}
}

func lines(text string) []string { return strings.Split(text, "; ") }

// measure finds the mutants and lets test judge them.
func (p *project) measure(t testcheck.Fataler, test func(*Analysis) error) (*Analysis, error) {
	p.Runs, p.said, p.progress = nil, nil, nil
	registry, err := engine.NewRegistry(append([]engine.Plugin{p.Language, p.Runner}, p.extra...)...)
	testcheck.Must(t, err)
	request := p.request
	request.Session, err = engine.NewSession(registry, &schema.Policy{}, engine.Options{Root: p.Root, CacheDir: p.Cache, Jobs: p.jobs, Observer: p, Run: schema.Run{Event: p.event}})
	testcheck.Must(t, err)
	defer request.Session.Close()
	request.World, err = request.Session.World(context.Background(), "")
	testcheck.Must(t, err)
	analysis, err := Find(context.Background(), request)
	if err != nil {
		return nil, err
	}
	defer analysis.Close()
	return analysis, test(analysis)
}

func (p *project) try(t testcheck.Fataler, method Method) (*Analysis, error) {
	return p.measure(t, func(analysis *Analysis) error { return analysis.Test(context.Background(), analysis.Mutants, method) })
}

func (p *project) judge(t testcheck.Fataler, method Method) *Analysis {
	t.Helper()
	analysis, err := p.try(t, method)
	testcheck.Must(t, err)
	return analysis
}

// runs describes the runs so far that chosen picks, as "MUTANT:TESTS" with marks for
// the reference path (=), a trace (~), a probe (?) and a fresh process (^).
func (p *project) runs(chosen func(toy.Run) bool) string {
	var all []string
	for _, run := range p.Runs {
		if chosen != nil && !chosen(run) {
			continue
		}
		text := fmt.Sprint(run.Mutant, ":", strings.Join(run.Tests, ","))
		if run.Whole {
			text = fmt.Sprint(run.Mutant, ":whole")
		}
		for i, set := range []bool{!run.Woven, run.Trace, run.Probe, run.Fresh} {
			if set {
				text += "=~?^"[i : i+1]
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

func of(mutant int) func(toy.Run) bool { return func(run toy.Run) bool { return run.Mutant == mutant } }

func detected(analysis *Analysis) (all []bool) {
	for _, mutant := range analysis.Mutants {
		all = append(all, mutant.Status.Detected())
	}
	return all
}

// verdicts gives each mutant's status, with its killer and how it came by it.
func verdicts(analysis *Analysis) (all []string) {
	for _, mutant := range analysis.Mutants {
		words := []string{string(mutant.Status)}
		for _, killer := range mutant.KilledBy {
			words = append(words, "by "+mutant.target.tests.list[killer].Name)
		}
		if mutant.FellBack {
			words = append(words, "slowly")
		}
		if mutant.Cached {
			words = append(words, "cached")
		}
		all = append(all, strings.Join(words, " "))
	}
	return all
}

// fail makes a test of a run fail, if it ran.
func fail(run *engine.TestRun, id string) {
	if at := slices.IndexFunc(run.Tests, func(test engine.TestResult) bool { return test.ID == id }); at >= 0 {
		run.Tests[at].Status = engine.TestFailed
	}
}
