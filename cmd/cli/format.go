package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/atomicfile"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

func newFormatCommand(a *app) *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "fmt [FILE...]",
		Short: "Format the policy, or the named policy files",
		RunE: func(_ *cobra.Command, paths []string) (err error) {
			if len(paths) == 0 {
				paths = []string{a.policyPath()}
			}
			stale := false
			for _, path := range paths {
				text, readErr := schema.ReadFile(afero.NewOsFs(), path)
				if readErr != nil {
					return usageError("%v", readErr)
				}
				if file, diagnostics := schema.Parse(text, path); diagnostics.HasErrors() {
					err = a.diagnose(map[string]*hcl.File{path: file}, diagnostics)
					continue
				}
				changed, writeErr := a.update(path, text, schema.FormatPolicy(text), check)
				stale, err = stale || changed, cmp.Or(err, writeErr)
			}
			if err == nil && stale && check {
				return &exitError{engine.ExitFailed, fmt.Errorf("not formatted: run `cupel fmt`")}
			}
			return err
		},
	}
	command.Flags().StringVar(&a.policyFile, "policy", "", "the policy `file` (default: "+policyName+" in the project)")
	command.Flags().BoolVar(&check, "check", false, "show what would change, write nothing, and exit 1 if anything would")
	return command
}

// update gives a file new text, or only shows the difference. Nil text removes it.
func (a *app) update(path string, old, text []byte, onlyShow bool) (changed bool, err error) {
	switch {
	case bytes.Equal(old, text):
		return false, nil
	case onlyShow:
		fmt.Fprint(a.stdout, summary.Plain(udiff.Unified(path, path, string(old), string(text))))
		return true, nil
	case text == nil:
		fmt.Fprintln(a.stdout, "Removed", summary.Plain(path))
		return true, os.Remove(path)
	}
	if err := replaceFile(path, text); err != nil {
		return true, fmt.Errorf("can't write %s: %w", path, err)
	}
	fmt.Fprintln(a.stdout, "Wrote", summary.Plain(path))
	return true, nil
}

// replaceFile writes all of the text or none, and keeps the file's mode and the links to it.
func replaceFile(path string, text []byte) (err error) {
	if path, err = realPath(path); err != nil {
		return err
	}
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	return atomicfile.Write(path, text, mode)
}
