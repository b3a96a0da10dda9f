package pytest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/loads"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

var (
	pluginList = regexp.MustCompile(`\bpytest_plugins\b[^=\n(]*(?:=|\.append|\.extend)\s*(\[[^\]]*\]|\([^)]*\)|.*)`)
	// These fit the INI and the TOML form alike.
	ownSection  = regexp.MustCompile(`(?m)^\[(?:tool[.:])?pytest[^\]]*\].*(?:\n(?:[^\[\n].*)?)*`)
	entryPoints = regexp.MustCompile(`(?m)^\[.*pytest11["']?\].*(?:\n(?:[^\[\n].*)?)*|pytest11["']?\s*[=:]\s*(?:\[[^\]]*\]|\{[^}]*\}|.*(?:\n[ \t]+.*)*)`)
	entryPoint  = regexp.MustCompile(`=\s*["']?([\w.]+)`)
	envFiles    = regexp.MustCompile(`(?m)^env_files\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t]+.*)*)`)
	assignment  = regexp.MustCompile(`\s*=\s*`)
	pluginsFrom = []string{"PYTEST_PLUGINS", "DJANGO_SETTINGS_MODULE"}
)

// loaded returns the project's own plugins, settings modules and files of variables.
func loaded(tree engine.Tree, test engine.Test) []string {
	set := loads.New(tree, test)
	words := set.Words("PYTEST_ADDOPTS")
	files := slices.Collect(maps.Keys(pyenv.PytestSettings))
	if test.Runner == "pytest" || slices.Contains(words, "pytest") {
		for _, name := range loads.Values(words, "-c", "--config-file") {
			// Other tools read the shared files too.
			if pyenv.PytestSettings[path.Base(name)] == "" {
				set.Add(name)
			}
			files = append(files, name)
		}
	}
	var modules []string
	for _, name := range append(files, "setup.py") {
		text := set.Read(name)
		own := strings.Join(ownSection.FindAllString(text, -1), "\n")
		words = append(words, loads.Split(assignment.ReplaceAllString(own, " "))...)
		for _, match := range envFiles.FindAllStringSubmatch(own, -1) {
			for _, file := range loads.Split(match[1]) {
				set.Add(file)
			}
		}
		for _, section := range entryPoints.FindAllString(text, -1) {
			for _, match := range entryPoint.FindAllStringSubmatch(strings.Replace(section, "pytest11 =", "", 1), -1) {
				modules = append(modules, match[1])
			}
		}
	}
	for _, file := range loads.Values(words, "--envfile", "--env-file") {
		set.Add(file)
	}
	modules = append(modules, loads.Values(words, append([]string{"-p", "--ds"}, pluginsFrom...)...)...)
	for _, word := range words {
		if name, joined := strings.CutPrefix(word, "-p"); joined {
			modules = append(modules, name)
		}
	}
	for _, name := range pluginsFrom {
		modules = append(modules, loads.Split(test.Env[name])...)
	}
	for _, file := range set.All {
		if path.Ext(file) == ".py" && pyenv.IsTestSide(file) {
			modules = append(modules, pluginsOf(set.Text(file))...)
		}
	}
	addModules(set, modules)
	return set.Files()
}

func pluginsOf(source string) []string {
	var modules []string
	if strings.Contains(source, "pytest_plugins") {
		for _, match := range pluginList.FindAllStringSubmatch(source, -1) {
			modules = append(modules, loads.Split(match[1])...)
		}
	}
	return modules
}

// addModules adds modules from any folder that may be on Python's path, and the plugins that they name in turn.
func addModules(set *loads.Set, modules []string) {
	for seen := map[string]bool{}; len(modules) > 0; modules = modules[1:] {
		name := "/" + strings.ReplaceAll(modules[0], ".", "/")
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, file := range set.All {
			module, isPython := strings.CutSuffix(file, ".py")
			if !isPython {
				continue
			}
			root, fits := strings.CutSuffix("/"+strings.TrimSuffix(module, "/__init__"), name)
			if fits && (root == "" || !set.Has(root[1:]+"/__init__.py")) {
				set.Take(file)
				modules = append(modules, pluginsOf(set.Text(file))...)
			}
		}
	}
}
