package stack

import (
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

func TestOnlyTheProjectsOwnFramesCount(t *testing.T) {
	t.Parallel()
	workspace := &world.Workspace{Dir: "/w", Snapshot: &world.Snapshot{Entries: []world.Entry{
		{Path: "100%.js"}, {Path: "a b.js"}, {Path: "node_modules/x.js", Installed: true}, {Path: "vendor/y.js"},
	}}}
	frames := Frames(workspace, Node, `Error: no
    at x (/w/node_modules/x.js:1:1)
    at y (/w/vendor/y.js:1:1)
    at async run (file:///w/a%20b.js:2:1)
    at /w/generated.js:1:1
    at /other/a b.js:1:1
    at https://host/w/a%20b.js:1:1
    at /w/a b.js:3:1
    at /w/100%.js:4:1`)
	first, last := engine.Frame{File: "a b.js", Line: 2}, engine.Frame{File: "100%.js", Line: 4}
	fixture.Expect(t, frames, first, engine.Frame{File: "a b.js", Line: 3}, last)
	fixture.Expect(t, []engine.Frame{First(frames), Last(frames), Last(frames[:1]), First(nil), Last(nil)}, first, last, first, engine.Frame{}, engine.Frame{})
}

func TestGeneratedCodeBelongsToTheLineThatMadeIt(t *testing.T) {
	for frame, want := range map[string]string{
		"main (eval at build (/my app (2)/index.js:190:23), <anonymous>:20:15)":          "/my app (2)/index.js:190:23",
		"eval (eval at <anonymous> (eval at make (file:///a.mjs:3:9)), <anonymous>:1:7)": "file:///a.mjs:3:9",
		"evaluate (/a.js:1:2)": "evaluate (/a.js:1:2)",
	} {
		if got := AtOrigins("    at " + frame + "\n"); got != "    at "+want+"\n" {
			t.Errorf("%s: got %q", frame, got)
		}
	}
}
