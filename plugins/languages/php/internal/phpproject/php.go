// Package phpproject knows the conventions of a PHP project that its language,
// its runner and Infection share.
package phpproject

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

var (
	interpreterName = regexp.MustCompile(`^php[0-9.]*(\.exe)?$`)
	testFolder      = regexp.MustCompile(`(^|/)([Tt]ests|test|[Ff]ixtures|__snapshots__)/|^Test/`)
	testFile        = regexp.MustCompile(`.Test\.php$|\.phpt$|^phpunit.*\.xml(\.dist)?$`)
)

// IsTestSide reports whether a file is a test, or only serves tests. A folder
// src/Test is shipped code, for the tests of a library's users.
func IsTestSide(name string) bool {
	return testFolder.MatchString(name) || testFile.MatchString(path.Base(name))
}

// Interpreter returns the PHP that a suite's command names, or the one on the PATH.
func Interpreter(test engine.Test) string {
	if len(test.Command) > 0 && interpreterName.MatchString(filepath.Base(test.Command[0])) {
		return test.Command[0]
	}
	return "php"
}

// Lint compiles a source without running it. It returns the compiler's
// complaint, or "" when there is none.
func Lint(ctx context.Context, suite engine.Suite, source []byte) (string, error) {
	spec := suite.Tool(Interpreter(suite.Test), "-d", "display_errors=1", "-d", "log_errors=0", "-l")
	spec.Stdin = bytes.NewReader(source)
	result, err := process.Run(ctx, spec)
	switch {
	case err != nil || result.ExitCode == 0:
		return "", err
	case !strings.Contains(result.Output, "Errors parsing"):
		return "", fmt.Errorf("php -l ended with code %d: %s", result.ExitCode, result.Output)
	}
	complaint, _, _ := strings.Cut(result.Output, "Errors parsing")
	return strings.TrimSpace(complaint), nil
}

// Autoloaded returns the paths in an autoload section of the composer.json in a folder.
func Autoloaded(dir string, section any) []string {
	var paths []string
	switch section := section.(type) {
	case string:
		return []string{path.Join(dir, section)}
	case []any:
		for _, item := range section {
			paths = append(paths, Autoloaded(dir, item)...)
		}
	case map[string]any:
		for key, item := range section {
			if key != "exclude-from-classmap" {
				paths = append(paths, Autoloaded(dir, item)...)
			}
		}
	}
	return paths
}
