package nodejs_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	diff "github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
	"github.com/cupel/cupel/plugins/languages/javascript/jest"
	"github.com/cupel/cupel/plugins/languages/javascript/mocha"
	"github.com/cupel/cupel/plugins/languages/javascript/node"
	"github.com/cupel/cupel/plugins/languages/javascript/vitest"
	"github.com/cupel/cupel/schema"
)

// pathWith returns a PATH that starts with a set of tools that `.ci/install javascript` installed.
func pathWith(t *testing.T, set string) string {
	cache, _ := os.UserCacheDir()
	folder := filepath.Join(cmp.Or(os.Getenv("CUPEL_TEST_TOOLS"), filepath.Join(cache, "cupel-test-tools")), "js", set, "node_modules", ".bin")
	if _, err := os.Stat(folder); err != nil {
		t.Fatalf("run .ci/install javascript first: %v", err)
	}
	return folder + string(os.PathListSeparator) + os.Getenv("PATH")
}

// scripted returns a project with a test script, and the further files of a txtar.
func scripted(t *testing.T, script, files string) engine.Suite {
	return fixture.Parse(t, fmt.Sprintf("-- package.json --\n{\"scripts\": {\"test\": %q}}\n%s", script, files)).Suite()
}

// suiteOf writes a project. A set of tools, if named, comes first on its PATH.
func suiteOf(t *testing.T, set string, files map[string]string) engine.Suite {
	workspace := &world.Workspace{Dir: filepath.Join(t.TempDir(), "a café"), Scratch: t.TempDir(), Cache: t.TempDir()}
	for name, text := range files {
		name = filepath.Join(workspace.Dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	environ := os.Environ()
	if set != "" {
		environ = append(environ, "PATH="+pathWith(t, set))
	}
	return engine.Suite{Test: engine.Test{Dir: "."}, Workspace: workspace, Environ: environ}
}

func outcomes(run *engine.TestRun) []string {
	var lines []string
	for _, test := range run.Tests {
		line := fmt.Sprintf("%s: %s", test.ID, test.Status)
		if failure := test.Failure; failure != nil {
			line += " " + string(failure.Kind)
			if failure.Kind == engine.Crash && len(failure.Stack) > 0 {
				line += fmt.Sprintf(" at %s:%d", failure.Stack[0].File, failure.Stack[0].Line)
			}
		}
		lines = append(lines, line)
	}
	if run.Failure != nil {
		lines = append(lines, "run: "+string(run.Failure.Kind))
	}
	return lines
}

func expect(t *testing.T, runner *engine.Runner, suite engine.Suite, selection engine.Selection, want ...string) *engine.TestRun {
	t.Helper()
	run, err := runner.Run(t.Context(), suite, selection)
	if err != nil {
		t.Fatal(err)
	}
	if changes := diff.Diff(want, outcomes(run)); changes != "" {
		t.Fatalf("%s\n%+v\n%s", changes, run.Failure, run.Output)
	}
	return run
}

const kinds = `
const assert = require('node:assert');
const lib = require('../lib.js');
describe('lib', () => {
  it('twin', () => {
    assert.equal(lib.one(), 1);
  });
  it('twin', () => assert.equal(lib.one(), 2));
  it('crashes', () => lib.crash());
  it('asks for what is not there', () => lib.absent());
  it('expects an error of it', () => assert.throws(() => lib.absent(), RangeError));
  it.skip('is skipped', () => {});
});
`

func TestRunTellsOutcomesApart(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	const imports = "const { describe, it } = require('node:test');"
	for name, c := range map[string]struct {
		runner                *engine.Runner
		tools, script, header string
	}{
		"node":   {node.Runner, "", "node --test", imports},
		"node22": {node.Runner, "node22", "node --test 'test/*.js'", imports},
		"node24": {node.Runner, "node24", "c8 --100 node --test", imports},
		"mocha":  {mocha.Runner, "mocha", "mocha --bail test/lib.test.js", ""},
		"jest":   {jest.Runner, "jest", "jest --coverage", ""},
		"vitest": {vitest.Runner, "vitest", "vitest --globals --coverage", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{
				"package.json":        fmt.Sprintf(`{"scripts": {"test": %q}}`, "eslint . && "+c.script),
				"lib.js":              "exports.one = () => 1;\nexports.crash = (list) => list.length;\n",
				"test/lib.test.js":    c.header + kinds,
				"test/broken.test.js": c.header + "require('../absent.js');\nit('never runs', () => {});",
			}
			suite := suiteOf(t, c.tools, files)
			const id = "test/lib.test.js > lib > "
			run := expect(t, c.runner, suite, engine.Selection{Files: []string{"test/lib.test.js"}},
				id+"twin: passed", id+"twin #2: failed assertion", id+"crashes: failed crash at lib.js:2",
				id+"asks for what is not there: failed missing", id+"expects an error of it: failed missing", id+"is skipped: skipped")
			if first := run.Tests[0]; first.Name != "lib > twin" || first.Line != 5 || first.EndLine != 7 {
				t.Errorf("the first test is %+v", first)
			}
			expect(t, c.runner, suite, engine.Selection{IDs: []string{id + "twin #2"}}, id+"twin #2: failed assertion")
			expect(t, c.runner, suite, engine.Selection{Files: []string{"test/broken.test.js"}}, "run: missing")

			delete(files, "test/broken.test.js")
			if first := trace(t, c.runner, files, suite.Environ).Tests[0]; first.File != "test/lib.test.js" || first.Line != 5 || first.EndLine != 7 {
				t.Errorf("the first traced test is %+v", first)
			}
		})
	}
}

func trace(t *testing.T, runner *engine.Runner, files map[string]string, environ []string) *engine.TestRun {
	archive := &txtar.Archive{}
	for name, text := range files {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
	}
	suite := fixture.Unpack(t, archive).Suite()
	suite.Mutating, suite.Environ = true, environ
	fast, err := runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{}})
	testcheck.Must(t, err)
	worker, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	run, err := worker.Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, cmp.Or(err, worker.Close()))
	return run
}

func TestNodeTraps(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	const header = "import test, { describe, before, after } from 'node:test'; import assert from 'node:assert';\n"
	for _, tools := range []string{"", "node22", "node24"} {
		t.Run(tools, func(t *testing.T) {
			t.Parallel()
			suite := suiteOf(t, tools, map[string]string{
				"package.json":  `{"type": "module"}`,
				"empty.test.js": "",
				"late.test.js":  header + `test('leaves an error', () => { setTimeout(() => { throw new Error('late') }, 5) });`,
				"traps.test.js": header + `
test('todo', { todo: true }, () => assert.fail());
test('parent', async (t) => { await t.test('good', () => {}); await t.test('bad', () => assert.fail()); });
describe('hook', () => { before(() => assert.fail()); test('victim', () => {}); });
test('slow', { timeout: 1 }, () => new Promise((done) => setTimeout(done, 50)));
test('exits', () => process.exit(3));
test('hidden', () => {});`,
			})
			const id = "traps.test.js > "
			run := expect(t, node.Runner, suite, engine.Selection{Files: []string{"empty.test.js", "traps.test.js"}},
				id+"todo: skipped", id+"parent: failed assertion", id+"parent > good: passed", id+"parent > bad: failed assertion",
				id+"hook > victim: failed assertion", id+"slow: failed clock", id+"exits: failed crash", id+"hidden: passed")
			if run.Tests[2].Parent != id+"parent" {
				t.Errorf("the subtest is %+v", run.Tests[2])
			}
			expect(t, node.Runner, suite, engine.Selection{IDs: []string{id + "parent > good"}}, id+"parent: passed", id+"parent > good: passed")
			expect(t, node.Runner, suite, engine.Selection{Files: []string{"late.test.js"}}, "late.test.js > leaves an error: passed", "run: crash")

			_, err := node.Runner.Run(t.Context(), suite, engine.Selection{IDs: []string{"empty.test.js > nothing"}})
			if err == nil || !strings.Contains(err.Error(), "no test matches") {
				t.Errorf("a filter that matches nothing gave %v", err)
			}
		})
	}
}

func TestUnsafeTestsAreLeftOutOfMutation(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := suiteOf(t, "", map[string]string{
		"a.test.js": "const test = require('node:test'); test('safe', () => {}); test('wipes', () => process.exit(1));",
		"b.test.js": "process.exit(1);",
	})
	suite.Mutating, suite.Unsafe = true, []string{"wipes", "b.test.js"}
	expect(t, node.Runner, suite, engine.Selection{}, "a.test.js > safe: passed")
}

func TestAFrameworkThatIsNotInstalledIsNamed(t *testing.T) {
	t.Parallel()
	suite := suiteOf(t, "", map[string]string{"package.json": `{"scripts": {"test": "jest"}}`})
	suite.Environ = []string{"PATH=" + t.TempDir()}
	if _, err := jest.Runner.Run(t.Context(), suite, engine.Selection{}); err == nil || !strings.Contains(err.Error(), "jest is not installed") {
		t.Errorf("got %v", err)
	}
}

func TestASelectionGoesToTheStepsThatHaveIt(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := scripted(t, "node --test a.js && ONE=1 node --test b.js", `
-- a.js --
require('node:test')('x', () => require('node:assert').fail());
-- b.js --
require('node:test')('y', () => require('node:assert').equal(process.env.ONE, '1'));`)
	const first, second = "a.js > x: failed assertion", "[2] b.js > y: passed"
	expect(t, node.Runner, suite, engine.Selection{}, first, second)
	expect(t, node.Runner, suite, engine.Selection{FailFast: true}, first)
	expect(t, node.Runner, suite, engine.Selection{Files: []string{"a.js"}}, first)
	expect(t, node.Runner, suite, engine.Selection{IDs: []string{"[2] b.js > y"}}, second)
	// A failure explains why a test is absent.
	expect(t, node.Runner, suite, engine.Selection{IDs: []string{"a.js > gone", "a.js > x"}}, first)
}

func TestABuildThatFailsIsTheRunsFailure(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	suite := scripted(t, "node build.js && node --test", "-- build.js --\nconsole.log('error TS2304: Cannot find name'); process.exit(2);")
	expect(t, node.Runner, suite, engine.Selection{}, "run: missing")
	suite.Mutating = true
	expect(t, node.Runner, suite, engine.Selection{}, "run: build")
	_, err := node.Runner.Prepare(t.Context(), engine.Preparation{Suite: suite, Weaving: &engine.Weaving{}})
	fixture.Refused(t, err, "`node build.js` failed: error TS2304")
}

func TestWhatKeepsARunFromStartingIsNamed(t *testing.T) {
	t.Parallel()
	suite := scripted(t, "absent && node --test", "-- broken/package.json --\n{")
	_, err := node.Runner.Run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, "a step of the test script")
	suite.Command = []string{"make", "test"}
	_, err = node.Runner.Run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, `the command "make test" does not start node`)
	suite.Dir = "broken"
	_, err = node.Runner.Run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, "broken/package.json: unexpected end")
}

func TestMutantsAreTypeCheckedInThePlainSource(t *testing.T) {
	testcheck.Slow(t)
	t.Parallel()
	const source = "export const face = '😀é', n: number = 1;"
	suite := scripted(t, "tsc --noEmit && node --test", `
-- tsconfig.json --
{"compilerOptions": {"strict": true, "lib": ["es5"], "types": [], "skipLibCheck": true}}
-- a.ts --
`+source)
	suite.Mutating = true
	tools := strings.Split(pathWith(t, "jest"), string(os.PathListSeparator))[0]
	testcheck.Must(t, os.Symlink(filepath.Dir(tools), filepath.Join(suite.Workspace.Dir, "node_modules")))
	testcheck.Must(t, suite.Workspace.Write("a.ts", []byte("woven")))
	at := strings.Index(source, "1")
	fast, err := node.Runner.Prepare(t.Context(), engine.Preparation{
		Suite:   suite,
		Mutants: []schema.Mutant{{File: "a.ts", Start: at, End: at + 1, Replacement: "2"}, {File: "a.ts", Start: at, End: at + 1, Replacement: "null"}},
		Weaving: &engine.Weaving{Files: map[string][]byte{"a.ts": []byte("woven")}, Plan: nodejs.Plan{Numbers: []int{1, 2}}},
	})
	testcheck.Must(t, err)
	if len(fast.NotViable) != 1 || !strings.Contains(fast.NotViable[2], "not assignable") {
		t.Errorf("got %v", fast.NotViable)
	}
}
