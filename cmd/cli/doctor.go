package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

func newDoctorCommand(a *app) *cobra.Command {
	var limit time.Duration
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Show what a run would do and how long it would take, with a fix for each problem",
		Long:  "Run each suite once and a few mutants, and show what was detected, what is left out, whether the fast path holds,\nand about how long a whole run would take. It exits 3 if that run could not start.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if limit <= 0 {
				return usageError("--time %s: give a time above zero, such as 2m", limit)
			}
			policy, err := a.loadPolicy(command.Context(), defaultPolicy)
			if err != nil {
				return err
			}
			session, done, err := a.open(policy, false)
			if err != nil {
				return err
			}
			defer done()
			return a.examine(command.Context(), session, limit)
		},
	}
	a.addPolicyFlags(command)
	a.addJobsFlag(command)
	command.Flags().DurationVar(&limit, "time", 30*time.Second, "how long to look at each block")
	return command
}

func (a *app) examine(ctx context.Context, session *engine.Session, limit time.Duration) error {
	blocks := lo.Filter(session.Policy.Blocks, func(block *schema.Block, _ int) bool {
		return block.Role == schema.RoleStage && a.plugins.Stage(block.Type).Examine != nil
	})
	if len(blocks) == 0 {
		return usageError("the policy has no mutation block to examine")
	}
	fatal := false
	for _, block := range blocks {
		limited, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it had not ended after %s: give it longer with --time", limit))
		checks, err := a.plugins.Stage(block.Type).Examine(limited, &engine.Call{Session: session, Block: block})
		if errors.Is(err, context.DeadlineExceeded) && limited.Err() != nil {
			err = context.Cause(limited)
		}
		if err != nil {
			checks = append(checks, engine.Check{Topic: "Error", Text: err.Error(), Problem: true, Fatal: limited.Err() == nil})
		}
		if cancel(); ctx.Err() != nil {
			return exit(engine.ExitInterrupted)
		}
		session.Observer.(*progress).clear()
		printChecks(session.Stdout, block.Address, checks)
		fatal = fatal || slices.ContainsFunc(checks, func(check engine.Check) bool { return check.Fatal })
	}
	if got := session.Isolation(); got != nil {
		printChecks(session.Stdout, "isolation", []engine.Check{{
			Topic: "Level", Problem: len(got.Notes) > 0,
			Text: strings.Join(append([]string{fmt.Sprintf("%s, with the %s network", got.Level, got.Network)}, got.Notes...), "\n"),
		}})
	}
	return exit(lo.Ternary(fatal, engine.ExitUnmeasured, 0))
}

func printChecks(out io.Writer, title string, checks []engine.Check) {
	const margin = "\n              "
	text := title + "\n"
	for _, check := range checks {
		body := strings.TrimSpace(check.Text + "\n" + check.Fix)
		text += fmt.Sprintf("%-2s%-12s%s\n", lo.Ternary(check.Problem, "!", ""), check.Topic, strings.ReplaceAll(body, "\n", margin))
	}
	fmt.Fprint(out, summary.Plain(text))
}
