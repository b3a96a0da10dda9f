package python

import (
	"regexp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/setup"
	"github.com/cupel/cupel/plugins/internal/testoutput/missing"
)

var ecosystem = engine.Ecosystem{
	Manifests: append(
		manifest.Locks(`uv.lock poetry.lock pdm.lock pylock.toml Pipfile Pipfile.lock environment.yml conda-lock.yml pixi.lock .python-version
			requirements/*.{txt,in} *{requirements,constraints}*.{txt,in}`),
		engine.Manifest{
			Pattern: pyproject,
			Dependencies: manifest.Keys("project.dependencies", "project.optional-dependencies", "dependency-groups",
				"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group", "tool.uv.sources"),
			TestSettings: manifest.Keys("tool.pytest", "tool.pytest_env", "project.entry-points.pytest11", "tool.poetry.plugins.pytest11"),
		},
		engine.Manifest{Pattern: "{setup.cfg,tox.ini}", TestSettings: func(_ string, text []byte) string { return string(pytestSection.Find(text)) }},
	),
	Users:         importers,
	TestingImport: regexp.MustCompile(`(?m)^\s*(import|from) (pytest|unittest|mock|factory|faker|hypothesis|model_bakery|django\.test)\b`),
	MissingName: missing.Phrases(`'NoneType' object has no attribute`,
		`No module named '(?:[\w.]*\.)?(\w+)'`,
		`cannot import name '(\w+)'`,
		`name '(\w+)' is not defined`,
		`(?:module '[\w.]+'|type object '\w+'|'\w+' object) has no attribute '(\w+)'`,
		`does not have the attribute '(\w+)'`,
		`\bhasattr\(.*, ['"](\w+)['"]\)`,
		`unexpected keyword argument '(\w+)'`,
		`\(\) takes .*arguments?.* given|\(\) takes no arguments|\(\) missing \d+ required`,
	),
	Install: setup.Installer(installPython, pythonVersion, pythonToolchain),
}

var pytestSection = regexp.MustCompile(`(?m)^\[(tool:)?pytest\].*(\n([^\[\n].*)?)*`)
