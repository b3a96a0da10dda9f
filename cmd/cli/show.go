package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/reports/show"
)

func newShowCommand(a *app) *cobra.Command {
	var options show.Options
	command := &cobra.Command{
		Use:   "show ID",
		Short: "Show one mutant: its diff, the tests that ran, and why it survived",
		Long:  "Show one mutant of the last run: its diff, the tests that ran, and why it survived.\nThe start of an id will do, if no other id starts so.",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			runs, err := a.lastRuns()
			if err != nil {
				return err
			}
			options.Color, options.Run = colorful(a.stdout), a.runLine()
			text, err := show.Mutant(runs, strings.TrimSpace(args[0]), options)
			fmt.Fprint(a.stdout, text)
			return err
		},
	}
	a.addOutFlag(command)
	command.Flags().BoolVar(&options.AllTests, "all", false, "list every test that reaches the mutant")
	return command
}

// lastRuns reads the output folder, and the whole run that `run --mutant` set aside.
func (a *app) lastRuns() ([]*engine.Results, error) {
	var runs []*engine.Results
	for _, dir := range []string{a.outDir(), filepath.Join(a.outDir(), lastWhole)} {
		results, err := engine.ReadResults(afero.NewOsFs(), dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, usageError("%v", err)
		}
		if err == nil && results.Mutants != nil {
			runs = append(runs, results)
		}
	}
	if len(runs) == 0 {
		return nil, usageError("%s has no mutation results: `cupel run` writes them, and --out names another folder", a.outDir())
	}
	return runs, nil
}

// runLine gives the command that runs this project's policy from where the user is.
func (a *app) runLine() string {
	words := []string{"cupel", "run"}
	if filepath.Clean(a.dir) != "." {
		words = append(words, "-C", a.dir)
	}
	if a.out != "" {
		words = append(words, "--out", a.out)
	}
	return shellquote.Join(words...)
}
