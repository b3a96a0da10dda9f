package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/secret"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// An app is what the commands share: the flags, the plugins and the terminal.
// Paths in flags are relative to where cupel was started, not to -C.
type app struct {
	plugins        *engine.Registry
	stdout, stderr *os.File
	// secrets are those of the environment, and of the policy once a session is open.
	secrets *secret.Masker
	// started is set once the command line has been accepted.
	started bool

	dir, policyFile, out string
	variables            []string
	environment          environment
	// edited has texts to read in place of some policy files, by path. draft is schema.Options.Draft.
	edited map[string][]byte
	draft  func(schema.GitSource) ([]byte, error)
	// quiet keeps a policy's faults from being printed.
	quiet bool
	// review, unless it is nil, gets them instead. fetch, unless it is nil, is schema.Options.Fetch.
	review *review
	fetch  func(schema.GitSource) ([]byte, error)
	// faults names the first of those, for a reader of JSON.
	faults string
	// json is --json, and answer what it prints when the command has ended.
	json   bool
	answer document
	// options has Root and CacheDir from the start, and Run once a policy is loaded.
	options engine.Options
}

func (a *app) locate() (err error) {
	if a.options.Root, err = realPath(a.dir); err != nil {
		return err
	}
	if info, err := os.Stat(a.options.Root); err != nil || !info.IsDir() {
		return usageError("-C %s: there is no such folder", a.dir)
	}
	cache := os.Getenv("CUPEL_CACHE_DIR")
	if cache == "" {
		if cache, err = os.UserCacheDir(); err != nil {
			return usageError("set CUPEL_CACHE_DIR to a folder for worlds and caches: %v", err)
		}
		cache = filepath.Join(cache, "cupel")
	}
	if size := os.Getenv("CUPEL_CACHE_SIZE"); size != "" {
		if err := a.options.CacheSize.UnmarshalText([]byte(size)); err != nil {
			return usageError("CUPEL_CACHE_SIZE: %v", err)
		}
	}
	a.options.CacheDir, err = realPath(cache)
	a.options.Version, a.options.Getenv, a.options.Stdout = version, os.Getenv, a.stdout
	return err
}

// realPath returns an absolute path without links, so that it equals the paths
// that tools report. It need not exist.
func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil || absolute == filepath.Dir(absolute) {
		return resolved, err
	}
	parent, err := realPath(filepath.Dir(absolute))
	return filepath.Join(parent, filepath.Base(absolute)), err
}

func (a *app) addOutFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.out, "out", "", "the output `folder` (default: "+world.OutFolder+" in the project)")
}

// outDir returns the output folder as the user would write it.
func (a *app) outDir() string { return cmp.Or(a.out, filepath.Join(a.dir, world.OutFolder)) }

func (a *app) addJobsFlag(command *cobra.Command) {
	command.Flags().IntVarP(&a.options.Jobs, "jobs", "j", 0, "how many processes work at once (default: one for each core, and more while tests only wait)")
}

// open starts a session. It writes to the output folder if write is set.
func (a *app) open(policy *schema.Policy, write bool) (session *engine.Session, done func(), err error) {
	if a.options.Jobs < 0 {
		return nil, nil, usageError("--jobs %d: give a number from 1", a.options.Jobs)
	}
	options := a.options
	if write {
		if options.Out, err = realPath(a.outDir()); err != nil {
			return nil, nil, err
		}
	}
	if a.json {
		options.Stdout = a.stderr
	}
	options.Flags, options.Summarize, options.MustMatch = a.policyFlags(), summary.Markdown, true
	display := newProgress(a.stderr)
	options.Observer = display
	if session, err = engine.NewSession(a.plugins, policy, options); err != nil {
		return nil, nil, err
	}
	a.secrets, display.secrets = session.Secrets, session.Secrets
	return session, func() {
		if err := session.Close(); err != nil {
			fmt.Fprintln(a.stderr, "cupel: can't tidy the cache:", err)
		}
	}, nil
}

func (a *app) printSummary(results *engine.Results) error {
	text, err := summary.Console(a.plugins, results, colorful(a.stdout))
	fmt.Fprint(a.stdout, summary.Fit(text, widthOf(a.stdout)))
	return err
}

// present prints the summary of a run, and returns how the command ends.
func (a *app) present(ctx context.Context, session *engine.Session, results *engine.Results, err error) error {
	session.Observer.(*progress).clear()
	if results == nil {
		return err
	}
	var summaryErr error
	if a.json {
		a.answer, summaryErr = summary.RunAnswer(results)
	} else {
		summaryErr = a.printSummary(results)
	}
	if err := cmp.Or(err, summaryErr); err != nil {
		return err
	}
	if session.Out != "" && !a.json {
		fmt.Fprintln(a.stdout, "Results are in", summary.Plain(a.outDir()))
	}
	if ctx.Err() != nil {
		return exit(engine.ExitInterrupted)
	}
	return exit(results.ExitCode())
}
