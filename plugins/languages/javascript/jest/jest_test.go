package jest

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

func TestTheCommandLosesWhatWatchesMeasuresOrRunsSideBySide(t *testing.T) {
	t.Parallel()
	launch := nodejs.Launch{Step: nodejs.Step{NodeFlags: []string{"--x"}, Args: strings.Fields("--coverage -w 2 --ci")}, Executable: "jest.js"}
	launch.Suite.Workspace = &world.Workspace{}
	for woven, cache := range map[bool]string{false: "jest", true: "jest-woven"} {
		launch.Woven = woven
		args, _ := command(launch)
		testcheck.Equal(t, strings.Join(args, " "),
			"node --x jest.js --ci --runner=jest-runner.cjs --cacheDirectory="+cache+" --runInBand --forceExit --coverage=false --watchman=false")
	}
}
