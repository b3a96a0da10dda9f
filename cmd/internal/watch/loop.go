// Package watch answers each save of a file with news of the mutants, for `cupel run --watch` and `cupel lsp`.
//
//	save ──► snapshot ──► the edited tests, on the missed mutants ──► a run ──► get ready for the next save
//	                      (mutation.Standby: seconds, a preview)      (exact)
//
// Only the run writes results. It has a session of its own and shares no workspace with the
// preview, so it gives what `cupel run` would. A later save ends both, and starts again.
package watch

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/schema"
)

// A Pick narrows a run beyond what the command line says.
type Pick struct {
	Survivors bool
	Mutants   []string
}

// A Run is an open session, with what is to run in it.
type Run struct {
	*engine.Session
	Addresses []string
	Execute   func(context.Context) (*engine.Results, error)
	Close     func()
}

// A Display hears what a loop finds. Its methods are never called at the same time.
type Display interface {
	// Began says that work has begun, for some changed files or none.
	Began(changed []string)
	// Killed is a preview. The results that follow have the last word.
	Killed(in *schema.Mutants, mutant schema.Mutant, killer schema.TestName)
	// Warn says why there is no preview.
	Warn(error)
	// Ended gives a run's results, which may be nil after an error.
	Ended(*engine.Results, error)
	// Ready says that there is nothing left to do.
	Ready()
}

// A Request asks a loop for work. The zero value says that a file may have been saved.
type Request struct {
	// Run asks for a run, whatever has changed.
	Run *Pick
	// Known are mutants that another run has judged.
	Known *schema.Mutants
}

// A Loop serves one project.
type Loop struct {
	// Open loads the policy as it is now.
	Open    func(context.Context, Pick) (*Run, error)
	Display Display
	// OnlySurvivors is for an editor. Only the save of a test then starts a run, which covers what was missed.
	OnlySurvivors bool
	// Saw gets each snapshot, and Ignore tells the files whose changes are no news. Each may be nil.
	Saw    func(*world.Snapshot)
	Ignore func(file string) bool

	// home is the session that takes the snapshots, and that the standby works in.
	home    *Run
	standby *mutation.Standby
	seen    *world.Snapshot
	// next is the job that waits for current to end.
	next, current *job

	// These belong to the job at work. tried is the state whose tests the known mutants have met.
	known *schema.Mutants
	tried *world.Snapshot
}

// Serve works on requests until the context ends. It returns an error only if the first request can't open the project.
func (l *Loop) Serve(ctx context.Context, requests <-chan Request) error {
	defer l.close()
	for {
		var ended chan struct{}
		if l.current != nil {
			ended = l.current.ended
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ended:
			l.next, l.current = l.current.leftOver().join(l.next), nil
			if l.next == nil {
				l.Display.Ready()
			}
		case request := <-requests:
			if err := l.take(ctx, request); err != nil && ctx.Err() == nil {
				if l.home == nil && !l.OnlySurvivors {
					return err
				}
				l.next = l.next.join(&job{failure: err, known: request.Known})
			}
		}
		if l.current == nil && l.next != nil {
			l.current, l.next = l.next, nil
			l.start(ctx, l.current)
		}
	}
}

// take turns a request into a job, and stops the work that the job makes worthless.
func (l *Loop) take(ctx context.Context, request Request) error {
	isFirst := l.home == nil
	if isFirst {
		if err := l.moveHome(ctx); err != nil {
			return err
		}
	}
	changed, err := l.look(ctx)
	if err != nil || len(changed) == 0 && request == (Request{}) && !isFirst {
		return err
	}
	asked := &job{pick: request.Run, known: request.Known, changed: changed}
	var code, product bool
	for _, file := range changed {
		language := l.home.Plugins.LanguageOf(file)
		isTest := language != nil && language.IsTestSide != nil && language.IsTestSide(file)
		asked.tests, asked.policy = asked.tests || isTest, asked.policy || path.Ext(file) == ".hcl"
		code, product = code || language != nil, product || language != nil && !isTest
	}
	if asked.pick == nil && (asked.tests || len(changed) > 0 && !l.OnlySurvivors) {
		asked.pick = &Pick{Survivors: l.OnlySurvivors}
	}
	// Data can change all the time, as a development server's does. It waits its turn.
	if l.current != nil && asked.pick != nil && (code || asked.policy || request.Run != nil) {
		l.current.stopRun(engine.ErrSuperseded)
	}
	if l.current != nil && (product || asked.policy) {
		l.current.stopPreparing(engine.ErrSuperseded)
	}
	l.next = l.next.join(asked)
	return nil
}

// look takes a snapshot, and returns the files in which it differs from the last.
func (l *Loop) look(ctx context.Context) ([]string, error) {
	l.home.Refresh()
	now, err := l.worktree(ctx)
	if err != nil {
		return nil, err
	}
	before := l.seen
	if l.seen = now; l.Saw != nil {
		l.Saw(now)
	}
	if before == nil {
		return nil, nil
	}
	return slices.DeleteFunc(slices.Concat(now.Changed(before, false), now.Changed(before, true)), func(file string) bool {
		return isScratch(file) || l.Ignore != nil && l.Ignore(file)
	}), nil
}

// worktree returns the working tree as a mutation block has it, without the large data that its world may leave out.
func (l *Loop) worktree(ctx context.Context) (*world.Snapshot, error) {
	blocks, err := l.home.Selected(l.home.Addresses)
	if err != nil {
		return nil, err
	}
	for _, block := range blocks {
		var settings struct{ World string }
		if block.Type != "mutation" || block.Decode(&settings) != nil {
			continue
		}
		if found, err := l.home.World(ctx, settings.World); err != nil {
			return nil, err
		} else if found.Source == "worktree" {
			return found.Snapshot, nil
		}
	}
	return nil, &engine.UsageError{Message: "there is nothing to watch: no mutation block of this run tests the working tree"}
}

// moveHome opens the policy as it is now. No job may be at work.
func (l *Loop) moveHome(ctx context.Context) error {
	home, err := l.Open(ctx, Pick{})
	if err != nil {
		return err
	}
	old, oldStandby := l.home, l.standby
	l.home, l.standby = home, mutation.NewStandby(home.Session)
	if _, err = l.worktree(ctx); err != nil {
		l.home, l.standby, old, oldStandby = old, oldStandby, l.home, l.standby
	}
	if old != nil {
		err = errors.Join(err, oldStandby.Close())
		old.Close()
	}
	return err
}

func (l *Loop) close() {
	if l.current != nil {
		l.current.stopRun(engine.ErrSuperseded)
		l.current.stopPreparing(engine.ErrSuperseded)
		<-l.current.ended
	}
	if l.home != nil {
		if err := l.standby.Close(); err != nil {
			l.Display.Warn(err)
		}
		l.home.Close()
	}
}
