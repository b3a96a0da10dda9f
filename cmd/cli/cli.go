// Package cli is cupel's command line. A team that has plugins of its own calls Main from its own program.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/secret"
	"github.com/cupel/cupel/plugins/summary"
)

// version is what a policy's required_version is checked against.
var version = "0.1.0"

// Main runs cupel with the built-in plugins and then some more, and exits.
func Main(more ...engine.Plugin) { os.Exit(execute(slices.Concat(plugins, more), os.Args[1:])) }

// An exitError ends the command with a code. Without a cause, all has been said.
type exitError struct {
	code  int
	cause error
}

func (e *exitError) Error() string { return fmt.Sprint(e.cause) }

// exit returns the error of a command that has printed its answer.
func exit(code int) error {
	if code == 0 {
		return nil
	}
	return &exitError{code: code}
}

func usageError(format string, args ...any) error {
	return &engine.UsageError{Message: fmt.Sprintf(format, args...)}
}

func execute(plugins []engine.Plugin, args []string) int {
	// Signals stay caught to the end, so that an echo can't change the exit code.
	ctx := untilSignal()

	registry, err := engine.NewRegistry(plugins...)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cupel: this build's plugins don't fit together:", err)
		return engine.ExitUsage
	}
	a := &app{plugins: registry, stdout: os.Stdout, stderr: os.Stderr, secrets: secret.In(os.Environ())}
	root := newRootCommand(a)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)

	var exited *exitError
	code := engine.ExitUnmeasured
	switch {
	case err == nil:
		code = 0
	case errors.As(err, &exited):
		code, err = exited.code, exited.cause
	case !a.started:
		code, err = engine.ExitUsage, fmt.Errorf("%w\nRun `%s --help` for usage", err, command.CommandPath())
	case errors.As(err, new(*engine.UsageError)):
		code = engine.ExitUsage
	case ctx.Err() != nil:
		code = engine.ExitInterrupted
	}
	problem := lo.Ternary(code == engine.ExitUsage, a.faults, "")
	if err != nil {
		problem = a.secrets.Text(err.Error())
		fmt.Fprintln(a.stderr, "cupel:", summary.Plain(problem))
	}
	// A faulty flag may have kept --json from being read.
	if a.json && a.started || !a.started && err != nil && slices.Contains(args, "--json") && command.Name() != "plan" {
		if err := a.printAnswer(code, problem); err != nil {
			fmt.Fprintln(a.stderr, "cupel: can't print the answer:", err)
			return engine.ExitUnmeasured
		}
	}
	return code
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "cupel",
		Short:         "Find out whether your tests would notice a bug",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
				return err
			}
			a.started = true
			return a.locate()
		},
	}
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", ".", "the project's `folder`")
	root.AddCommand(
		newRunCommand(a), newShowCommand(a), newSuggestCommand(a), newReportCommand(a), newArmCommand(a), newProveCommand(a), newReplayCommand(a),
		newInitCommand(a), newValidateCommand(a), newFormatCommand(a), newPlanCommand(a), newDoctorCommand(a), newMutatorsCommand(a),
		newCICommand(a), newUpdateCommand(a), newTryCommand(a), newDashboardCommand(a), newCleanCommand(a), newLSPCommand(a),
	)
	a.addCompletions(root)
	return root
}
