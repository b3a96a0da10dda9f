package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

func newRunCommand(a *app) *cobra.Command {
	var part string
	var seed uint64
	var judgement judgementFlags
	command := &cobra.Command{
		Use:   "run [ADDRESS...]",
		Short: "Run the policy, or the named blocks of it",
		Long:  "Run the policy, or the named blocks of it, such as mutation.code.\nWith no policy, detect the project and run mutation tests.",
		RunE: func(command *cobra.Command, addresses []string) error {
			if command.Flags().Changed("seed") {
				a.options.Seed = &seed
			}
			if err := errors.Join(a.choosePart(part), judgement.apply(a)); err != nil {
				return err
			}
			a.environment.followsEvent = len(addresses) == 0 && len(a.options.Mutants) == 0
			policy, err := a.loadPolicy(command.Context(), defaultPolicy)
			if err != nil || a.environment.idle {
				return err
			}
			if err := a.warnOfUnused(policy); err != nil {
				return err
			}
			session, done, err := a.open(policy, true)
			if err != nil {
				return err
			}
			defer done()
			if len(a.options.Mutants) > 0 {
				return a.runMutants(command, session, addresses)
			}
			results, err := session.Execute(command.Context(), addresses)
			if results != nil && results.HasMutants {
				err = errors.Join(err, forgetLastWhole(session.Out))
			}
			return a.present(command.Context(), session, results, err)
		},
	}
	a.addPolicyFlags(command)
	a.addOutFlag(command)
	a.addJobsFlag(command)
	judgement.add(a, command)
	flags := command.Flags()
	flags.StringVar(&part, "part", "", "run one part, as `I/N`, from 1")
	flags.StringVar(&a.options.Since, "since", "", "test only what changed since the merge base with this git `ref`")
	flags.StringArrayVar(&a.options.Mutants, "mutant", nil, "test only the mutant with this `id`")
	flags.Uint64Var(&seed, "seed", 0, "the seed of property tests (default: a new one)")
	flags.BoolVar(&a.options.SkipFailing, "skip-failing", false, "go on without the tests that fail anyway, and compare the run with nothing")
	flags.BoolVar(&a.options.NoCache, "no-cache", false, "use nothing that an earlier run found")
	flags.BoolVar(&a.options.Reference, "reference", false, "write each mutant into a world and run the whole suite")
	return command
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
