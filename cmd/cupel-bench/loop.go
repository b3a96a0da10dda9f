package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

//go:embed loop.lua
var editorScript []byte

// A loop is one test of a project, which is taken out and written again.
type loop struct {
	cupel, editor, testCommand string
	project, file              string
	// with and without are the file's two texts.
	with, without string
	// scratch has the cache.
	scratch string
}

func newLoopCommand() *cobra.Command {
	var l loop
	var runs int
	command := &cobra.Command{
		Use:   "loop [flags] PROJECT FILE:LINE-LINE",
		Short: "Time from the save of a test to the death of its survivors",
		Long: `Takes some lines out of a test file, starts cupel run --watch or Neovim with cupel lsp, and waits until that is idle.
It then saves the file whole, and times what follows. Pick a test that alone kills some mutant.
At the end, the results must equal those of a run with no cache. It edits the file and puts it back: use a scratch checkout.`,
		Example:      `  cupel-bench loop --test 'npx mocha test/bytes.js' bytes.js test/bytes.js:11-19`,
		Args:         cobra.ExactArgs(2),
		SilenceUsage: true,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if err := l.prepare(args[0], args[1]); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, l.write(l.with), os.RemoveAll(l.scratch)) }()
			return l.measure(command.Context(), command.OutOrStdout(), max(runs, 1))
		},
	}
	flags := command.Flags()
	flags.StringVar(&l.cupel, "cupel", "cupel", "the cupel to time")
	flags.StringVar(&l.editor, "nvim", "", "the Neovim to save in (default: use --watch)")
	flags.StringVar(&l.testCommand, "test", "", "the shell command that runs the file's tests without cupel")
	flags.IntVar(&runs, "runs", 3, "saves, of which the medians are shown")
	_ = command.MarkFlagRequired("test") // It fails only for a flag that is not there.
	return command
}

func (l *loop) prepare(project, place string) (err error) {
	var from, to int
	file, lines, _ := strings.Cut(place, ":")
	if l.project, err = filepath.Abs(project); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(l.project, file))
	if err != nil {
		return err
	}
	all := slices.Collect(strings.Lines(string(text)))
	if _, err := fmt.Sscanf(lines, "%d-%d", &from, &to); err != nil || from < 1 || to < from || to > len(all) {
		return fmt.Errorf("%s: write the test's lines as FILE:LINE-LINE, within the file's %d", place, len(all))
	}
	l.file, l.with, l.without = file, string(text), strings.Join(slices.Delete(all, from-1, to), "")
	if l.cupel, err = exec.LookPath(l.cupel); err != nil {
		return err
	}
	if l.cupel, err = filepath.Abs(l.cupel); err != nil {
		return err
	}
	l.scratch, err = os.MkdirTemp("", "cupel-bench-")
	return err
}

func (l *loop) write(text string) error {
	return os.WriteFile(filepath.Join(l.project, l.file), []byte(text), 0o644)
}

// unseen returns the whole file with white space that no cache has seen, as after a real edit.
func (l *loop) unseen() string {
	return l.with + strings.NewReplacer("0", " ", "1", "\t").Replace(fmt.Sprintf("%b\n", rand.Uint64()))
}

func (l *loop) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env = l.project, append(os.Environ(), "CUPEL_CACHE_DIR="+filepath.Join(l.scratch, "cache"))
	return command
}

func (l *loop) runToEnd(ctx context.Context, name string, args ...string) error {
	if output, err := l.command(ctx, name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, process.Tail(string(output), 20))
	}
	return nil
}

// A save has the times from one save on. deaths are those that were shown before the run had ended.
type save struct {
	test, results time.Duration
	deaths        []time.Duration
	// died counts the mutants that the results no longer miss.
	died int
}

func (l *loop) measure(ctx context.Context, out io.Writer, runs int) error {
	saves := make([]save, runs)
	for i := range saves {
		if err := l.saveOnce(ctx, &saves[i]); err != nil {
			return err
		}
	}
	fresh := filepath.Join(l.scratch, "fresh")
	if err := l.runToEnd(ctx, l.cupel, "run", "--no-cache", "--out", fresh); err != nil {
		return err
	}
	shown, shownErr := missedIn(filepath.Join(l.project, world.OutFolder))
	truth, err := missedIn(fresh)
	if err = errors.Join(shownErr, err); err != nil {
		return err
	}
	if only, lacking := lo.Difference(shown, truth); len(only)+len(lacking) > 0 {
		return fmt.Errorf("the loop ended with %q, where a fresh run has %q", only, lacking)
	}
	middle := func(of func(save) time.Duration) string {
		return fmt.Sprintf("%.2f s", slices.Sorted(slices.Values(lo.Map(saves, func(s save, _ int) time.Duration { return of(s) })))[runs/2].Seconds())
	}
	fmt.Fprintln(out, "| Project | In | The test file | First death | Last death | Previewed, of those that died | Exact results |\n|---|---|--:|--:|--:|--:|--:|")
	fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %d of %d | %s |\n", filepath.Base(l.project), lo.Ternary(l.editor == "", "`--watch`", "Neovim"),
		middle(func(s save) time.Duration { return s.test }),
		middle(func(s save) time.Duration { return lo.FirstOr(s.deaths, s.results) }),
		middle(func(s save) time.Duration { return lo.LastOr(s.deaths, s.results) }),
		len(saves[0].deaths), saves[0].died, middle(func(s save) time.Duration { return s.results }))
	return nil
}

func missedIn(out string) ([]string, error) {
	results, err := engine.ReadResults(afero.NewOsFs(), out)
	if err != nil || results.Mutants == nil {
		return nil, errors.Join(err, errors.New("there are no mutants in "+out))
	}
	return lo.FilterMap(results.Mutants.List, func(mutant schema.Mutant, _ int) (string, bool) {
		return mutant.ID + " " + string(mutant.Status), mutant.Status.Missed()
	}), nil
}

func (l *loop) saveOnce(ctx context.Context, measured *save) error {
	out := filepath.Join(l.project, world.OutFolder)
	if err := errors.Join(l.write(l.without), l.runToEnd(ctx, l.cupel, "run")); err != nil {
		return err
	}
	before, err := missedIn(out)
	if err != nil {
		return err
	}
	if err := l.saveAndListen(ctx, measured); err != nil {
		return err
	}
	after, err := missedIn(out)
	if measured.died = len(before) - len(after); err != nil || measured.died <= 0 {
		return errors.Join(err, errors.New("other tests kill all that those lines kill: pick another test"))
	}
	// The first run fills the caches that a developer's would have.
	for range 2 {
		began := time.Now()
		if err := errors.Join(l.write(l.unseen()), l.runToEnd(ctx, "sh", "-c", l.testCommand)); err != nil {
			return err
		}
		measured.test = time.Since(began)
	}
	return nil
}

// The editor's script says these as --watch does.
var (
	deathLine   = regexp.MustCompile(`killed by .*, after`)
	resultsLine = regexp.MustCompile(`^mutation\.`)
	idleLine    = regexp.MustCompile(`^Watching`)
)

func (l *loop) saveAndListen(ctx context.Context, measured *save) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	command, text := l.command(ctx, l.cupel, "run", "--watch"), l.unseen()
	if l.editor != "" {
		script, next := filepath.Join(l.scratch, "loop.lua"), filepath.Join(l.scratch, "next")
		if err := errors.Join(os.WriteFile(script, editorScript, 0o600), os.WriteFile(next, []byte(text), 0o600)); err != nil {
			cancel()
			return err
		}
		command = l.command(ctx, l.editor, "--clean", "-n", "-l", script, l.cupel, l.file, next)
	}
	var complaints process.Window
	command.Stderr, command.WaitDelay = &complaints, time.Minute
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cancel()
		return err
	}
	var saved time.Time
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := lines.Text(); {
		case saved.IsZero() && idleLine.MatchString(line):
			// The editor saves as soon as it has said so.
			if saved = time.Now(); l.editor == "" {
				err = l.write(text)
			}
		case saved.IsZero():
		case deathLine.MatchString(line):
			measured.deaths = append(measured.deaths, time.Since(saved))
		case resultsLine.MatchString(line):
			measured.results = time.Since(saved)
		case idleLine.MatchString(line) && measured.results > 0 && l.editor == "":
			cancel()
		}
	}
	// It ends by a signal, so only its lines tell how it went.
	_ = command.Wait()
	if cancel(); measured.results == 0 {
		err = errors.Join(err, fmt.Errorf("no results followed the save:\n%s", process.Tail(complaints.String(), 20)))
	}
	return err
}
