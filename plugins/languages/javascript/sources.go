package javascript

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/afero"
	"github.com/titanous/json5"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

var (
	// Below src/ or lib/, a folder of such a name is the product's own.
	sideFolder   = regexp.MustCompile(`(^|/)(dist|build|out|coverage|vendor|docs?|examples?|samples?|demos?|[\w-]+[-_.]tests?|(tests?|e2e)[-_.][\w-]+|storybook-static|bench(marks?)?|perf|fuzz|scripts|playground|fixtures?|website)/`)
	sourceFolder = regexp.MustCompile(`(^|/)(src|lib)/.*`)
	sideFile     = regexp.MustCompile(`(^|/)(\.|node_modules/|([Gg](ulp|runt)file|bench(marks?)?|mockServiceWorker)\.\w+$)|\.(d|min|config|conf|stories|story|bench)\.([cm]?[jt]sx?|vue|svelte)$`)
	lineRange    = regexp.MustCompile(`:\d+(:\d+)?-\d+(:\d+)?$`)
	oneOf        = regexp.MustCompile(`[@+]\(([^)]*)\)`)
)

// sources picks the files that Stryker's settings name, or else all of the
// suite's folder but tests, tooling, build output and what the package does not ship.
func sources(project afero.Fs, test engine.Test, ownSettings bool) (func(string) bool, error) {
	var mutate []string
	if ownSettings {
		var err error
		if mutate, err = strykerGlobs(project, test.Dir); err != nil {
			return nil, err
		}
	}
	var tsconfig struct{ CompilerOptions struct{ OutDir string } }
	// It is the compiler's business if this file is broken.
	_, _ = readSettings(project, path.Join(test.Dir, "tsconfig.json"), &tsconfig)
	built := path.Clean(tsconfig.CompilerOptions.OutDir) + "/"
	isShipped := shipped(project, test.Dir)

	return func(file string) bool {
		name, inside := strings.CutPrefix(file, test.Dir+"/")
		switch {
		case !inside && test.Dir != ".", nodejs.IsTestSide(name):
			return false
		case len(mutate) > 0:
			return matchesLast(mutate, name)
		}
		return !sideFile.MatchString(name) && !sideFolder.MatchString(sourceFolder.ReplaceAllString(name, "/")) && !strings.HasPrefix(name, built) && isShipped(name)
	}, nil
}

func readSettings(project afero.Fs, name string, into any) (found bool, err error) {
	text, err := afero.ReadFile(project, name)
	if err != nil {
		return false, nil
	}
	if err := json5.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), into); err != nil {
		return true, fmt.Errorf("%s: %w", name, err)
	}
	return true, nil
}

// strykerGlobs returns the `mutate` patterns of Stryker's settings, where they are JSON.
func strykerGlobs(project afero.Fs, dir string) ([]string, error) {
	var settings struct{ Mutate []string }
	for _, name := range []string{"stryker.conf.json", "stryker.config.json", ".stryker.conf.json", ".stryker.config.json"} {
		if found, err := readSettings(project, path.Join(dir, name), &settings); err != nil {
			return nil, err
		} else if found {
			break
		}
	}
	for i, glob := range settings.Mutate {
		glob = oneOf.ReplaceAllStringFunc(lineRange.ReplaceAllString(glob, ""), func(group string) string {
			return "{" + strings.ReplaceAll(group[2:len(group)-1], "|", ",") + "}"
		})
		// Other extended patterns would match nothing here, so the defaults serve better.
		if strings.Contains(glob, "(") {
			return nil, nil
		}
		settings.Mutate[i] = glob
	}
	return settings.Mutate, nil
}

// matchesLast goes by the last pattern that matches. One that starts with "!" excludes.
func matchesLast(globs []string, name string) bool {
	chosen := false
	for _, glob := range globs {
		glob, excludes := strings.CutPrefix(glob, "!")
		if doublestar.MatchUnvalidated(path.Clean(glob), name) {
			chosen = !excludes
		}
	}
	return chosen
}
