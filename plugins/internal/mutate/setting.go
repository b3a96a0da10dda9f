package mutate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// describeSetting hashes what results depend on outside the project's own files, in a
// way that is the same for every checkout. It is nil when that can't be known.
func (c *campaign) describeSetting(ctx context.Context) []byte {
	suite := c.area.search.Suite
	cupel, err := ownHash()
	if err != nil || c.area.runner.Toolchain == nil || suite.Workspace == nil {
		return nil
	}
	toolchain, err := c.area.runner.Toolchain(ctx, suite)
	if err != nil {
		return nil
	}
	installed, err := c.World.Snapshot.Dependencies()
	if err != nil {
		return nil
	}
	setting := sha256.Sum256(fmt.Appendf(nil, "%x %q %+v %q %s %s %q",
		cupel, toolchain, c.area.test, c.World.Setup, c.area.language.Name, installed, c.environment(suite)))
	return setting[:]
}

var (
	// own variables are those that a shell or cupel sets anew for each process.
	own = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|TMPDIR|TMP|TEMP|GIT_CEILING_DIRECTORIES|CUPEL_\w+)$`)
	// incidental variables describe one terminal, login or CI job.
	incidental = regexp.MustCompile(`^(` +
		`(GITHUB|RUNNER|ACTIONS|CI|GITLAB|BUILDKITE|CIRCLE|JENKINS|BUILD|KUBERNETES|SSH|TMUX|ITERM|KITTY|WEZTERM|VSCODE|WT|GNOME|XDG_SESSION)_\w+|` +
		`HOSTNAME|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|JOB_COMPLETION_INDEX|TMUX|STY|WINDOWID|TERM_SESSION_ID|GPG_TTY|ImageVersion)$`)
)

// environment returns the variables that can change what a test does. That is all of
// them, but for the incidental ones that the project's code does not name: with
// those, no CI job could use the results of another.
func (c *campaign) environment(suite engine.Suite) (variables []string) {
	values, unnamed := map[string]string{}, map[string]bool{}
	for _, variable := range suite.Environ {
		if name, value, _ := strings.Cut(variable, "="); !own.MatchString(name) {
			values[name] = strings.ReplaceAll(value, c.Root, "$PROJECT")
			if incidental.MatchString(name) {
				unnamed[name] = true
			}
		}
	}
	for _, file := range c.World.Snapshot.Files() {
		if len(unnamed) > 0 && c.Plugins.LanguageOf(file) == c.area.language {
			text, _ := c.World.Snapshot.ReadFile(file) // A file that can't be read names nothing.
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
