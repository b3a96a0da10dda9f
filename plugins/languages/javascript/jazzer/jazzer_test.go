package jazzer

import (
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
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
		got := explain(workspace, "==12== Uncaught Exception: TypeError: bad\r\n    at b (/w (1)/node_modules/b/b.js:1:1)\n    at "+frame+"\n")
		if got.Type != "TypeError" || got.Message != "TypeError: bad" || got.Frame != (engine.Frame{File: "a é.js", Line: 7}) {
			t.Errorf("%s: got %+v", frame, got)
		}
	}
	if got := explain(workspace, "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"); got.Kind != schema.FindingMemory {
		t.Errorf("got %+v", got)
	}
	for _, output := range []string{"==12== ERROR: libFuzzer: timeout after 3 seconds", "Killed"} {
		if got := explain(workspace, output); got != nil {
			t.Errorf("%q gave %+v", output, got)
		}
	}
}

func TestArgumentsGoToJazzerOrToLibFuzzer(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- web/package.json --\n-- node_modules/@jazzer.js/core/dist/cli.js --\n").Suite()
	node := fixture.StandIn(t, &suite, "node", `note "$PWD" "$@"; echo 'INFO: Seed: 1'; echo '==1== Command Injection'; exit 77`)
	job := fuzz.Job{Suite: suite, Target: fuzz.Target{File: "web/fuzz/a.js"}, Timeout: 500 * time.Microsecond, Args: []string{"--sync", "-max_len=9", "-i", "src"}}
	fuzzer, err := Engine.Build(t.Context(), job)
	testcheck.Must(t, err)
	_, _ = fuzzer.Fuzz(t.Context(), "kept", time.Second)
	failure, err := fuzzer.Replay(t.Context(), nil)
	testcheck.Must(t, err)
	fixture.Equal(t, *failure, fuzz.Failure{Kind: schema.FindingCrash, Type: "Command Injection", Message: "Command Injection", Output: "Command Injection"})
	const common = "web node_modules/@jazzer.js/core/dist/cli.js web/fuzz/a.js --timeout=1 --sync -i src "
	for i, want := range []string{"-- -max_total_time=1 -print_final_stats=1 -max_len=9", "--dryRun -- -max_len=9"} {
		got, _, _ := strings.Cut(strings.ReplaceAll(node.Notes()[i], suite.Path()+"/", ""), " -timeout=")
		fixture.Equal(t, got, common+want)
	}

	job.Suite.Workspace = workspace
	_, err = Engine.Build(t.Context(), job)
	fixture.Refused(t, err, "the project does not have Jazzer.js")
}

func FuzzJazzerOutput(f *testing.F) {
	f.Add("==12== Uncaught Exception: TypeError: bad\n    at parse (file:///w%20(1)/a.js:7:2)\n")
	f.Fuzz(func(t *testing.T, output string) {
		if failure := explain(workspace, output); failure != nil && (failure.Kind == "" || strings.Contains(failure.Message, "\n")) {
			t.Errorf("got %+v", failure)
		}
	})
}
