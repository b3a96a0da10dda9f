package cargotest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/internal/worker/opened"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/weave"
)

// spareSteps take a fraction of a second in a build without optimization.
const spareSteps = 10_000_000

// A trialWorker starts a new process for each trial, which takes a millisecond or two.
type trialWorker struct {
	*plan
	*built
	board *weave.Board
	// move is nil where the build is the workspace's own.
	move *move
	// programOf has the program of each test, by ID.
	programOf map[string]*program
}

func (p *plan) start(ctx context.Context, suite engine.Suite) (_ engine.Worker, err error) {
	w := &trialWorker{plan: p, programOf: map[string]*program{}}
	if suite.Workspace == p.first.project.Workspace {
		w.built = p.first
	} else if w.move = newMove(p.first, suite); w.move != nil {
		moved, project := *p.first, *p.first.project
		project.Suite, project.Root, project.Output = suite, w.move.text(project.Root), w.move.output
		moved.project, w.built = &project, &moved
		err = errors.Join(w.move.support(p.first), cargo.Link(project.Root, project.Output), suite.Workspace.Keep())
	} else if project, openErr := cargo.Open(ctx, suite); openErr != nil {
		err = openErr
	} else {
		w.built, err = buildWoven(ctx, project, p.woven, func(failed *cargo.Build) (bool, error) { return failed == nil, nil })
	}
	if err != nil {
		return nil, err
	}
	for _, program := range w.programs {
		for _, test := range program.tests {
			w.programOf[test.ID] = program
		}
	}
	w.board, err = p.woven.NewBoard(boardFile(suite))
	return w, err
}

func (w *trialWorker) Close() error { return w.board.Close() }

func (w *trialWorker) Run(ctx context.Context, asked engine.Trial) (*engine.TestRun, error) {
	if _, unscreened := slices.BinarySearch(w.unscreened, asked.Mutant); unscreened {
		return nil, errors.New("`cargo check` did not say whether the mutant compiles")
	}
	programs := w.programs
	if len(asked.Tests) > 0 {
		if absent, found := lo.Find(asked.Tests, func(id string) bool { return w.programOf[id] == nil }); found {
			return nil, fmt.Errorf("there is no test %s", absent)
		}
		programs = []*program{w.programOf[asked.Tests[0]]}
	}
	project, wanted := *w.project, lo.Keyify(asked.Tests)
	project.Timeout.Duration = asked.Timeout
	x := &execution{project: &project, failFast: asked.FailFast, trial: &trial{Trial: asked, board: w.board, suite: project.Suite}}
	x.result = engine.TestRun{Startup: map[string][]int{}, Read: map[string][]string{}, Followed: asked.Follow, Note: w.note}
	baseline := worker.NewBaseline([]engine.TestResult{{Steps: w.groupSteps.Load()}}, 0, w.startupSteps.Load())
	x.trial.stepLimit = baseline.Request(asked, spareSteps).StepLimit
	for _, program := range programs {
		tests := lo.Filter(program.tests, func(t *test, _ int) bool {
			return lo.HasKey(wanted, t.ID) || len(wanted) == 0 && (asked.Group == "" || asked.Group == t.Group)
		})
		if err := w.runProgram(ctx, x, program, tests); err != nil {
			return nil, err
		}
	}
	if asked.Trace {
		raise(&w.startupSteps, x.trial.startupSteps)
		for _, group := range lo.GroupBy(x.result.Tests, func(test engine.TestResult) string { return test.Group }) {
			raise(&w.groupSteps, lo.SumBy(group, func(test engine.TestResult) int64 { return test.Steps }))
		}
	}
	_, err := cargo.EmptyTemp(project.Output)
	return &x.result, err
}

func raise(count *atomic.Int64, to int64) {
	for old := count.Load(); old < to && !count.CompareAndSwap(old, to); {
		old = count.Load()
	}
}

func (w *trialWorker) runProgram(ctx context.Context, x *execution, p *program, tests []*test) (err error) {
	if len(tests) == 0 {
		return nil
	}
	if w.move != nil {
		if p, err = w.move.program(p); err != nil {
			return err
		}
	}
	if !x.trial.Trace || len(x.trial.Tests) > 0 {
		return x.run(ctx, p, tests)
	}
	began, stop := time.Now(), opened.Watch(w.project.Workspace.Dir, w.mutated)
	err = x.run(ctx, p, tests)
	read := stop()
	// A test that builds the project opens every file, and gets the woven code.
	if compiledSince(x.project.Suite, began) {
		clear(read)
	}
	for _, test := range tests {
		x.result.Read[test.Group] = slices.AppendSeq(slices.Clone(w.embedded), maps.Keys(read))
		x.result.Startup[test.Group] = lo.Union(x.result.Startup[test.Group], w.compiling)
	}
	return err
}

func compiledSince(suite engine.Suite, began time.Time) bool {
	info, err := os.Stat(cargo.Stamp(suite))
	return err == nil && info.ModTime().After(began)
}
