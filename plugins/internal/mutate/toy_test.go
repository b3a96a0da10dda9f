package mutate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// The toy language makes the hazards of real suites cheap enough to try by the
// thousand. Line N of code.toy is function N, with one mutant. Its text lists the
// functions that it calls; "!M" is called only when N is mutated, and "strict"
// fails a mutated caller. Each line of tests.toy is a test: a group, then steps:
//
//	check:N  call N, and fail if a mutated function ran
//	touch:N  call N
//	same:N   call N, whose mutant makes no difference here
//	fill:N   call N once in the process, and keep the result
//	read:N   fill:N, and fail if the result was mutated
//	peek:N   fail if what another test kept was mutated
//	give, need   leave state; fail without it
//	boot:N   N runs at start-up, as fill:N
//	lock:N   leave a file behind if N is mutated, and fail if it is there
//	flaky    fail two times in five
//	woven    fail on the fast path
type toy struct {
	mutex  sync.Mutex
	random *rand.Rand
	trials int
}

type toyProcess struct {
	*toy
	dir              string
	code             []string
	mutant           int
	woven            bool
	kept             map[string]bool
	reached, entered []int
}

func readLines(dir, name string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// call reports whether a mutated function ran, and whether that failed outright.
func (p *toyProcess) call(function int, differs bool) (mutated, failed bool) {
	size := len(p.code)
	p.reached, p.entered = append(p.reached, function, 2*size+function), append(p.entered, 2*size+function)
	if differs {
		p.reached = append(p.reached, size+function)
	}
	own := differs && (function == p.mutant || strings.HasPrefix(p.code[function-1], "F"))
	mutated = own
	for _, word := range strings.Fields(p.code[function-1])[1:] {
		callee, err := strconv.Atoi(strings.TrimPrefix(word, "!"))
		if err != nil || word[0] == '!' && !own {
			continue
		}
		inner, innerFailed := p.call(callee, differs)
		mutated, failed = mutated || inner, failed || innerFailed || own && strings.Contains(p.code[callee-1], "strict")
	}
	return mutated, failed
}

func (p *toyProcess) fails(step string) bool {
	verb, argument, _ := strings.Cut(step, ":")
	function, _ := strconv.Atoi(argument)
	switch verb {
	case "check", "touch", "same":
		mutated, failed := p.call(function, verb != "same")
		return failed || verb == "check" && mutated
	case "fill", "read", "boot":
		if _, filled := p.kept[argument]; !filled {
			p.kept[argument], _ = p.call(function, true)
		}
		return verb == "read" && p.kept[argument]
	case "peek":
		return p.kept[argument]
	case "give":
		p.kept["gift"] = true
	case "need":
		return !p.kept["gift"]
	case "lock":
		_, err := os.Stat(filepath.Join(p.dir, "lock"))
		if mutated, _ := p.call(function, true); mutated {
			return os.WriteFile(filepath.Join(p.dir, "lock"), nil, 0o644) == nil
		}
		return err == nil
	case "flaky":
		p.mutex.Lock()
		defer p.mutex.Unlock()
		// The first runs are the baselines, which must be green for there to be a run.
		return p.trials > 1 && p.random.IntN(5) < 2
	}
	return verb == "woven" && p.woven
}

func (y *toy) run(dir string, woven bool, trial engine.Trial) *engine.TestRun {
	y.mutex.Lock()
	y.trials++
	y.mutex.Unlock()
	run := &engine.TestRun{Startup: map[string][]int{}, Contained: trial.Probe, Followed: trial.Follow}
	tests, processes := readLines(dir, "tests.toy"), map[string]*toyProcess{}
	for index, line := range tests {
		id, steps := fmt.Sprint("t", index+1), strings.Fields(line)
		if len(trial.Tests) > 0 && !slices.Contains(trial.Tests, id) {
			continue
		}
		group := steps[0]
		if processes[group] == nil {
			processes[group] = &toyProcess{toy: y, dir: dir, code: readLines(dir, "code.toy"), mutant: trial.Mutant, woven: woven, kept: map[string]bool{}}
			for _, other := range tests {
				for _, step := range strings.Fields(other) {
					if strings.HasPrefix(other, group) && strings.HasPrefix(step, "boot") {
						processes[group].fails(step)
					}
				}
			}
			run.Startup[group] = processes[group].reached
		}
		process := processes[group]
		result, before := engine.TestResult{ID: id, Group: group, Status: engine.TestPassed, Duration: time.Duration(1+index%3) * 10 * time.Millisecond}, len(process.kept)
		if process.reached = nil; slices.ContainsFunc(steps[1:], process.fails) {
			result.Status = engine.TestFailed
		}
		result.Reached, run.Entered = process.reached, append(run.Entered, process.entered...)
		run.Tests, run.Contained = append(run.Tests, result), run.Contained && len(process.kept) == before
		if result.Status == engine.TestFailed && trial.FailFast {
			break
		}
	}
	return run
}

type toyWorker struct {
	*toy
	dir string
}

func (w toyWorker) Run(_ context.Context, trial engine.Trial) (*engine.TestRun, error) {
	return w.run(w.dir, true, trial), nil
}

func (toyWorker) Close() error { return nil }

func findToys(_ context.Context, search engine.Search) (*engine.Findings, error) {
	findings, weaving := &engine.Findings{}, &engine.Weaving{Watches: map[int]engine.Watch{}}
	lines, offset := readLines(search.Suite.Workspace.Dir, "code.toy"), 0
	for index, line := range lines {
		findings.Mutants = append(findings.Mutants, schema.Mutant{File: "code.toy", Start: offset, End: offset + 1, Replacement: "F", Function: fmt.Sprint("f", index+1)})
		weaving.Watches[index+1] = engine.Watch{Mark: len(lines) + index + 1, Condition: "n == 5"}
		weaving.Bodies = append(weaving.Bodies, engine.Body{File: "code.toy", Start: offset, End: offset + len(line), Mark: 2*len(lines) + index + 1})
		if strings.Contains(line, "alone") {
			weaving.Alone = append(weaving.Alone, index+1)
		}
		offset += len(line) + 1
	}
	findings.Weave = func(context.Context, []int) (*engine.Weaving, error) { return weaving, nil }
	return findings, nil
}

// A toyProject is a folder and a cache that runs share.
type toyProject struct {
	toy
	root, cache string
}

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func newToyProject(t *testing.T) *toyProject {
	return &toyProject{toy: toy{random: rand.New(rand.NewPCG(1, 1))}, root: t.TempDir(), cache: t.TempDir()}
}

func (p *toyProject) write(t fataler, code, tests []string) {
	must(t, os.WriteFile(filepath.Join(p.root, "code.toy"), []byte(strings.Join(code, "\n")+"\n"), 0o644))
	must(t, os.WriteFile(filepath.Join(p.root, "tests.toy"), []byte(strings.Join(tests, "\n")+"\n"), 0o644))
}

// measure finds the mutants and lets test judge them.
func (p *toyProject) measure(t fataler, test func(*Survey) error) (*Survey, error) {
	p.trials = 0
	registry, err := engine.NewRegistry(&engine.Language{Name: "toy", Extensions: []string{".toy"}, Find: findToys}, &engine.Runner{
		Name: "toy", Language: "toy",
		Toolchain: func(context.Context, engine.Suite) (map[string]string, error) { return nil, nil },
		Run: func(_ context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
			return p.run(suite.Workspace.Dir, false, engine.Trial{Tests: selection.IDs}), nil
		},
		Prepare: func(context.Context, engine.Preparation) (*engine.FastPath, error) {
			return &engine.FastPath{Start: func(_ context.Context, suite engine.Suite) (engine.Worker, error) {
				return toyWorker{&p.toy, suite.Workspace.Dir}, nil
			}}, nil
		},
	})
	must(t, err)
	session, err := engine.NewSession(registry, &schema.Policy{}, engine.Options{Root: p.root, CacheDir: p.cache, Jobs: 1})
	must(t, err)
	defer session.Close()
	world, err := session.World(context.Background(), "")
	must(t, err)
	survey, err := Find(context.Background(), Request{Session: session, World: world, Tests: []engine.Test{{Runner: "toy", Dir: "."}}, Include: []string{"code.toy"}})
	must(t, err)
	defer survey.Close()
	return survey, test(survey)
}

func (p *toyProject) judge(t fataler, method Method) *Survey {
	survey, err := p.measure(t, func(survey *Survey) error { return survey.Test(context.Background(), survey.Mutants, method) })
	must(t, err)
	return survey
}

// truth runs the whole suite for each mutant, with nothing of the stage's.
func (p *toyProject) truth() (detected []bool) {
	for index := range readLines(p.root, "code.toy") {
		detected = append(detected, trialRun{TestRun: p.run(p.root, false, engine.Trial{Mutant: index + 1})}.failed())
		os.Remove(filepath.Join(p.root, "lock"))
	}
	return detected
}

func detected(survey *Survey) (all []bool) {
	for _, mutant := range survey.Mutants {
		all = append(all, mutant.Status.Detected())
	}
	return all
}
