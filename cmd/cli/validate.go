package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/locks"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

func newValidateCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "validate",
		Short: "Check the policy, as each of its triggers sees it",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			policy, err := a.loadPolicy(command.Context(), "")
			if err != nil {
				return err
			}
			if name := a.options.Run.Trigger; name != schema.Manual && policy.Block("trigger."+name) == nil {
				return usageError("the policy has no trigger %q", name)
			}
			if _, err := a.loadForTriggers(policy); err != nil {
				return err
			}
			if err := a.warnOfUnused(policy); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout, summary.Plain(a.policyPath()), "is valid.")
			if open := locks.Openings(policy); len(open) > 0 {
				fmt.Fprintln(a.stdout, "\nIts locks leave this open:")
				for _, sentence := range open {
					fmt.Fprintln(a.stdout, "  -", summary.Plain(sentence))
				}
			}
			return nil
		},
	}
	a.addPolicyFlags(command)
	return command
}

// loadForTriggers returns the policy as each of its triggers sees it, by the trigger's name.
// A fault in one arm of a conditional shows only when that arm is taken.
func (a *app) loadForTriggers(policy *schema.Policy) (map[string]*schema.Policy, error) {
	views := map[string]*schema.Policy{}
	for _, trigger := range policy.Triggers() {
		run := a.options.Run
		run.Trigger, run.Event = trigger.Name, trigger.Event
		seen, diagnostics := a.environment.loadFor(run)
		if diagnostics.HasErrors() {
			if !a.quiet {
				fmt.Fprintf(a.stderr, "With the trigger %s:\n\n", summary.Plain(trigger.Name))
			}
			return nil, a.diagnose(seen.Files, diagnostics)
		}
		views[trigger.Name] = seen
	}
	return views, nil
}
