package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

const runHelp = `Run the policy, or the named blocks of it, such as mutation.code.
With no policy, detect the project and run mutation tests.

A PLACE picks the mutants of a file, a folder, some lines or a function:

  cupel run src/cart.py src/tax.py:40-55 Cart.total src/ship.py:rate

A run that picks mutants updates the results of the last whole run, and skips the verdicts.`

func newRunCommand(a *app) *cobra.Command {
	var part string
	var seed uint64
	var failOnSurvivors, watching bool
	var judgement judgementFlags
	command := &cobra.Command{
		Use:   "run [ADDRESS | PLACE]...",
		Short: "Run the policy, or some blocks or code of it",
		Long:  runHelp,
		RunE: func(command *cobra.Command, arguments []string) error {
			switch sampled := command.Flags().Changed("sample"); {
			case sampled && a.options.Sample < 1:
				return usageError("--sample %d: give a number of mutants from 1", a.options.Sample)
			case command.Flags().Changed("seed"):
				a.options.Seed = &seed
			case sampled:
				a.options.Seed = new(rand.Uint64N(1_000_000))
			}
			if err := errors.Join(a.choosePart(part), judgement.apply(a)); err != nil {
				return err
			}
			if watching {
				return a.watch(command.Context(), arguments)
			}
			a.environment.followsEvent = len(arguments) == 0 && !a.options.Narrowed()
			session, addresses, done, err := a.openRun(command.Context(), arguments)
			if err != nil || session == nil {
				return err
			}
			defer done()
			results, err := runBlocks(command.Context(), session, addresses)
			err = a.present(command.Context(), session, results, err)
			if failOnSurvivors && results != nil && command.Context().Err() == nil {
				return cmp.Or(failIfAnyRemains(results), err)
			}
			return err
		},
	}
	a.addPolicyFlags(command)
	a.addOutFlag(command)
	a.addJobsFlag(command)
	a.addJSONFlag(command)
	judgement.add(a, command)
	flags := command.Flags()
	flags.StringVar(&part, "part", "", "run one part, as `I/N`, from 1")
	flags.StringVar(&a.options.Since, "since", "", "test only what changed since the merge base with this git `ref`")
	flags.StringArrayVar(&a.options.Mutants, "mutant", nil, "test only the mutant with this `id`")
	flags.BoolVar(&a.options.Survivors, "survivors", false, "test only what survived the last run or was uncovered, and files edited since")
	flags.IntVar(&a.options.Sample, "sample", 0, "test only `N` mutants of each block, picked at random, and give the margin of error")
	flags.BoolVar(&failOnSurvivors, "fail-on-survivors", false, "exit 1 if a mutant of this run survives or is uncovered, unless it is accepted")
	flags.BoolVar(&watching, "watch", false, "run the mutation blocks again on each save, and show at once what a saved test kills")
	flags.Uint64Var(&seed, "seed", 0, "the seed of property tests and of --sample (default: a new one)")
	flags.BoolVar(&a.options.KillMatrix, "kill-matrix", false, "find every test that kills each mutant, and the tests that add nothing")
	flags.BoolVar(&a.options.SkipFailing, "skip-failing", false, "go on without the tests that fail anyway, and compare the run with nothing")
	flags.BoolVar(&a.options.NoCache, "no-cache", false, "use nothing that an earlier run found")
	flags.BoolVar(&a.options.Reference, "reference", false, "write each mutant into a world and run the whole suite")
	for _, other := range []string{"json", "part", "fail-on-survivors", "publish"} {
		command.MarkFlagsMutuallyExclusive("watch", other)
	}
	return command
}

// openRun loads the policy, and opens a session for the arguments of `run`. It is nil if the CI event asks for nothing.
func (a *app) openRun(ctx context.Context, arguments []string) (_ *engine.Session, addresses []string, done func(), err error) {
	policy, err := a.loadPolicy(ctx, defaultPolicy)
	if err != nil || a.environment.idle {
		return nil, nil, nil, err
	}
	if err := a.warnOfUnused(policy); err != nil {
		return nil, nil, nil, err
	}
	if addresses, a.options.Places, err = a.sortArguments(policy, arguments); err != nil {
		return nil, nil, nil, err
	}
	if a.options.Part != nil && (a.options.Survivors || a.options.Sample > 0) {
		return nil, nil, nil, usageError("--survivors and --sample can't be run in parts, which might not pick the same mutants")
	}
	if a.options.Narrowed() && len(addresses) == 0 {
		addresses = []string{"mutation"}
	}
	if a.options.Last, err = a.toUpdate(a.options); err != nil {
		return nil, nil, nil, err
	}
	session, done, err := a.open(policy, true)
	return session, addresses, done, err
}

func runBlocks(ctx context.Context, session *engine.Session, addresses []string) (*engine.Results, error) {
	results, err := session.Execute(ctx, addresses)
	if results != nil && results.HasMutants {
		err = errors.Join(err, forgetLastWhole(session.Out))
	}
	return results, err
}

func failIfAnyRemains(results *engine.Results) error {
	if count := len(summary.Remaining(cmp.Or(results.Own, results))); count > 0 {
		return &exitError{engine.ExitFailed, fmt.Errorf("the tests miss %s", english.Plural(count, "mutant", ""))}
	}
	return nil
}

func (a *app) choosePart(flag string) (err error) {
	if flag == "" {
		a.options.Part, err = a.detectPart()
		return err
	}
	first, second, _ := strings.Cut(flag, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count || count > engine.MaxParts {
		return usageError("--part %s: write it as I/N, with I from 1 to N and N up to %d, such as 2/8", flag, engine.MaxParts)
	}
	a.options.Part = &schema.Part{Index: index, Count: count}
	return nil
}
