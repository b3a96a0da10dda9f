package setup

import (
	"cmp"
	"go/version"
	"regexp"
)

var golang = ecosystem{[]string{"go"}, installGo, goVersion, goToolchain}

func goToolchain(version pin, _ []folder) Toolchain {
	return Toolchain{
		Language: "Go", Version: version.version,
		// The action and the image both turn this off, which would fail a change that raises the go line.
		Env:    map[string]string{"GOTOOLCHAIN": "auto"},
		Action: "actions/setup-go@v6", With: map[string]string{"go-version": cmp.Or(version.version, "stable"), "cache": "false"},
		Image: "golang:" + version.tag("1"), Debian: []string{"golang-go"},
	}
}

func installGo(f folder, _ install) install {
	if !f.has("go.mod", "go.work") {
		return install{}
	}
	// A CI runner must be able to remove what it caches.
	return install{line: "go mod download -modcacherw", manifests: []string{"go.mod", "go.sum", "go.work.sum"}, downloads: []string{"GOMODCACHE"}}
}

var (
	goLine        = regexp.MustCompile(`(?m)^go\s+(\d+\.\d+)`)
	toolchainLine = regexp.MustCompile(`(?m)^toolchain\s+go(\d+\.\d+(?:\.\d+)?)`)
)

// oldestGo is the oldest go command that cupel can drive.
const oldestGo = "go1.21"

func goVersion(f folder) pin {
	named := []pin{{version: f.pinned([]string{"golang", "go"}, ".go-version").version}}
	// The go line is a minimum, so the last patch of its release will do.
	for _, line := range []*regexp.Regexp{toolchainLine, goLine} {
		if found := line.FindStringSubmatch(f.text("go.work") + "\n" + f.text("go.mod")); found != nil {
			named = append(named, pin{version: found[1]})
		}
	}
	if chosen := cmp.Or(named...); version.Compare("go"+chosen.version, oldestGo) >= 0 {
		return chosen
	}
	return pin{}
}
