package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
)

// Setting hashes what a suite's results depend on outside the project's own files, in a way
// that is the same for every checkout. It is nil when that can't be known. isCode tells the
// files of the language under test.
func Setting(ctx context.Context, from *engine.World, runner *engine.Runner, suite engine.Suite, language string, isCode func(file string) bool) []byte {
	cupel, err := ownHash()
	if err != nil || runner.Toolchain == nil || suite.Workspace == nil {
		return nil
	}
	toolchain, err := runner.Toolchain(ctx, suite)
	if err != nil {
		return nil
	}
	installed, err := from.Snapshot.Dependencies()
	if err != nil {
		return nil
	}
	var services string
	services, suite.Environ = suite.Setting()
	setting := sha256.Sum256(fmt.Appendf(nil, "%x %q %+v %s %q %s %s %q",
		cupel, toolchain, suite.Test, services, from.Setup, language, installed, environment(suite, from.Snapshot, isCode)))
	return setting[:]
}

var (
	// own variables are those that a shell or cupel sets anew for each process.
	own = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|TMPDIR|TMP|TEMP|GIT_CEILING_DIRECTORIES|CUPEL_\w+)$`)
	// incidental variables describe one terminal, login or CI job.
	incidental = regexp.MustCompile(`^(` +
		`(GITHUB|RUNNER|ACTIONS|CI|GITLAB|BUILDKITE|CIRCLE|JENKINS|BUILD|KUBERNETES|SSH|TMUX|ITERM|KITTY|WEZTERM|VSCODE|WT|GNOME|XDG_SESSION)_\w+|` +
		// A hosted runner's image lists its other toolchains, and changes every week.
		`(ANDROID|GOROOT|JAVA_HOME)_\w+|` +
		`HOSTNAME|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|JOB_COMPLETION_INDEX|TMUX|STY|WINDOWID|TERM_SESSION_ID|GPG_TTY|ImageVersion)$`)
)

// environment returns the variables that can change what a test does. That is all of
// them, but for the incidental ones that the project's code does not name: with
// those, no CI job could use the results of another.
func environment(suite engine.Suite, tree engine.Tree, isCode func(file string) bool) (variables []string) {
	values, unnamed := map[string]string{}, map[string]bool{}
	for _, variable := range suite.Environ {
		if name, value, _ := strings.Cut(variable, "="); !own.MatchString(name) {
			values[name] = strings.ReplaceAll(value, suite.Workspace.Origin, "$PROJECT")
			if incidental.MatchString(name) {
				unnamed[name] = true
			}
		}
	}
	for _, file := range tree.Files() {
		if len(unnamed) > 0 && isCode(file) {
			text, _ := tree.ReadFile(file) // A file that can't be read names nothing.
			maps.DeleteFunc(unnamed, func(name string, _ bool) bool { return bytes.Contains(text, []byte(name)) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !unnamed[name] {
			variables = append(variables, name+"="+values[name])
		}
	}
	return variables
}

// ownHash identifies this build of cupel, whose every change may change a result.
var ownHash = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return sum.Sum(nil), err
})
