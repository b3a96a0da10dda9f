package gofuzz

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/schema"
)

func TestWhatATargetPrintedIsExplained(t *testing.T) {
	t.Parallel()
	workspace := &world.Workspace{Dir: "/w", Snapshot: &world.Snapshot{Entries: []world.Entry{{Path: "a.go"}, {Path: "a_test.go"}}}}
	const (
		failed   = "--- FAIL: FuzzA (0.00s)\n    --- FAIL: FuzzA/seed#0 (0.00s)\n"
		inCode   = "m.Parse(...)\n\t/w/a.go:3\nm.FuzzA.func1(0x0?)\n\t/w/a_test.go:9 +0x32"
		wrapper  = "\nreflect.Value.Call({0x5d06e0?})\n\t/go/reflect/value.go:369 +0xb9\nm/cupelwatch.Wrap.func1({0x1})\n\t/w/cupelwatch/cupelwatch.go:53 +0x1"
		hung     = "cupel: the input took more than 1s\n\n"
		panicked = "panic: too long [recovered, repanicked]\n\ngoroutine 4 [running]:\n"
		fuzzed   = "/go/src/testing/testing.go:1927: panic: too long\n            m.Parse(...)\n            \t/w/a.go:3"
		logged   = "/w/a_test.go:7: trying\n        /w/a_test.go:8: \n            Error: not equal\n            more"
	)
	place := engine.Frame{File: "a.go", Line: 3}
	for output, want := range map[string]fuzz.Failure{
		failed + panicked + "panic({0x5cd3a0?})\n\t/go/runtime/panic.go:860 +0x13a\n" + inCode: {Kind: schema.FindingCrash, Type: "panic", Message: "panic: too long", Output: panicked + inCode, Frame: place},
		failed + "        " + logged + "\nFAIL\n":                                              {Kind: schema.FindingCrash, Type: "check", Message: "Error: not equal", Output: logged, Frame: engine.Frame{File: "a_test.go", Line: 8}},
		failed + "        " + fuzzed:                                                           {Kind: schema.FindingCrash, Type: "panic", Message: "panic: too long", Output: fuzzed, Frame: place},
		"    /w/a.go:3: bad\n":                                                                 {Kind: schema.FindingCrash, Type: "check", Message: "bad", Output: "/w/a.go:3: bad", Frame: place},
		hung + "goroutine 1 [chan receive]:\nm.FuzzA(0x1)\n\t/w/a_test.go:6 +0x1\n\ngoroutine 7 [runnable]:\n" + inCode + wrapper: {
			Kind: schema.FindingTimeout, Output: hung + "goroutine 7 [runnable]:\n" + inCode, Frame: place,
		},
		"fatal error: runtime: out of memory": {Kind: schema.FindingMemory, Output: "fatal error: runtime: out of memory"},
		"":                                    {Kind: schema.FindingCrash, Message: "the process ended"},
	} {
		fixture.Equal(t, *explain(workspace, output), want)
	}
}

func TestTheEndOfTheTimeIsNoFailure(t *testing.T) {
	t.Parallel()
	const failed = "fuzz: elapsed: 1s, execs: 9 (9/sec), new interesting: 0 (total: 1)\n--- FAIL: FuzzA (1.09s)\n"
	const deadline = "    context deadline exceeded\n"
	for name, c := range map[string]struct {
		output string
		want   bool
	}{
		"alone":                    {failed + deadline + "FAIL\n", true},
		"with no seeds":            {"warning: starting with empty corpus\n" + failed + deadline + "FAIL\n", true},
		"with a noisy TestMain":    {"connecting\n" + failed + deadline + "FAIL\nclosing\n", true},
		"after the target's log":   {failed + "    x_test.go:7: 3 seeds\n" + deadline + "FAIL\n", true},
		"as the target's error":    {failed + "    x_test.go:9: context deadline exceeded\nFAIL\n", false},
		"within the target's text": {failed + "    x_test.go:9: dial:\n    " + deadline + "FAIL\n", false},
		"printed before a failure": {deadline + failed + "    x_test.go:9: no server\nFAIL\n", false},
	} {
		if got := endedOnTime.MatchString(c.output); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func FuzzFuzzerOutput(f *testing.F) {
	f.Add("--- FAIL: FuzzA (0.00s)\n    /w/a_test.go:9: \n        Error: not equal\n")
	f.Add("panic: boom [recovered]\n\ngoroutine 7 [running]:\ntesting.tRunner()\n\t/go/testing.go:1 +0x1\na.F()\n\t/w/a.go:3 +0x2\n")
	f.Add("2026-01-02 15:04:05.9 DEBUG new interesting input, id: a, total bits: 9, size: 1\nfuzz: elapsed: 3s, execs: 12 (4/sec)")
	f.Fuzz(func(t *testing.T, output string) {
		var log progress
		for line := range strings.SplitSeq(output, "\n") {
			log.read(line)
		}
		failure := explain(&world.Workspace{Dir: "/w", Snapshot: &world.Snapshot{}}, output)
		if log.Runs < 0 || log.Coverage < 0 || failure.Kind == "" || strings.Contains(failure.Message, "\n") {
			t.Errorf("got %+v and %+v", log, failure)
		}
	})
}
