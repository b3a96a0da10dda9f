package fastcheck

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func read(folder, file string) string {
	text, _ := os.ReadFile(filepath.Join(folder, file))
	return string(text)
}

func TestEachReleaseGetsTheHookAtItsEntry(t *testing.T) {
	t.Parallel()
	workspace := fixture.Parse(t, `
-- node_modules/fast-check/lib/check/runner/Runner.js --
function assert(p) {}
function check(p) {}
-- node_modules/fast-check/lib/esm/check/runner/Runner.js --
export function check(p) {}
-- node_modules/fast-check/lib/a/fast-check.js --
exports.check = require('./check/runner/Runner.js').check
-- web/node_modules/fast-check/lib/fast-check.js --
export function assert(p) {}
-- src/fast-check/lib/Runner.js --
function check(p) {}
-- node_modules/@fast-check/lib/Runner.js --
function check(p) {}
`).Suite().Workspace
	testcheck.Must(t, patchAll(workspace))
	for file, want := range map[string][2]string{
		"node_modules/fast-check/lib/check/runner/Runner.js":     {`function assert(p) {}` + "\n" + `function check(property, parameters) { return require("./cupel-hook.cjs")({ entry: "check",`, "function cupelOriginal(p) {}\n"},
		"node_modules/fast-check/lib/esm/check/runner/Runner.js": {`export function check(property, parameters) { return cupelHook(`, ";\n"},
		"web/node_modules/fast-check/lib/fast-check.js":          {`export function assert(property, parameters) { return cupelHook({ entry: "assert",`, "function cupelOriginal(p) {}\n\nimport cupelHook from \"./cupel-hook.cjs\";\n"},
	} {
		if got := read(workspace.Dir, file); !strings.HasPrefix(got, want[0]) || !strings.HasSuffix(got, want[1]) || read(workspace.Dir, filepath.Dir(file)+"/"+hookName) != string(hook) {
			t.Errorf("%s became\n%s", file, got)
		}
	}
	fixture.Expect(t, []string{read(workspace.Dir, "src/fast-check/lib/Runner.js"), read(workspace.Dir, "node_modules/@fast-check/lib/Runner.js")}, "function check(p) {}\n", "function check(p) {}\n")

	testcheck.Must(t, workspace.Write("a/node_modules/fast-check/lib/fast-check.js", []byte("const check = () => {}")))
	fixture.Refused(t, patchAll(workspace), "does not know the release of fast-check in a/node_modules/fast-check")
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	t.Parallel()
	const source = "function check(p) {}\n"
	workspace := fixture.Parse(t, "-- ../shared/fast-check/lib/Runner.js --\n"+source+"-- ../shared/pure-rand/index.js --\nrandom\n"+
		"-- ../shared/@fast-check/jest/node_modules/fast-check/lib/Runner.js --\n"+source+"-- web/node_modules/other.js --\n").Suite().Workspace
	shared := filepath.Join(filepath.Dir(workspace.Origin), "shared")
	for link, target := range map[string]string{
		"node_modules": shared, "web/node_modules/fast-check": "../../node_modules/fast-check", "web/node_modules/@fast-check": "gone", "web/data": shared,
	} {
		testcheck.Must(t, os.Symlink(target, filepath.Join(workspace.Dir, link)))
	}
	copies, err := findCopies(workspace, ".")
	testcheck.Must(t, err)
	fixture.Expect(t, copies, "node_modules/@fast-check/jest/node_modules/fast-check", "node_modules/fast-check")
	testcheck.Must(t, patchAll(workspace))
	for _, folder := range copies {
		file := strings.TrimPrefix(folder, "node_modules/") + "/lib/Runner.js"
		if read(shared, file) != source || !strings.Contains(read(workspace.Dir, "node_modules/"+file), hookName) {
			t.Errorf("%s is not patched in the workspace alone", file)
		}
	}
	_, err = os.Readlink(filepath.Join(workspace.Dir, "node_modules/pure-rand"))
	testcheck.Must(t, err)
	// Other packages stay links, and fast-check still finds them.
	fixture.Expect(t, []string{
		read(workspace.Dir, "node_modules/pure-rand/index.js"), read(workspace.Dir, "node_modules/fast-check/node_modules/pure-rand/index.js"),
		read(workspace.Dir, "node_modules/@fast-check/node_modules/pure-rand/index.js"),
	}, "random\n", "random\n", "")
}
