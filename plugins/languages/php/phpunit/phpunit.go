// Package phpunit runs the tests of PHPUnit 9 and later.
//
// A helper in PHP takes the place of the project's bootstrap. It reads a request
// from a file, prunes the suite to the tests asked for, and writes what happens
// to an event log. On the fast path it also forks for each trial.
package phpunit

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

// Runner is PHPUnit.
var Runner = &engine.Runner{
	Name:       "phpunit",
	Language:   "php",
	Detect:     detect,
	IsTestFile: isTestFile,
	Loads:      loaded,
	Run:        runSelection,
	Toolchain:  toolchain,
	Versions:   versions,
	Advise:     advise,
	Prepare:    prepare,
}

func detect(project afero.Fs, dir string) bool {
	if configuration(project, dir, "") != "" {
		return true
	}
	return slices.ContainsFunc(testFolders, func(folder string) bool {
		shallow, _ := afero.Glob(project, path.Join(dir, folder, "*Test.php"))
		deeper, _ := afero.Glob(project, path.Join(dir, folder, "*", "*Test.php"))
		return len(shallow)+len(deeper) > 0
	})
}

var (
	concreteClass = regexp.MustCompile(`(?im)^(<\?php )?[ \t]*((final|readonly)\s+)*class\s+\w+\s+extends\s`)
	fixtureFolder = regexp.MustCompile(`(?i)(^|/)(_?fixtures?|_files|stubs)/`)
)

func isTestFile(name string, text []byte) bool {
	return !fixtureFolder.MatchString(name) &&
		(strings.HasSuffix(name, ".phpt") || strings.HasSuffix(name, "Test.php") && concreteClass.Match(text))
}

// advise points to a likely cause: each PHPUnit reads tests differently.
func advise(suite engine.Suite, _ *engine.TestRun) string {
	launch, err := newLauncher(suite)
	manifest, _ := os.ReadFile(filepath.Join(suite.Path(), "composer.json"))
	wanted := requirement.FindSubmatch(manifest)
	if err != nil || len(suite.Command) > 0 || launch.words[0] != "phpunit" || wanted == nil {
		return ""
	}
	return fmt.Sprintf("This was the PHPUnit on the PATH. If it is not the %s that composer.json asks for, run `composer install`.", wanted[1])
}

var requirement = regexp.MustCompile(`"phpunit/phpunit"\s*:\s*"([^"]+)"`)

var versionLine = regexp.MustCompile(`PHPUnit (\d\S*)`)

func toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	const script = `$names = get_loaded_extensions(); sort($names); echo "\n", PHP_VERSION, "\n", implode(" ", $names);`
	printed, err := process.Output(ctx, suite.Tool(phpproject.Interpreter(suite.Test), "-r", script))
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(printed), "\n")
	if len(lines) < 3 {
		return nil, fmt.Errorf("php did not print its version: %q", printed)
	}
	tools := map[string]string{"php": lines[len(lines)-2], "php extensions": lines[len(lines)-1]}
	// Before the first test is written, PHPUnit may not be there yet.
	if launch, err := newLauncher(suite); err == nil {
		result, _ := process.Run(ctx, suite.Process(append(launch.words, "--version")...))
		if version := versionLine.FindStringSubmatch(result.Output); version != nil {
			tools["phpunit"] = version[1]
		}
	}
	return tools, nil
}

func versions(ctx context.Context, suite engine.Suite) map[string]string {
	all, _ := toolchain(ctx, suite) // What is missing stays unnamed.
	return lo.PickByKeys(all, []string{"php", "phpunit"})
}
