package phpunit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker/opened"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

// A survey is what the traced run taught, beyond which test reaches what.
type survey struct {
	// loading has the mutants that run before the first test.
	loading map[int]bool
	// outsideSteps are counted outside any test.
	outsideSteps int64
	classes      []string
}

func (w *worker) trace(ctx context.Context, trial engine.Trial) (*engine.TestRun, error) {
	if w.traced == nil {
		w.traced = w.program.Traced(w.scratch("runtime.php"))
	}
	first, from := len(trial.Tests) == 0, newProcess
	if !first {
		s, err := w.server(ctx, tracedSuite)
		if err != nil {
			return nil, err
		}
		if s != nil {
			from = tracedSuite
		}
	}
	restore, err := w.write(w.traced)
	if err != nil {
		return nil, err
	}
	defer restore()
	counted := func() map[string]int { return nil }
	if first {
		counted = opened.Watch(w.Workspace.Dir, slices.Collect(maps.Keys(w.traced)))
	}
	r, err := w.runFrom(ctx, from, request{Tests: trial.Tests, Survey: first}, trial.Timeout)
	opens := counted()
	if err != nil {
		return nil, err
	}
	if first {
		w.learn(r)
		r.Read = map[string][]string{group: w.readAsText(r, opens)}
	}

	r.Tests = distinct(r.Tests)
	r.inheritProbes()
	for i := range r.Tests {
		// A constant is read without a probe firing, most likely by the tests that run its file's code.
		probes, files := r.Tests[i].Reached, map[string]bool{}
		for _, probe := range probes {
			if file := w.program.Probes[probe].File; !files[file] {
				files[file], probes = true, append(probes, w.declared[file]...)
			}
		}
		r.Tests[i].Reached = w.mutantsOf(probes)
	}
	r.Startup = map[string][]int{group: w.mutantsOf(append(r.loading, r.between...))}
	return &r.TestRun, nil
}

func (w *worker) learn(r *record) {
	learned := &survey{loading: map[int]bool{}, outsideSteps: r.outsideSteps}
	if r.survey != nil {
		learned.classes = r.survey.Classes
	}
	for _, number := range w.mutantsOf(r.loading) {
		learned.loading[number] = true
	}
	w.survey.Store(learned)
}

// readAsText returns the files that were opened more often than they were loaded.
func (w *worker) readAsText(r *record, opens map[string]int) []string {
	loads := map[string]int{}
	for _, name := range r.loaded {
		if file, inside := w.relative(name); inside {
			loads[file]++
		}
	}
	maps.DeleteFunc(opens, func(file string, count int) bool { return count <= loads[file] })
	return slices.Sorted(maps.Keys(opens))
}

// inheritProbes gives a test those of the tests that it depends on, whose results it takes.
func (r *record) inheritProbes() {
	for i := range r.Tests {
		for _, target := range r.requires[r.Tests[i].ID] {
			class, wholeClass := strings.CutSuffix(target, "::class")
			for _, earlier := range r.Tests[:i] {
				if method, _, _ := strings.Cut(earlier.ID, "#"); method == target || wholeClass && strings.HasPrefix(method, class+"::") {
					r.Tests[i].Reached = append(r.Tests[i].Reached, earlier.Reached...)
				}
			}
		}
		slices.Sort(r.Tests[i].Reached)
		r.Tests[i].Reached = slices.Compact(r.Tests[i].Reached)
	}
}

// declaredProbes returns, by file, the probes that fire as it loads.
func declaredProbes(program *phpweave.Program) map[string][]int {
	declared := map[string][]int{}
	for number, probe := range program.Probes {
		if probe.Declared {
			declared[probe.File] = append(declared[probe.File], number)
		}
	}
	return declared
}

func (w *worker) mutantsOf(probes []int) []int {
	var numbers []int
	for _, probe := range probes {
		numbers = append(numbers, w.program.Probes[probe].Numbers...)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
