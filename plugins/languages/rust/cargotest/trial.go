package cargotest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sort"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/weave"
)

// wovenStack is four times a test's usual stack, since a woven function has the variables of all its mutants.
const wovenStack = 8 << 20

// A trial is the fast path's part in an execution.
type trial struct {
	engine.Trial
	suite     engine.Suite
	board     *weave.Board
	stepLimit int64
	// began is when the last process did.
	began        time.Time
	startupSteps int64
}

// begin readies the board for a process. finish must follow it.
func (t *trial) begin(spec *process.Spec, printed *transcript) (finish func() error, err error) {
	t.began, spec.Env = time.Now(), append([]string{fmt.Sprint("RUST_MIN_STACK=", wovenStack)}, spec.Env...)
	if err := t.board.Set(t.Mutant, t.Trace, t.stepLimit); err != nil || !t.Trace {
		return func() error { return nil }, err
	}
	// The woven code tells tests apart by the size of the output, so that is a file.
	_ = os.Remove(outputFile(t.suite)) // Any other fault shows next.
	if spec.Log, err = os.OpenFile(outputFile(t.suite), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	reader, err := os.Open(outputFile(t.suite))
	if err != nil {
		return nil, errors.Join(err, spec.Log.Close())
	}
	stop, stopped, log := make(chan struct{}), make(chan error), spec.Log
	go func() {
		buffer := make([]byte, 32<<10)
		for ticks, last := time.Tick(time.Millisecond), false; !last; {
			select {
			case <-stop:
				last = true
			case <-ticks:
			}
			if _, err := io.CopyBuffer(printed, struct{ io.Reader }{reader}, buffer); last {
				stopped <- err
			}
		}
	}()
	return func() error {
		close(stop)
		return errors.Join(<-stopped, reader.Close(), log.Close())
	}, nil
}

// end puts what the board says of a process into its results. It returns the failure of a loop without end.
func (t *trial) end(run *engine.TestRun, group string, entries []entry, results []engine.TestResult, timedOut bool) (*engine.Failure, error) {
	report, err := t.board.Read()
	switch {
	case err != nil:
		return nil, err
	case timedOut && compiledSince(t.suite, t.began):
		return nil, errors.New("a test builds the project, and ran out of time for that")
	}
	if t.Follow {
		run.Entered = append(run.Entered, report.Entered...)
	}
	for _, stretch := range report.Stretches {
		at := sort.Search(len(entries), func(i int) bool { return entries[i].start > stretch.Printed }) - 1
		if at >= 0 && (stretch.Printed < entries[at].end || entries[at].status == "") {
			results[at].Reached, results[at].Steps = append(results[at].Reached, stretch.Marks...), results[at].Steps+stretch.Steps
		} else {
			run.Startup[group], t.startupSteps = append(run.Startup[group], stretch.Marks...), t.startupSteps+stretch.Steps
		}
	}
	if !report.Endless {
		return nil, nil
	}
	return &engine.Failure{Kind: engine.Endless, Message: fmt.Sprintf("a loop went on for more than %d steps", t.stepLimit)}, nil
}
