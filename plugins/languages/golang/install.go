package golang

import (
	"cmp"
	"go/version"
	"regexp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/setup"
)

func goToolchain(version setup.Pin, _ []setup.Folder) engine.Toolchain {
	return engine.Toolchain{
		Language: "Go", Version: version.Version,
		// The action and the image both turn this off, which would fail a change that raises the go line.
		Env:    map[string]string{"GOTOOLCHAIN": "auto"},
		Action: "actions/setup-go@v6", With: map[string]string{"go-version": cmp.Or(version.Version, "stable"), "cache": "false"},
		Image: "golang:" + version.Tag("1"), Debian: []string{"golang-go"},
	}
}

func installGo(f setup.Folder, _ setup.Step) setup.Step {
	if !f.Has("go.mod", "go.work") {
		return setup.Step{}
	}
	// A CI runner must be able to remove what it caches.
	return setup.Step{Line: "go mod download -modcacherw", Manifests: []string{"go.mod", "go.sum", "go.work.sum"}, Downloads: []string{"GOMODCACHE"}}
}

var (
	goLine        = regexp.MustCompile(`(?m)^go\s+(\d+\.\d+)`)
	toolchainLine = regexp.MustCompile(`(?m)^toolchain\s+go(\d+\.\d+(?:\.\d+)?)`)
)

// oldestGo is the oldest go command that cupel can drive.
const oldestGo = "go1.21"

func goVersion(f setup.Folder) setup.Pin {
	named := []setup.Pin{{Version: f.Pinned([]string{"golang", "go"}, ".go-version").Version}}
	// The go line is a minimum, so the last patch of its release will do.
	for _, line := range []*regexp.Regexp{toolchainLine, goLine} {
		if found := line.FindStringSubmatch(f.Text("go.work") + "\n" + f.Text("go.mod")); found != nil {
			named = append(named, setup.Pin{Version: found[1]})
		}
	}
	if chosen := cmp.Or(named...); version.Compare("go"+chosen.Version, oldestGo) >= 0 {
		return chosen
	}
	return setup.Pin{}
}
