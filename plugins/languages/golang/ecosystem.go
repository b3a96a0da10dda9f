package golang

import (
	"regexp"

	"github.com/cupel/cupel/engine"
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
	Install: setup.Installer(installGo, goVersion, goToolchain),
}
