package jazzer

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

var workspace = &world.Workspace{Dir: "/w (1)", Snapshot: &world.Snapshot{Entries: []world.Entry{
	{Path: "a é.js"}, {Path: "node_modules/b/b.js", Installed: true},
}}}

func TestFind(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		"module.exports.fuzz = function (data) {}":  true,
		"module.exports = {\r\n  a,\r\n  fuzz\r\n}": true,
		"export async function fuzz(data) {}":       true,
		"export { run as fuzz };":                   true,
		"export function fuzzHelper(data) {}":       false,
		"module.exports = { fuzzOptions }":          false,
	} {
		if got := find(engine.Test{}, "fuzz/a.js", []byte(source)) != nil; got != want {
			t.Errorf("got %t for %q", got, source)
		}
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	for _, frame := range []string{"parse (/w (1)/a é.js:7:2)", "/w (1)/a é.js:7:2", "async parse (file:///w%20(1)/a%20%C3%A9.js:7:2)"} {
		got := explain(workspace, "==12== Uncaught Exception: TypeError: bad\n    at b (/w (1)/node_modules/b/b.js:1:1)\n    at "+frame+"\n")
		if got.Type != "TypeError" || got.Message != "TypeError: bad" || got.Frame != (engine.Frame{File: "a é.js", Line: 7}) {
			t.Errorf("%s: got %+v", frame, got)
		}
	}
	if got := explain(workspace, "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"); got.Kind != schema.FindingMemory {
		t.Errorf("got %+v", got)
	}
	if got := explain(workspace, "==12== ERROR: libFuzzer: timeout after 3 seconds"); got != nil {
		t.Errorf("libFuzzer's own error gave %+v", got)
	}
}

func FuzzJazzerOutput(f *testing.F) {
	f.Add("==12== Uncaught Exception: TypeError: bad\n    at parse (file:///w%20(1)/a.js:7:2)\n")
	f.Fuzz(func(t *testing.T, output string) {
		if failure := explain(workspace, output); failure != nil && (failure.Kind == "" || strings.Contains(failure.Message, "\n")) {
			t.Errorf("got %+v", failure)
		}
	})
}
