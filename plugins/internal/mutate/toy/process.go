package toy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
)

// A process runs the tests of one group.
type process struct {
	*Project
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
func (p *process) call(function int, differs bool) (mutated, failed bool) {
	size := len(p.code)
	p.reached, p.entered = append(p.reached, function, 2*size+function), append(p.entered, 2*size+function)
	if differs {
		p.reached = append(p.reached, size+function)
	}
	own := differs && (function == p.mutant || strings.HasPrefix(p.code[function-1], "F"))
	own = own && (!p.kept["masked"] || !strings.Contains(p.code[function-1], "masked"))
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

func (p *process) fails(step string) bool {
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
	case "data":
		data, _ := os.ReadFile(filepath.Join(p.dir, DataFile))
		mutated, failed := p.call(function, true)
		return failed || mutated && string(data) == "strict"
	case "peek":
		return p.kept[argument]
	case "give":
		p.kept["gift"] = true
	case "mask":
		p.kept["masked"] = true
	case "unless":
		return !p.kept["gift"] && p.fails("check:"+argument)
	case "need":
		return !p.kept["gift"]
	case "lock":
		_, err := os.Stat(filepath.Join(p.dir, "lock"))
		if mutated, _ := p.call(function, true); mutated {
			return os.WriteFile(filepath.Join(p.dir, "lock"), nil, 0o644) == nil
		}
		return err == nil
	case "flaky":
		return p.flakes()
	}
	return verb == "woven" && p.woven
}

func (p *process) boot(group string, tests []string) {
	for _, test := range tests {
		for _, step := range strings.Fields(test) {
			if strings.HasPrefix(test, group) && strings.HasPrefix(step, "boot") {
				p.fails(step)
			}
		}
	}
}

func duration(index int, steps []string) time.Duration {
	for _, step := range steps {
		if taken, err := time.ParseDuration(step); err == nil {
			return taken
		}
	}
	return time.Duration(1+index%3) * 10 * time.Millisecond
}

// suite runs tests with nothing of the stage's.
func (p *Project) suite(dir string, woven bool, trial engine.Trial) *engine.TestRun {
	run := &engine.TestRun{Startup: map[string][]int{}, Contained: trial.Probe, Followed: trial.Follow}
	tests, processes := readLines(dir, TestFile), map[string]*process{}
	for index, line := range tests {
		id, steps := fmt.Sprint("t", index+1), strings.Fields(line)
		if len(steps) == 0 || len(trial.Tests) > 0 && !slices.Contains(trial.Tests, id) {
			continue
		}
		group := steps[0]
		if processes[group] == nil {
			processes[group] = &process{Project: p, dir: dir, code: readLines(dir, CodeFile), mutant: trial.Mutant, woven: woven, kept: map[string]bool{}}
			processes[group].boot(group, tests)
			run.Startup[group] = processes[group].reached
		}
		process := processes[group]
		result, before := engine.TestResult{
			ID: id, File: TestFile, Line: index + 1, EndLine: index + 1, Group: group, Status: engine.TestPassed, Duration: duration(index, steps), Steps: 10,
		}, len(process.kept)
		if process.reached = nil; slices.ContainsFunc(steps[1:], process.fails) {
			result.Status = engine.TestFailed
		}
		if slices.ContainsFunc(steps[1:], func(step string) bool { return strings.HasPrefix(step, "mask") }) {
			result.Assigns = []string{"masked"}
		}
		result.Reached, run.Entered = process.reached, append(run.Entered, process.entered...)
		run.Tests, run.Contained = append(run.Tests, result), run.Contained && len(process.kept) == before
		if result.Status == engine.TestFailed && trial.FailFast {
			break
		}
	}
	return run
}
