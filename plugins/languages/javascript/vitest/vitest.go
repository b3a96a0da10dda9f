// Package vitest runs Vitest's tests.
package vitest

import (
	"embed"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

//go:embed helpers
var helpers embed.FS

// Runner is the runner "vitest".
var Runner = (&nodejs.Framework{Name: "vitest", Package: "vitest", Oldest: "1.0.0", Helpers: helpers, InSource: true, Command: command}).Runner()

func command(launch nodejs.Launch) (args, env []string) {
	own := launch.Args
	// This switch may be followed by a ref, which would be left as a filter of files.
	if at := slices.Index(own, "--changed") + 1; at > 0 && at < len(own) && !strings.HasPrefix(own[at], "-") {
		own = slices.Concat(own[:at], own[at+1:])
	}
	own = nodejs.Without(own, []string{"--run", "-w", "--watch", "--ui", "-u", "--update", "--changed"}, nil)
	if len(own) > 0 && slices.Contains([]string{"run", "watch", "dev"}, own[0]) {
		own = own[1:]
	}
	own = slices.DeleteFunc(own, func(arg string) bool { return arg == "--coverage" || strings.HasPrefix(arg, "--coverage.enabled") })
	return append(launch.Node(launch.Helper("vitest-main.cjs")), own...), nil
}
