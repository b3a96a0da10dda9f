package nodejs

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/loadstest"
)

func TestWhatEachFrameworkIsToldToLoad(t *testing.T) {
	t.Parallel()
	test := engine.Test{Dir: "web", Env: map[string]string{"NODE_OPTIONS": "--import=./first.mjs"}}
	loadstest.Check(t, loaded, test, loadstest.Tree{
		"web/package.json": `{"main": "src/a.js", "jest": {"globalSetup": "./boot"}, "scripts": {"start": "node -r ./src/a.js",
			"test": "npm run unit", "unit": "node --env-file=vars -r ./pre --test && mocha --config ci/m.json"}}`,
		"web/ci/m.json":    `{"file": ["./last.js"]}`,
		"web/.mocharc.yml": "require:\n  - hooks/all.js\n",
		"web/jest.config.js": `module.exports = { collectCoverageFrom: ['src/a.js'], testEnvironment: path.join(__dirname, 'ci', 'env.js'),
			moduleNameMapper: {'^db$': '<rootDir>/src/memory.js', '^shop$': '<rootDir>/src/index.js', '^@/(.*)': '<rootDir>/src/$1'} }`,
		"web/vite.config.ts": `export default { build: { lib: 'src/a.js' }, test: { setupFiles: ['./src/clock.ts'], coverage: { include: ['src/a.js'] } } }`,
	}, "web/first.mjs web/boot/index.js web/vars web/pre.cjs web/ci/m.json web/last.js web/hooks/all.js web/ci/env.js web/src/memory.js web/src/clock.ts",
		"web/src/a.js web/src/index.js web/index.js")
}
