package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/reports/show"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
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
			if err != nil {
				return err
			}
			answer := a.showAnswer(runs, strings.TrimSpace(args[0]))
			if a.answer = answer; answer.Edited {
				fmt.Fprintf(a.stderr, "cupel: %s has been edited since this result\n", summary.Plain(answer.Mutants[0].File))
			}
			if !a.json {
				fmt.Fprint(a.stdout, summary.Fit(text, widthOf(a.stdout)))
			}
			return nil
		},
	}
	a.addOutFlag(command)
	a.addJSONFlag(command)
	command.Flags().BoolVar(&options.AllTests, "all", false, "list every test that reaches the mutant")
	return command
}

// showAnswer takes the start of one id. Where several runs have the mutant, the first counts.
func (a *app) showAnswer(runs []*engine.Results, prefix string) *schema.ShowAnswer {
	answer := &schema.ShowAnswer{}
	for _, run := range runs {
		for _, mutant := range run.Mutants.List {
			if !strings.HasPrefix(mutant.ID, prefix) {
				continue
			}
			// Results can be read where their project is not.
			if now, err := os.ReadFile(filepath.Join(a.options.Root, mutant.File)); err == nil && len(answer.Mutants) == 0 {
				answer.Edited = string(now) != run.Mutants.Sources[mutant.File].Text
			}
			answer.Mutants = append(answer.Mutants, summary.MutantAnswer(run.Mutants, mutant))
		}
	}
	answer.Mutants = lo.UniqBy(answer.Mutants, func(mutant schema.MutantAnswer) string { return mutant.Block })
	return answer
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
