package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// lastWhole is the folder, in the output folder, that keeps a run's results
// while its mutants are tried again one by one.
const lastWhole = "last-whole"

var resultFiles = []string{engine.MutantsFile, "survivors.md", "report.html", engine.SummaryFile, engine.ResultFile}

func (a *app) runMutants(command *cobra.Command, session *engine.Session, addresses []string) error {
	if len(addresses) == 0 {
		addresses = []string{"mutation"}
	}
	if err := keepLastWhole(session.Out); err != nil {
		return err
	}
	results, err := session.Execute(command.Context(), addresses)
	if err == nil && results.ExitCode() == 0 {
		for _, id := range a.options.Mutants {
			if !results.HasMutants || !slices.ContainsFunc(results.Mutants.List, func(m schema.Mutant) bool { return strings.HasPrefix(m.ID, id) }) {
				results, err = nil, usageError("there is no mutant %s: its code may have changed. `cupel run` lists today's", id)
				break
			}
		}
	}
	return a.present(command.Context(), session, results, err)
}

func keepLastWhole(out string) error {
	kept := filepath.Join(out, lastWhole)
	if _, err := os.Stat(kept); err == nil {
		return nil
	}
	if results, err := engine.ReadResults(afero.NewOsFs(), out); err != nil || !results.HasMutants {
		return nil
	}
	if err := os.Mkdir(kept, 0o755); err != nil {
		return err
	}
	for _, name := range resultFiles {
		if err := os.Rename(filepath.Join(out, name), filepath.Join(kept, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("can't keep the last run's results: %w", err)
		}
	}
	return nil
}

func forgetLastWhole(out string) error { return os.RemoveAll(filepath.Join(out, lastWhole)) }
