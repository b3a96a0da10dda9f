package suggest

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// formatters have the arguments of each, and what a project's settings say if it uses that one.
var formatters = []struct {
	named *regexp.Regexp
	args  []string
}{
	{regexp.MustCompile(`\bblack\b`), []string{"black", "--quiet"}},
	{regexp.MustCompile(`\bruff\b`), []string{"ruff", "format", "--quiet", "--no-cache"}},
}

var settingsFiles = []string{"pyproject.toml", "ruff.toml", ".ruff.toml", ".pre-commit-config.yaml", "tox.ini", "setup.cfg", "Makefile"}

// polish runs the formatter that the project names, from its environment or else from the PATH.
func polish(ctx context.Context, suite engine.Suite, file string, before, after []byte) []byte {
	env, err := pyenv.Find(ctx, suite)
	if err != nil {
		return after
	}
	var settings []byte
	for _, name := range settingsFiles {
		for _, folder := range []string{".", suite.Dir} {
			if text, err := suite.Workspace.Snapshot.ReadFile(path.Join(folder, name)); err == nil {
				settings = append(append(settings, " "+name+" "...), text...)
			}
		}
	}
	for _, formatter := range formatters {
		if !formatter.named.Match(settings) {
			continue
		}
		spec := env.Suite.Process(formatter.args...)
		spec.Args = append(spec.Args[:len(spec.Args):len(spec.Args)], filepath.Join(suite.Workspace.Dir, file))
		formatted, content := driverkit.Format(ctx, suite, file, before, after, spec)
		if content {
			return formatted
		}
		// What the file had stays as it is.
		old, _, _ := bytes.Cut(after, []byte(witness.Notice[0]))
		if _, tests, found := bytes.Cut(formatted, []byte(witness.Notice[0])); found {
			return slices.Concat(old, []byte(witness.Notice[0]), tests)
		}
	}
	return after
}
