package mutmutconfig

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/samber/lo"
	"github.com/spf13/afero"
)

// A Scope says what one run of mutmut works on.
type Scope struct {
	// Sources hold Files, which alone are mutated. Copies are all else that tests need.
	Sources, Files, Copies []string
	// KeepSpared keeps the lines that the settings spare.
	KeepSpared bool
	// Others are the rest of the Python files in the Sources.
	Others []string
}

var (
	lists = []string{
		"also_copy", "do_not_mutate_patterns", "pytest_add_cli_args", "pytest_add_cli_args_test_selection", "type_check_command",
		"pytest_add_cli_args_clean_run", "pytest_add_cli_args_stats_run", "disable_mutation_types", "preload_modules",
		"cache_invalidation_files", "cache_invalidation_exclude",
	}
	escapeGlob = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")
)

// Pyproject returns the pyproject.toml of a folder, with these settings narrowed to a scope.
func (s *Settings) Pyproject(project afero.Fs, dir string, scope Scope) ([]byte, error) {
	file, document := path.Join(dir, "pyproject.toml"), map[string]any{}
	if text, err := afero.ReadFile(project, file); err == nil {
		if err := toml.Unmarshal(withoutMark(text), &document); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	tools, ok := document["tool"].(map[string]any)
	if !ok {
		tools = map[string]any{}
	}
	table, ok := tools["mutmut"].(map[string]any)
	if !ok {
		table = s.typed()
	}

	table["source_paths"], table["only_mutate"] = scope.Sources, patterns(scope.Files)
	table["also_copy"] = slices.Concat(s.table["also_copy"], scope.Copies)
	table["pytest_add_cli_args_test_selection"] = slices.Concat(s.table["pytest_add_cli_args_test_selection"])
	table["tests_dir"] = paths(s.table["tests_dir"])
	// Older versions know only these.
	table["paths_to_mutate"], table["do_not_mutate"] = scope.Sources, patterns(scope.Others)
	delete(table, "mutants_dir")
	if !scope.KeepSpared {
		delete(table, "do_not_mutate_patterns")
	}
	tools["mutmut"], document["tool"] = table, tools
	return toml.Marshal(document)
}

func patterns(files []string) []string {
	return lo.Map(files, func(name string, _ int) string { return escapeGlob.Replace(name) })
}

// typed gives the settings of a setup.cfg the types that they have in TOML.
func (s *Settings) typed() map[string]any {
	table := map[string]any{}
	for key, values := range s.table {
		table[key] = values
		if slices.Contains(lists, key) || len(values) > 1 {
			continue
		}
		table[key] = values[0]
		if whole, err := strconv.Atoi(values[0]); err == nil {
			table[key] = whole
		} else if number, err := strconv.ParseFloat(values[0], 64); err == nil {
			table[key] = number
		} else if flag, err := strconv.ParseBool(values[0]); err == nil {
			table[key] = flag
		}
	}
	return table
}
