// Package mutmut runs mutmut 3 in a workspace, and reads its results as cupel's.
package mutmut

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/python/internal/mutmutconfig"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/schema"
)

// Tool is the engine "mutmut".
var Tool = &engine.MutationTool{Name: "mutmut", Language: "python", Run: run, Settings: settingsFiles, Score: score}

func settingsFiles(project afero.Fs, dir string) []string {
	return slices.DeleteFunc([]string{path.Join(dir, "pyproject.toml"), path.Join(dir, "setup.cfg")}, func(file string) bool {
		found, _ := afero.FileContainsBytes(project, file, []byte("mutmut]"))
		return !found
	})
}

//go:embed cupel_mutmut.py
var plugin embed.FS

// resultsFolder is where mutmut works, beside its settings.
const resultsFolder = "mutants"

func run(ctx context.Context, search engine.Search, jobs int) (*engine.Findings, error) {
	files, err := configure(search)
	if err != nil || len(files) == 0 {
		return &engine.Findings{}, err
	}
	env, err := pyenv.Find(ctx, search.Suite)
	if err != nil {
		return nil, err
	}
	unsafe, err := json.Marshal(append([]string{}, search.Suite.Unsafe...))
	if err := errors.Join(err, env.Install(plugin)); err != nil {
		return nil, err
	}
	env.Set("PYTEST_PLUGINS", strings.TrimSuffix("cupel_mutmut,"+env.Getenv("PYTEST_PLUGINS"), ","))
	env.Set("CUPEL_MUTMUT_UNSAFE", string(unsafe))
	env.Set("PYTHONUTF8", "1")

	// Under `python -m`, mutmut's main module would run twice.
	spec := env.Process("-c", "from mutmut.__main__ import cli; cli()", "run", "--max-children", strconv.Itoa(jobs))
	spec.Timeout = math.MaxInt64 / 2
	result, err := process.Run(ctx, spec)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		return nil, err
	case strings.Contains(result.Output, "No module named 'mutmut'"):
		return nil, fmt.Errorf("mutmut is not installed for `%s`: add it to the project's environment", strings.Join(env.Python, " "))
	case result.ExitCode != 0:
		return nil, fmt.Errorf("mutmut exited %d:\n%s", result.ExitCode, process.Tail(withoutSpinner(result.Output), 40))
	}

	findings := &engine.Findings{Comments: map[string][][2]int{}}
	for _, file := range files {
		if err := readResults(findings, search.Suite, file); err != nil && ctx.Err() == nil {
			return nil, fmt.Errorf("can't read mutmut's results for %s: %w", file, err)
		}
	}
	return findings, nil
}

// configure points mutmut at the search's files, and returns their paths from the suite's folder.
func configure(search engine.Search) ([]string, error) {
	suite := search.Suite
	project := suite.Workspace.Fs()
	settings, err := mutmutconfig.Read(project, suite.Dir)
	if err != nil {
		return nil, err
	}
	scope := mutmutconfig.Scope{KeepSpared: search.OwnSettings}
	for _, file := range search.Files {
		inner, err := filepath.Rel(suite.Dir, file)
		if err != nil || !filepath.IsLocal(inner) {
			return nil, fmt.Errorf("mutmut can't mutate %s, which is outside the tests' folder, %s", file, suite.Dir)
		}
		scope.Files = append(scope.Files, filepath.ToSlash(inner))
		if root, _, _ := strings.Cut(filepath.ToSlash(inner), "/"); !slices.Contains(scope.Sources, root) {
			scope.Sources = append(scope.Sources, root)
		}
	}
	// The tests run in a copy, which by itself would have only the source and tests/.
	for _, entry := range suite.Workspace.Snapshot.Entries {
		inner, _ := filepath.Rel(suite.Dir, entry.Path)
		inner = filepath.ToSlash(inner)
		if root, _, _ := strings.Cut(inner, "/"); path.Ext(inner) == ".py" && slices.Contains(scope.Sources, root) && !slices.Contains(scope.Files, inner) {
			scope.Others = append(scope.Others, inner)
		}
		name := path.Base(entry.Path)
		if path.Dir(entry.Path) == path.Clean(suite.Dir) && !entry.Installed && name != resultsFolder && !slices.Contains(scope.Sources, name) {
			scope.Copies = append(scope.Copies, name)
		}
	}
	pyproject, err := settings.Pyproject(project, suite.Dir, scope)
	if err != nil {
		return nil, err
	}
	// Results of the user's own last run would be taken for this one's.
	return scope.Files, errors.Join(
		os.RemoveAll(filepath.Join(suite.Path(), resultsFolder)),
		suite.Workspace.Write(path.Join(suite.Dir, "pyproject.toml"), pyproject),
	)
}

// withoutSpinner keeps of each line what a terminal would show last.
func withoutSpinner(output string) string {
	var shown strings.Builder
	for line := range strings.Lines(output) {
		shown.WriteString(line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:])
	}
	return shown.String()
}

// score is mutmut's: killed, of killed and survived.
func score(mutants []schema.Mutant) *float64 {
	counts := map[schema.MutantStatus]float64{}
	for _, mutant := range mutants {
		counts[mutant.Status]++
	}
	judged := counts[schema.Killed] + counts[schema.Survived]
	if judged == 0 {
		return nil
	}
	return new(100 * counts[schema.Killed] / judged)
}
