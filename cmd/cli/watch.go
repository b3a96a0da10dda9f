package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/cmd/internal/watch"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// opener returns a loop's Open. Each run gets its own copy of the app.
func (a *app) opener(arguments []string) func(context.Context, watch.Pick) (*watch.Run, error) {
	first := *a
	return func(ctx context.Context, pick watch.Pick) (*watch.Run, error) {
		own := first
		own.options.Survivors, own.options.Mutants = own.options.Survivors || pick.Survivors, slices.Concat(own.options.Mutants, pick.Mutants)
		session, addresses, done, err := own.openRun(ctx, arguments)
		if exited, ok := errors.AsType[*exitError](err); ok && exited.cause == nil && own.quiet {
			return nil, usageError("%s", own.faults)
		}
		if err != nil {
			return nil, err
		}
		if len(addresses) == 0 {
			addresses = []string{"mutation"}
		}
		return &watch.Run{Session: session, Addresses: addresses, Close: done, Execute: func(ctx context.Context) (*engine.Results, error) {
			defer session.Observer.(*progress).clear()
			return runBlocks(ctx, session, addresses)
		}}, nil
	}
}

// watch is `run --watch`. Only a signal ends it.
func (a *app) watch(ctx context.Context, arguments []string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	files, requests := watch.NewFiles(a.options.Root), make(chan watch.Request, 1)
	first := watch.Request{Run: &watch.Pick{}}
	// With these, a test that is saved during the first run has a preview too.
	if last, err := a.lastResults(); err == nil && len(arguments) == 0 && !a.options.Narrowed() {
		first.Known = last.Mutants
	}
	requests <- first
	go files.Send(ctx, requests)
	loop := watch.Loop{Open: a.opener(arguments), Display: &terminal{app: a}, Saw: files.Follow, Ignore: a.isOwnOutput}
	if err := loop.Serve(ctx, requests); err != nil {
		return err
	}
	return exit(engine.ExitInterrupted)
}

// isOwnOutput tells a file of the project into which cupel's output is sent. Each run would start the next.
func (a *app) isOwnOutput(file string) bool {
	info, err := os.Stat(filepath.Join(a.options.Root, file))
	return err == nil && slices.ContainsFunc([]*os.File{a.stdout, a.stderr}, func(output *os.File) bool {
		own, err := output.Stat()
		return err == nil && os.SameFile(info, own)
	})
}

// A terminal is the watch.Display of `run --watch`.
type terminal struct {
	*app
	began time.Time
	// previewed has the ids that were shown as killed since the last results.
	previewed []string
}

func (t *terminal) say(format string, args ...any) {
	fmt.Fprintln(t.stdout, summary.Fit(summary.Plain(t.secrets.Text(fmt.Sprintf(format, args...))), widthOf(t.stdout)))
}

func (t *terminal) Began(changed []string) {
	const shown = 3
	t.began = time.Now()
	if len(changed) > shown {
		changed = append(changed[:shown:shown], fmt.Sprint("and ", len(changed)-shown, " more"))
	}
	if len(changed) > 0 {
		t.say("\nChanged: %s", strings.Join(changed, ", "))
	}
}

func (t *terminal) Killed(in *schema.Mutants, mutant schema.Mutant, killer schema.TestName) {
	t.previewed = append(t.previewed, mutant.ID)
	t.say("  %s  %s:%d  killed by %s, after %.1f s", mutant.ID, mutant.File, in.Line(mutant), killer.Name, time.Since(t.began).Seconds())
}

func (t *terminal) Warn(err error) { t.say("  No preview: %v", err) }

func (t *terminal) Ended(results *engine.Results, err error) {
	if results != nil {
		err = errors.Join(err, t.printSummary(results))
		missed := lo.Map(summary.Remaining(results), func(mutant schema.Mutant, _ int) string { return mutant.ID })
		if back := lo.Intersect(t.previewed, missed); len(back) > 0 {
			t.say("The whole suite misses these, though the preview killed them: %s", strings.Join(back, ", "))
		}
		t.previewed = nil
	}
	// The faults of a policy have been printed.
	if exited, ok := errors.AsType[*exitError](err); err != nil && (!ok || exited.cause != nil) {
		t.say("cupel: %v", err)
	}
}

func (t *terminal) Ready() { t.say("Watching for changes. Ctrl-C ends it.") }
