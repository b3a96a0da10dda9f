package golang

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/setup"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
)

var ecosystem = engine.Ecosystem{
	Manifests:     manifest.Locks("go.mod go.sum go.work go.work.sum"),
	Users:         importers,
	TestingImport: regexp.MustCompile(`(?m)^(import|\t)\s*(\w+ )?"(testing|net/http/httptest|github\.com/stretchr/testify/\w+|go\.uber\.org/mock/gomock)"$`),
	MissingName: missing.Phrases("",
		`undefined: (?:\w+\.)?(\w+)`,
		`has no field or method (\w+)`,
		`unknown field (\w+) in struct literal|(?:too many|not enough) arguments in call`,
	),
	Caches:  caches,
	Install: setup.Installer(installGo, goVersion, goToolchain),
}

// caches does not start the go command, as every suite of every language is given them.
func caches(environ []string) []string {
	settings := map[string]string{}
	// This is the file that `go env -w` writes.
	folder, _ := os.UserConfigDir()
	text, _ := os.ReadFile(cmp.Or(process.Getenv(environ, "GOENV"), filepath.Join(folder, "go", "env")))
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		settings[name] = value
	}
	setting := func(name, usual string) string { return cmp.Or(process.Getenv(environ, name), settings[name], usual) }
	user, _ := os.UserCacheDir()
	gopath := filepath.SplitList(setting("GOPATH", "~/go"))[0]
	return []string{
		setting("GOCACHE", filepath.Join(user, "go-build")), setting("GOMODCACHE", filepath.Join(gopath, "pkg", "mod")),
		// Every go command counts itself there, and copes if it can't.
		filepath.Join(folder, "go", "telemetry"),
	}
}
