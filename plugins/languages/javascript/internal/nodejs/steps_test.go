package nodejs

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// read returns the framework that is detected, and the commands that it would run.
func read(t *testing.T, about manifest) string {
	suite := engine.Suite{Test: engine.Test{Dir: "."}, Workspace: &world.Workspace{Dir: t.TempDir()}, Environ: []string{"OWN=x"}, Mutating: true}
	text, _ := json.Marshal(about)
	project := suite.Workspace.Fs()
	_ = project.Mkdir("test", os.ModePerm)
	for name, text := range map[string]string{"package.json": "\ufeff" + string(text), "test/a.js": "require('node:test')", "test/b.js": ""} {
		if err := afero.WriteFile(project, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"node", "vitest", "jest", "mocha"} {
		framework := &Framework{Name: name, Default: Step{Program: name}}
		if !framework.detect(project, ".") {
			continue
		}
		found, err := framework.readTestScript(suite)
		if err != nil {
			return err.Error()
		}
		return spell(slices.Concat(found.builds, found.tests))
	}
	return ""
}

func TestScripts(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		`mocha --check-leaks "a b.js" test/*.js 'test/*.js'`:         "mocha|--check-leaks|a b.js|test/a.js|test/b.js|test/*.js",
		`standard && nyc --reporter text mocha 2>&1 | tee log`:       "mocha",
		`cross-env TZ=UTC A="$OWN y" c8 --100 node -r ./s.js --test`: "TZ=UTC|A=x y|node|-r|./s.js|--test",
		`npm run lint && npm run unit -- --ci && tsd`:                "jest|--env|node|--ci",
		`pnpm build && yarn unit`:                                    "tsc|-p|. && jest|--env|node",
		`run-s lint unit`:                                            "jest|--env|node",
		`npx vitest run; tsc --noEmit`:                               "tsc|--noEmit && vitest|run",
		`node --experimental-vm-modules node_modules/.bin/jest`:      "--experimental-vm-modules|jest",
		`istanbul cover _mocha -- -R dot`:                            "mocha|-R|dot",
		`glob -c "tsx --test" "**/*.js"`:                             "node|--import=tsx|--test|test/a.js|test/b.js",
		`borp -C`:                                                    "borp|-C",
		`node test/a.js`:                                             "node|--test|test/a.js",
		`mocha a && mocha b || true`:                                 "mocha|a && mocha|b",
		`bundle && ava && mocha && jest && deploy`:                   "bundle && mocha",
		`mocha a && bundle && npm run types && mocha b`:              "tsc && bundle && mocha|a && mocha|b",
		`node build.js && jest && mocha`:                             "node|build.js && jest",
		`jest && node --test && jest b`:                              "jest && jest|b",
		`npm test`:                                                   "node",
		`npm test --workspaces`:                                      "",
		`pnpm -r test`:                                               "",
		`(npm run build && npm run unit) > log`:                      "tsc|-p|. && jest|--env|node",
		`mocha; if true; then deploy; fi`:                            "mocha",
		`(cd web && bundle) && mocha`:                                "the test script of \".\" needs a shell for `(cd web && bundle)`: give the test block a `command` without it",
		"mocha `ls`":                                                 "the test script of \".\" needs a shell for $(...): give the test block a `command` without it",
		`ava`:                                                        "",
		`mocha $(find test -name '*.js')`:                            "the test script of \".\" needs a shell for $(...): give the test block a `command` without it",
	} {
		scripts := map[string]string{"test": script, "lint": "node check.js", "unit": "jest --env node", "build": "tsc -p .", "types": "tsc"}
		if got := read(t, manifest{Scripts: scripts}); got != want {
			t.Errorf("%s\ngives %s\nand not %s", script, got, want)
		}
	}
}

func TestWithoutAScriptTheDependenciesDecide(t *testing.T) {
	t.Parallel()
	if got := read(t, manifest{DevDependencies: map[string]string{"mocha": "11"}}); got != "mocha" {
		t.Errorf("got %q", got)
	}
}

func TestTestFiles(t *testing.T) {
	t.Parallel()
	const tests, helper = "test('a', () => {})", "module.exports = (name) => test(name)"
	for _, c := range []struct {
		file, text     string
		side, runnable bool
	}{
		{"src/a.test.tsx", tests, true, true},
		{"src/a.spec.js", "check('a')", true, true},
		{"test/b.js", "const t = require('node:test')", true, true},
		{"test/a.js", tests, true, true},
		{"test/helper.js", helper, true, false},
		{"test/fixtures/a.test.js", tests, true, false},
		{"test/data.json", tests, true, false},
		{"test/setup.js", "", true, false},
		{"test/jest.setup.js", tests, true, false},
		{"src/a_test.js", tests, true, true},
		{"vitest.config.ts", "", true, false},
		{"src/testing.js", tests, false, false},
		{"src/latest.js", "/a/.test(b)", false, false},
	} {
		if side, runnable := IsTestSide(c.file), isTestFile(c.file, []byte(c.text)); side != c.side || runnable != c.runnable {
			t.Errorf("%s: test side %v, test file %v", c.file, side, runnable)
		}
	}
}
