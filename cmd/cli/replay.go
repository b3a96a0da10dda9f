package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
)

func newReplayCommand(a *app) *cobra.Command {
	var input []byte
	command := &cobra.Command{
		Use:   "replay ADDRESS TARGET [FILE]",
		Short: "Run a fuzz target on one input",
		Long: "Run a target of a fuzz block, such as fuzz.parsers, on one input, in a copy of the project.\n" +
			"The input is one of the fuzzer's files. Exit 1 if it fails, and 0 if it passes.",
		Args: func(command *cobra.Command, args []string) error {
			if (len(args) == 3) == command.Flags().Changed("base64") {
				return errors.New("give the input as either a file or --base64")
			}
			return cobra.RangeArgs(2, 3)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 3 {
				if input, err = os.ReadFile(args[2]); err != nil {
					return usageError("can't read the input: %v", err)
				}
			}
			policy, err := a.loadPolicy(command.Context(), "")
			if err != nil {
				return err
			}
			block := policy.Block(args[0])
			if block == nil || block.Type != "fuzz" {
				return usageError("the policy has no fuzz block %s", args[0])
			}
			session, done, err := a.open(policy, false)
			if err != nil {
				return err
			}
			defer done()
			passed, err := fuzz.Replay(command.Context(), &engine.Call{Session: session, Block: block}, args[1], input, fuzzers...)
			if err != nil || passed {
				return err
			}
			return exit(engine.ExitFailed)
		},
	}
	a.addPolicyFlags(command)
	command.Flags().BytesBase64Var(&input, "base64", nil, "the content of the file, in place of its name")
	return command
}
