package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

func newSuggestCommand(a *app) *cobra.Command {
	var options mutation.SuggestOptions
	command := &cobra.Command{
		Use:   "suggest [ID...]",
		Short: "Write tests that kill the last run's survivors, as a patch",
		Long: "Look for inputs that tell the last run's missed mutants from the real code, and write tests of them to\n" +
			"suggested.patch in the output folder. The tests pin today's behavior: judge each before you keep it.\n" +
			"With ids, or their starts, it looks only for those mutants. It knows Go, Python, JavaScript and TypeScript.",
		RunE: func(command *cobra.Command, ids []string) error {
			if options.TimeLimit <= 0 {
				return usageError("--time-limit %s: give a time above zero, such as 90s", options.TimeLimit)
			}
			options.IDs = lo.Map(ids, func(id string, _ int) string { return strings.TrimSpace(id) })
			last, err := a.lastResults()
			if err != nil {
				return err
			}
			policy, err := a.loadPolicy(command.Context(), defaultPolicy)
			if err != nil {
				return err
			}
			session, done, err := a.open(policy, true)
			if err != nil {
				return err
			}
			defer done()
			answer, err := mutation.Suggest(command.Context(), session, last, options)
			if session.Observer.(*progress).clear(); err != nil {
				return err
			}
			if a.json {
				a.answer = answer
			} else {
				fmt.Fprint(a.stdout, summary.Fit(summary.Plain(a.describeSuggested(answer)), widthOf(a.stdout)))
			}
			return nil
		},
	}
	a.addPolicyFlags(command)
	a.addOutFlag(command)
	a.addJobsFlag(command)
	a.addJSONFlag(command)
	command.Flags().DurationVar(&options.TimeLimit, "time-limit", 5*time.Minute, "the `time` for the search and for checking its tests; it ends sooner when there is nothing left to gain")
	command.Flags().BoolVar(&options.Unconfined, "unconfined", false, "search even where the sandbox can't keep made-up inputs from your files and the network")
	return command
}

// shownWitnesses is how many the terminal gets.
const shownWitnesses = 15

func (a *app) describeSuggested(answer *schema.SuggestAnswer) string {
	if len(answer.Mutants) == 0 {
		return "The last run missed no mutant, so there is nothing to suggest.\n"
	}
	var text strings.Builder
	killed := lo.Keyify(lo.FlatMap(answer.Tests, func(test schema.SuggestedTest, _ int) []string { return append(test.Kills, test.Unchecked...) }))
	found, rest := lo.FilterReject(answer.Mutants, func(mutant schema.MutantAnswer, _ int) bool { return lo.HasKey(killed, mutant.ID) })
	logic, others := lo.FilterReject(found, func(mutant schema.MutantAnswer, _ int) bool { return mutant.Class == schema.Logic })
	for _, mutant := range lo.Slice(append(logic, others...), 0, shownWitnesses) {
		fmt.Fprintf(&text, "%s %s:%d\n  %s\n", mutant.ID, mutant.File, mutant.Start.Line, mutant.Witness)
	}
	if len(found) > shownWitnesses {
		fmt.Fprintf(&text, "And %d more, in survivors.md.\n", len(found)-shownWitnesses)
	}
	missed := english.Plural(len(answer.Mutants), "missed mutant", "")
	if len(found) == 0 {
		fmt.Fprintf(&text, "No test was found for %s.\n", missed)
	} else {
		fmt.Fprintf(&text, "\n%s for %d of %s.\n", english.Plural(len(answer.Tests), "test", ""), len(found), missed)
	}
	if likely := lo.CountBy(rest, func(mutant schema.MutantAnswer) bool { return mutant.LikelyEquivalent }); likely > 0 {
		fmt.Fprintf(&text, "%s likely equivalent: thousands of inputs reached the code, and none made a difference.\n", english.Plural(likely, "is", "are"))
	}
	for _, note := range answer.Notes {
		fmt.Fprintln(&text, note)
	}
	if answer.Patch != "" {
		apply := []string{"git", "apply", filepath.Join(a.outDir(), filepath.Base(answer.Patch))}
		if filepath.Clean(a.dir) != "." {
			apply = []string{"git", "-C", a.dir, "apply", answer.Patch}
		}
		fmt.Fprintf(&text, "They pin today's behavior, right or wrong: judge each expected value before you keep it.\n  %s\n", shellquote.Join(apply...))
	}
	return text.String()
}
