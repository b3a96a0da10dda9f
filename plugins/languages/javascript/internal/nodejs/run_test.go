package nodejs

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestASelectionGoesToTheStepsThatHaveIt(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "mocha unit && mocha e2e", "")
	suite.Unsafe = []string{"only left out of mutation"}
	type list = []string
	first, second, fails := says("a > x=passed"), says("[2] b > y=passed"), says("a > x=failed")
	for name, c := range map[string]struct {
		selection           engine.Selection
		replies, jobs, want list
	}{
		"all": {engine.Selection{}, list{fails, second}, list{"cold", "cold prefix=[2] "}, list{`a > x failed assertion "no"`, "[2] b > y passed"}},
		"fail fast": {engine.Selection{FailFast: true}, list{says("a > x=") + "; exit 3"}, list{"cold failFast"},
			list{`a > x failed crash "The process ended with code 3."`}},
		"fail fast, and no failure": {engine.Selection{FailFast: true}, list{first, second}, list{"cold failFast", "cold prefix=[2]  failFast"}, list{"a > x passed", "[2] b > y passed"}},
		"files":                     {engine.Selection{Files: list{"a"}}, list{first}, list{"cold files=[a]"}, list{"a > x passed"}},
		"an ID of the second": {engine.Selection{Files: list{"b"}, IDs: list{"[2] b > y"}}, list{second},
			list{"cold prefix=[2]  files=[b] tests=[[2] b > y]"}, list{"[2] b > y passed"}},
		"a failure explains absent tests": {engine.Selection{IDs: list{"c > z", "a > x", "c > w"}}, list{fails},
			list{"cold files=[a c] tests=[c > z a > x c > w]"}, list{`a > x failed assertion "no"`}},
		"a crash hides no test": {engine.Selection{Files: list{"a"}}, list{says("a > w=passed", "a > x=") + "; exit 3", says("a > y=passed")},
			list{"cold files=[a]", "cold files=[a] skip=[a > w a > x]"}, list{"a > w passed", `a > x failed crash "The process ended with code 3."`, "a > y passed"}},
		"the first broken step": {engine.Selection{}, list{"exit 1", "exit 2"}, list{"cold", "cold prefix=[2] "}, list{`run crash "The process ended with code 1."`}},
	} {
		t.Run(name, func(t *testing.T) {
			tool.Will(c.replies...)
			run, err := toy().run(t.Context(), suite, c.selection)
			testcheck.Must(t, err)
			fixture.Equal(t, jobs(t, tool), c.jobs)
			fixture.Equal(t, fixture.Outcomes(run), c.want)
			fixture.Equal(t, run.Ran, len(run.Tests))
		})
	}

	tool.Will(first)
	_, err := toy().run(t.Context(), suite, engine.Selection{IDs: list{"a > gone", "a > x"}})
	fixture.Refused(t, err, `no test matches "a > gone"`)

	suite.Mutating = true
	tool.Will(fails+"; echo first >&2", second+"; echo second >&2")
	run, err := toy().run(t.Context(), suite, engine.Selection{})
	testcheck.Must(t, err)
	fixture.Equal(t, jobs(t, tool)[0], "cold unsafe=[only left out of mutation] mutating")
	fixture.Equal(t, run.Output, "first\n")
}

func TestTheFrameworkRunsAsNpmWouldStartIt(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "", "-- web/package.json --\n"+`{"scripts": {"test": "TZ=UTC mocha"}}`+"\n-- web/a.js --\n\nit('x', () => {\n})\n")
	suite.Dir = "web"
	root := suite.Workspace.Dir
	tool.Will(`note "$TZ $TOY $TS_NODE_TRANSPILE_ONLY$file"; note "${PATH%%:${tool%/*}*}"; [ -f "$desk/toy.cjs" -a -f "$desk/job.cjs" ] && ` + says("web/a.js > x=passed"))
	run, err := toy().Runner().Run(t.Context(), suite, engine.Selection{Files: []string{"web/a.js"}})
	testcheck.Must(t, err)
	fixture.Expect(t, tool.Notes()[1:], "UTC set "+root+"/web/a.js", root+"/web/node_modules/.bin:"+root+"/node_modules/.bin")
	fixture.Equal(t, run.Tests[0].EndLine, 3)
}

func TestAHangEndsAtTheSuitesLimit(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "mocha", "")
	suite.Timeout.Duration = time.Millisecond
	tool.Will("sleep 600")
	run, err := toy().run(t.Context(), suite, engine.Selection{})
	testcheck.Must(t, err)
	fixture.Equal(t, run.Failure.Kind, engine.Clock)
}

func TestABuildThatFailsIsTheRunsFailure(t *testing.T) {
	t.Parallel()
	suite, tool := scripted(t, "tsc -p . && mocha", "")
	_, err := toy().run(t.Context(), withoutPrograms(suite), engine.Selection{})
	fixture.Refused(t, err, "a step of the test script")

	tsc := fixture.StandIn(t, &suite, "tsc", "reply")
	tsc.Will("echo 'error TS2304: Cannot find name'; exit 2", "true")
	tool.Will(says("a > x=passed"))
	for _, want := range []string{"run missing \"`tsc -p .` failed: error TS2304: Cannot find name\"", "a > x passed"} {
		run, err := toy().run(t.Context(), suite, engine.Selection{})
		testcheck.Must(t, err)
		fixture.Expect(t, fixture.Outcomes(run), want)
	}
}

func withoutPrograms(suite engine.Suite) engine.Suite {
	suite.Environ = []string{"PATH=" + suite.Workspace.Temp}
	return suite
}

func TestWhatKeepsARunFromStartingIsNamed(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "mocha", "-- broken/package.json --\n{")
	_, err := toy().run(t.Context(), withoutPrograms(suite), engine.Selection{})
	fixture.Refused(t, err, "toy")
	suite.Command = []string{"make", "test"}
	_, err = toy().run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, `the command "make test" does not start mocha`)
	suite.Dir = "broken"
	_, err = toy().run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, "broken/package.json: unexpected end")
}

func TestAPackageIsFoundAsNodeWouldFindIt(t *testing.T) {
	t.Parallel()
	suite := withoutPrograms(fixture.Parse(t, `
-- node_modules/mocha/package.json --
{"name": "mocha", "version": "8.2.0", "bin": {"_mocha": "other.js", "mocha": "bin/mocha.js"}}
-- near/node_modules/mocha/package.json --
{"name": "mocha", "version": "next", "bin": "cli.js"}
-- alias/node_modules/mocha/package.json --
{"name": "another"}
-- old/node_modules/mocha/package.json --
{"name": "mocha", "version": "8.1.3"}
-- global/jest/package.json --
{"name": "jest", "version": "29.0.0", "bin": "bin/jest.js"}
`).Suite())
	root, framework := suite.Workspace.Dir, toy()
	framework.Package, framework.Oldest = "mocha", "8.2.0"
	for dir, want := range map[string]string{".": "node_modules/mocha/bin/mocha.js", "alias": "node_modules/mocha/bin/mocha.js", "near": "near/node_modules/mocha/cli.js"} {
		suite.Dir = dir
		s, err := framework.open(suite, false)
		testcheck.Must(t, err)
		fixture.Equal(t, s.program.program, filepath.Join(root, want))
	}
	suite.Dir = "old"
	_, err := framework.open(suite, false)
	fixture.Refused(t, err, "mocha 8.1.3 is older than 8.2.0")

	testcheck.Must(t, suite.Workspace.Write(".pnp.cjs", nil))
	_, err = findPackage(suite, "jest")
	fixture.Refused(t, err, "Plug'n'Play")

	program := filepath.Join(root, "global/jest/bin/jest.js")
	testcheck.Must(t, os.Mkdir(filepath.Dir(program), 0o755))
	testcheck.Must(t, os.WriteFile(program, nil, 0o755))
	testcheck.Must(t, os.Symlink(program, filepath.Join(suite.Workspace.Temp, "jest")))
	found, err := findPackage(suite, "jest")
	testcheck.Must(t, err)
	fixture.Equal(t, found.program, program)
}

func TestATestSpansTheCallThatDeclaresIt(t *testing.T) {
	t.Parallel()
	root := fixture.Parse(t, `
-- a.ts --
test('cast', function () { rows.map(() => <number>x)
})
test.each([
  1,
])('row', () => {
})
test.todo('later',
)
-- b.jsx --
test('tag', () => <a>
</a>)
`).Suite().Workspace.Dir
	tests := []engine.TestResult{{File: "a.ts"}, {File: "a.ts", Line: 1}, {File: "a.ts", Line: 3}, {File: "a.ts", Line: 5}, {File: "a.ts", Line: 7}, {File: "b.jsx", Line: 1}}
	addEndLines(root, tests)
	var spans [][2]int
	for _, test := range tests {
		spans = append(spans, [2]int{test.Line, test.EndLine})
	}
	fixture.Equal(t, spans, [][2]int{{0, 0}, {1, 2}, {3, 6}, {3, 6}, {7, 0}, {1, 2}})
}

func TestTheToolchainIsNodesVersion(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "", "")
	fixture.StandIn(t, &suite, "node", `[ "$1" = --version ] && echo v22.1.0`)
	got, err := toy().Runner().Toolchain(t.Context(), suite)
	testcheck.Must(t, err)
	fixture.Equal(t, got, map[string]string{"node": "v22.1.0"})
}
