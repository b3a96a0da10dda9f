package vitest

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

func TestTheCommandLosesWhatWatchesMeasuresOrRunsSideBySide(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"watch --ui --coverage --coverage.enabled=true --globals": "--globals",
		"run --changed main src":                                  "src",
		"--changed --globals":                                     "--globals",
		"src --changed":                                           "src",
		"":                                                        "",
	} {
		args, _ := command(nodejs.Launch{Step: nodejs.Step{Args: strings.Fields(given)}})
		testcheck.Equal(t, args, strings.Fields("node vitest-main.cjs "+want))
	}
}
