package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/plan"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/ci"
	"github.com/cupel/cupel/plugins/summary"
)

func newPlanCommand(a *app) *cobra.Command {
	var asJSON, asGraph bool
	var last judgementFlags
	command := &cobra.Command{
		Use:   "plan [ADDRESS...]",
		Short: "Show the resolved policy, the steps and the parts, and run no test",
		RunE: func(command *cobra.Command, addresses []string) error {
			ctx := command.Context()
			count, err := ci.PartCount(os.Getenv)
			if err != nil {
				return usageError("%v", err)
			}
			if err := last.apply(a); err != nil {
				return err
			}
			a.environment.followsEvent = len(addresses) == 0
			policy, err := a.loadPolicy(ctx, defaultPolicy)
			if err != nil {
				return err
			}
			session, done, err := a.open(policy, false)
			if err != nil {
				return err
			}
			defer done()
			planned := plan.Describe(session)
			if !a.environment.idle {
				if planned, err = plan.Make(ctx, session, addresses, count); err != nil {
					return err
				}
			}
			session.Observer.(*progress).clear()
			for _, warning := range planned.Warnings {
				fmt.Fprintln(a.stderr, "cupel:", summary.Plain(warning))
			}
			switch {
			case asJSON:
				encoder := json.NewEncoder(a.stdout)
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				err = encoder.Encode(planned)
			case asGraph:
				_, err = fmt.Fprint(a.stdout, (&engine.Graph{Steps: planned.Steps}).Mermaid())
			default:
				_, err = fmt.Fprint(a.stdout, planned.Text())
			}
			return err
		},
	}
	a.addPolicyFlags(command)
	a.addJobsFlag(command)
	command.Flags().StringVar(&a.options.Since, "since", "", "plan only the mutants on lines changed since this git `ref`")
	command.Flags().StringVar(&last.previous, "previous", "", "the result.json `file` of the run before, whose times balance the parts")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with a job matrix")
	command.Flags().BoolVar(&asGraph, "graph", false, "print the steps as a Mermaid graph")
	command.MarkFlagsMutuallyExclusive("json", "graph")
	return command
}
