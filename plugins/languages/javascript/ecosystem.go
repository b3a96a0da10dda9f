package javascript

import (
	"regexp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/manifest"
	"github.com/cupel/cupel/plugins/internal/project/setup"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

var ecosystem = engine.Ecosystem{
	Manifests: append(
		manifest.Locks("package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock .nvmrc .node-version"),
		engine.Manifest{
			Pattern:      "package.json",
			Dependencies: manifest.Keys("dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "overrides", "resolutions", "pnpm.overrides"),
			TestSettings: manifest.Keys("scripts", "jest", "mocha", "babel", "config"),
			Entries:      manifest.Keys("main", "module", "exports", "bin", "browser"),
		},
	),
	Users: importers,
	TestingImport: regexp.MustCompile(`\bjest\.(fn|mock|spyOn)\(|` +
		`(from|require\(|import)\s*['"](node:test|vitest|@jest/globals|mocha|chai|sinon|nock|supertest|fishery|@faker-js/faker|@testing-library/[\w/-]+)['"]`),
	MissingName: nodejs.MissingName,
	Install:     setup.Installer(installNode, nodeVersion, nodeToolchain),
}
