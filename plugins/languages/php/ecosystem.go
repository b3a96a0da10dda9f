package php

import (
	"regexp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/setup"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

var ecosystem = engine.Ecosystem{
	Manifests: append(manifest.Locks("composer.lock"), engine.Manifest{
		Pattern:      "composer.json",
		Dependencies: manifest.Keys("require", "require-dev"),
		TestSettings: manifest.Keys("autoload-dev", "scripts"),
		Entries:      manifest.Keys("autoload.files"),
	}),
	Users:         users,
	TestingImport: regexp.MustCompile(`(?m)^use \\?(PHPUnit|Mockery|Faker|Prophecy)\b`),
	MissingName:   phpproject.MissingName,
	Install:       setup.Installer(installPHP, phpVersion, phpToolchain),
}
