package phpunit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/internal/worker/opened"
)

// A baseline is what the traced run showed, beyond which test reaches what.
type baseline struct {
	worker.Baseline
	// classes are those of PHPUnit's own that it loaded.
	classes []string
}

func isFirst(trial engine.Trial) bool { return trial.Trace && len(trial.Tests) == 0 }

func (w *warmWorker) trace(ctx context.Context, trial engine.Trial) (_ *engine.TestRun, err error) {
	if w.traced == nil {
		w.traced = w.program.Traced(w.scratch("runtime.php"))
	}
	var server *worker.Server
	if !isFirst(trial) {
		if server, err = w.tracedServer(ctx); err != nil {
			return nil, err
		}
	}
	restore, err := w.write(w.traced)
	if err != nil {
		return nil, err
	}
	defer restore()
	counted := func() map[string]int { return nil }
	if isFirst(trial) {
		counted = opened.Watch(w.Workspace.Dir, lo.Keys(w.traced))
	}
	log, err := w.runOn(ctx, server, trial)
	opens := counted()
	if err != nil {
		return nil, err
	}
	if isFirst(trial) {
		learned := &baseline{worker.NewBaseline(log.Tests, log.result.Duration, log.startupSteps), lo.FromPtr(log.exit).Classes}
		learned.ReachedAfter(worker.Started, w.program.Reached(log.loading))
		w.baseline.Store(learned)
		log.Read = map[string][]string{group: w.readAsText(log, opens)}
	}

	log.Tests = distinct(log.Tests)
	log.inheritProbes()
	for i, test := range log.Tests {
		log.Tests[i].Reached = w.program.Reached(w.program.WithDeclared(test.Reached))
	}
	log.Startup = map[string][]int{group: w.program.Reached(append(log.loading, log.between...))}
	return &log.TestRun, nil
}

// readAsText returns the files that were opened more often than they were loaded.
func (w *warmWorker) readAsText(log *eventLog, opens map[string]int) []string {
	loads := map[string]int{}
	for _, name := range log.loaded {
		if file, inside := w.relative(name); inside {
			loads[file]++
		}
	}
	maps.DeleteFunc(opens, func(file string, count int) bool { return count <= loads[file] })
	return slices.Sorted(maps.Keys(opens))
}

// inheritProbes gives a test those of the tests that it depends on, whose results it takes.
func (log *eventLog) inheritProbes() {
	for i := range log.Tests {
		for _, target := range log.requires[log.Tests[i].ID] {
			class, wholeClass := strings.CutSuffix(target, "::class")
			for _, earlier := range log.Tests[:i] {
				if method, _, _ := strings.Cut(earlier.ID, "#"); method == target || wholeClass && strings.HasPrefix(method, class+"::") {
					log.Tests[i].Reached = append(log.Tests[i].Reached, earlier.Reached...)
				}
			}
		}
		slices.Sort(log.Tests[i].Reached)
		log.Tests[i].Reached = slices.Compact(log.Tests[i].Reached)
	}
}
