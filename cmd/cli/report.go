package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
)

func newReportCommand(a *app) *cobra.Command {
	var judgement judgementFlags
	command := &cobra.Command{
		Use:   "report DIR...",
		Short: "Merge the parts of a run, then run its verdicts and reports",
		Long:  "Merge the parts of a run, then run its verdicts and reports.\nEach DIR is a part's output folder, or a folder that holds several.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			if err := judgement.apply(a); err != nil {
				return err
			}
			parts, lost := engine.ReadParts(afero.NewOsFs(), dirs)
			if a.options.Run.Trigger == "" {
				a.options.Run.Trigger = engine.TriggerOf(parts)
			}
			a.environment.followsEvent = true
			policy, err := a.loadPolicy(command.Context(), defaultPolicy)
			if err != nil || a.environment.idle {
				return err
			}
			session, done, err := a.open(policy, true)
			if err != nil {
				return err
			}
			defer done()
			results, err := session.Merge(command.Context(), parts, lost)
			return a.present(command.Context(), session, results, err)
		},
	}
	a.addPolicyFlags(command)
	a.addOutFlag(command)
	judgement.add(a, command)
	return command
}

// judgementFlags are those of the commands that run verdicts and reports.
type judgementFlags struct{ previous string }

func (j *judgementFlags) add(a *app, command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&j.previous, "previous", "", "the result.json `file` of the run before")
	flags.BoolVar(&a.options.Publish, "publish", false, "let reports send outside CI")
	flags.BoolVar(&a.options.DryRun, "dry-run", false, "show what reports would send, and send nothing")
}

func (j *judgementFlags) apply(a *app) error {
	if j.previous == "" {
		return nil
	}
	path := j.previous
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, engine.ResultFile)
	}
	data, err := os.ReadFile(path)
	// A first run has none, and artifacts expire.
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(a.stderr, "cupel: there is no previous result at %s, so this run goes on without one\n", path)
		return nil
	}
	if err == nil {
		err = json.Unmarshal(data, &a.options.Previous)
	}
	if err != nil {
		return usageError("--previous %s: %v", path, err)
	}
	return nil
}
