package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/prove"
)

func newArmCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "arm [BLOCK]",
		Short: "Save the project as it is, before you fix a bug",
		Long: "Save the working tree, with its uncommitted and untracked files, as the before world of `cupel prove`.\n" +
			"Nothing is written in the project. BLOCK names one of several prove blocks of the policy.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			policy, block, err := a.loadProof(command.Context(), names)
			if err != nil {
				return err
			}
			session, done, err := a.open(policy, false)
			if err != nil {
				return err
			}
			defer done()
			armed, err := prove.Arm(command.Context(), &engine.Call{Session: session, Block: block})
			if err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Armed with %d files of the project, and its dependencies (%.12s).\nWrite the test and the fix, then run `cupel prove`.\n",
				len(armed.Files()), armed.Fingerprint(true))
			return nil
		},
	}
	a.addPolicyFlags(command)
	return command
}
