// Package toy is a language for tests. It makes the hazards of real suites cheap
// enough to try by the thousand.
//
// Line N of code.toy is function N, with one mutant. Its text lists the functions
// that it calls; "!M" is called only when N is mutated. Other words:
//
//	strict     fail a mutated caller
//	alone      its mutant can't be woven
//	rejected   the build refuses its mutant
//	unwatched  its mutant has no Watch
//	masked     its mutant does no harm once a test has set this variable
//
// Each line of tests.toy is a test: a group, then steps:
//
//	check:N  call N, and fail if a mutated function ran
//	touch:N  call N
//	same:N   call N, whose mutant makes no difference here
//	fill:N   call N once in the process, and keep the result
//	read:N   fill:N, and fail if the result was mutated
//	peek:N   fail if what another test kept was mutated
//	data:N   check:N if the file data says "strict", else touch:N
//	give, need   leave state; fail without it
//	mask     set the variable masked
//	unless:N check:N, but only before a give
//	boot:N   N runs at start-up, as fill:N
//	lock:N   leave a file behind if N is mutated, and fail if it is there
//	flaky    fail two times in five
//	woven    fail on the fast path
//	1ms      claim to take so long
package toy

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// The files of a project.
const (
	CodeFile = "code.toy"
	TestFile = "tests.toy"
	DataFile = "data"
)

// A Project is a folder and a cache that runs share, with the plugins that serve it.
type Project struct {
	Root, Cache string
	Language    *engine.Language
	Runner      *engine.Runner
	// Meddle may change what a run gave, or refuse it. It may be nil.
	Meddle func(Run, *engine.TestRun) error
	// Runs are all runs of tests so far.
	Runs []Run

	mutex  sync.Mutex
	random *rand.Rand
}

// A Run is a trial, or a run on the reference path, where Mutant is the one that was written.
type Run struct {
	engine.Trial
	Woven bool
}

// New makes a project with these lines of code and tests.
func New(t testing.TB, code, tests []string) *Project {
	p := &Project{Root: t.TempDir(), Cache: t.TempDir(), random: rand.New(rand.NewPCG(1, 1))}
	p.Language = &engine.Language{
		Name: "toy", Extensions: []string{".toy"}, Find: find, Mutators: []engine.Mutator{{Name: "shout", Class: schema.Logic}},
		IsTestSide: func(file string) bool { return filepath.Base(file) == TestFile },
		Sources: func(afero.Fs, engine.Test, bool) (func(string) bool, error) {
			return func(string) bool { return true }, nil
		},
	}
	p.Runner = &engine.Runner{
		Name: "toy", Language: "toy", Run: p.runPlain, Prepare: p.prepare,
		Detect:    func(afero.Fs, string) bool { return true },
		Toolchain: func(context.Context, engine.Suite) (map[string]string, error) { return nil, nil },
	}
	if err := p.Write(code, tests); err != nil {
		t.Fatal(err)
	}
	return p
}

// Write replaces the code and the tests.
func (p *Project) Write(code, tests []string) error {
	return errors.Join(p.Add(CodeFile, strings.Join(code, "\n")+"\n"), p.Add(TestFile, strings.Join(tests, "\n")+"\n"))
}

// Add writes any file.
func (p *Project) Add(name, text string) error {
	path := filepath.Join(p.Root, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// Truth says of each mutant whether the whole suite detects it.
func (p *Project) Truth() (detected []bool) {
	for index := range readLines(p.Root, CodeFile) {
		_, failure := p.suite(p.Root, false, engine.Trial{Mutant: index + 1}).FirstFailure()
		detected = append(detected, failure != nil)
		os.Remove(filepath.Join(p.Root, "lock"))
	}
	return detected
}

func (p *Project) flakes() bool {
	// The first run is the baseline, which must be green for there to be a run.
	return len(p.Runs) > 1 && p.random.IntN(5) < 2
}

func (p *Project) run(dir string, asked Run) (*engine.TestRun, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.Runs = append(p.Runs, asked)
	run := p.suite(dir, asked.Woven, asked.Trial)
	if p.Meddle != nil {
		return run, p.Meddle(asked, run)
	}
	return run, nil
}

func (p *Project) runPlain(_ context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
	written := 1 + slices.IndexFunc(readLines(suite.Path(), CodeFile), func(line string) bool { return strings.HasPrefix(line, "F") })
	if slices.ContainsFunc(readLines(suite.Path(), CodeFile), func(line string) bool { return strings.Contains(line, ")") }) {
		return &engine.TestRun{Failure: &engine.Failure{Kind: engine.Build}}, nil
	}
	return p.run(suite.Path(), Run{Trial: engine.Trial{Mutant: written, Tests: selection.IDs, FailFast: selection.FailFast, Timeout: suite.Timeout.Duration}})
}

func (p *Project) prepare(_ context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	fast := &engine.FastPath{NotViable: map[int]string{}, Start: func(_ context.Context, suite engine.Suite) (engine.Worker, error) {
		_, err := os.Stat(filepath.Join(suite.Workspace.Dir, "switch"))
		return worker{p, suite}, err
	}}
	for index, line := range readLines(preparation.Suite.Path(), CodeFile) {
		if strings.Contains(line, "rejected") {
			fast.NotViable[index+1] = "it has the wrong type"
		}
	}
	return fast, nil
}

type worker struct {
	*Project
	in engine.Suite
}

func (w worker) Run(_ context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if _, err := os.Stat(filepath.Join(w.in.Workspace.Dir, "switch")); err != nil {
		return nil, err
	}
	return w.run(w.in.Path(), Run{trial, true})
}

func (worker) Close() error { return nil }

func find(_ context.Context, search engine.Search) (*engine.Findings, error) {
	findings := &engine.Findings{}
	weaving := &engine.Weaving{Watches: map[int]engine.Watch{}, Files: map[string][]byte{"switch": nil}}
	for _, file := range search.Files {
		lines, offset := readLines(search.Suite.Workspace.Dir, file), 0
		for index, line := range lines {
			findings.Mutants = append(findings.Mutants, schema.Mutant{
				File: file, Start: offset, End: offset + 1, Replacement: "F", Function: fmt.Sprint("f", index+1), Mutator: "shout", Class: schema.Logic,
			})
			if !strings.Contains(line, "unwatched") {
				weaving.Watches[index+1] = engine.Watch{Mark: len(lines) + index + 1, Condition: "n == 5"}
			}
			weaving.Bodies = append(weaving.Bodies, engine.Body{File: file, Start: offset, End: offset + len(line), Mark: 2*len(lines) + index + 1})
			if strings.Contains(line, "alone") {
				weaving.Alone = append(weaving.Alone, index+1)
			}
			offset += len(line) + 1
		}
	}
	findings.Weave = func(context.Context, []int) (*engine.Weaving, error) { return weaving, nil }
	return findings, nil
}
