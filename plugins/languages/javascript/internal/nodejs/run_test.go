package nodejs

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestAPackageIsFoundAsNodeWouldFindIt(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, `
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
`).Suite()
	suite.Environ = []string{"PATH=" + suite.Workspace.Temp}
	root, framework := suite.Workspace.Dir, &Framework{Name: "mocha", Package: "mocha", Oldest: "8.2.0", Helpers: fstest.MapFS{"helpers/own.cjs": {}}}
	for dir, want := range map[string]string{".": "node_modules/mocha/bin/mocha.js", "alias": "node_modules/mocha/bin/mocha.js", "near": "near/node_modules/mocha/cli.js"} {
		suite.Dir = dir
		l, err := framework.newLauncher(suite, false)
		testcheck.Must(t, err)
		fixture.Equal(t, l.program.program, filepath.Join(root, want))
	}
	suite.Dir = "old"
	_, err := framework.newLauncher(suite, false)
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
