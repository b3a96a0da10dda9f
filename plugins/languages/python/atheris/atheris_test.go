package atheris

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestFind(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		"import sys, atheris\natheris.Setup(sys.argv, f)\natheris.Fuzz()":                 true,
		"\ufefffrom atheris import Fuzz\r\nif __name__ == '__main__':\r\n    Fuzz()\r\n":  true,
		"import harness\ndef TestOneInput(data): pass\nharness.run(TestOneInput)":         true,
		"import atheris\ndef run(f):\n    atheris.Setup(sys.argv, f)\n    atheris.Fuzz()": false,
		"if __name__ == '__main__':\n    make_seeds()":                                    false,
	} {
		if got := find(engine.Test{}, "fuzz/a.py", []byte(source)) != nil; got != want {
			t.Errorf("got %t for:\n%s", got, source)
		}
	}
}

func TestAScriptSeesItsProjectAndItsErrorsAreRead(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- lib/setup.py --\n-- lib/fuzz/a.py --\n-- lib/naïve€.py --\n").Suite()
	suite.Environ = append(suite.Environ, "VIRTUAL_ENV=", "PYTHONPATH=", "PYTHONFAULTHANDLER=1", "PYTHONUNBUFFERED=", "PYTHONHASHSEED=")
	python := fixture.StandIn(t, &suite, "python", `note "$PWD $1 ${PYTHONPATH#*:} $PYTHONUNBUFFERED,$PYTHONFAULTHANDLER,$PYTHONHASHSEED"; echo 'INFO: Seed: 1'; reply; exit 77`)
	lib := suite.Path() + "/lib"
	replay := func(output string) *fuzz.Failure {
		fuzzer, err := Engine.Build(t.Context(), fuzz.Job{Suite: suite, Target: fuzz.Target{File: "lib/fuzz/a.py"}})
		testcheck.Must(t, err)
		python.Will(fixture.Print(output))
		failure, err := fuzzer.Replay(t.Context(), nil)
		testcheck.Must(t, err)
		return failure
	}
	const uncaught = " === Uncaught Python exception: ===\n"
	traceback := "Traceback (most recent call last):\nOSError\n\nTraceback (most recent call last):\n  File \"" + lib + "/fuzz/a.py\", line 9, in one\n  File \"" + lib + "/naïve€.py\", line 3, in f\nKeyError: 1"
	stopped := "=== Timeout: 2s elapsed, timeout=1s ===\n  File \"" + lib + "/naïve€.py\", line 6 in f\n  File \"" + lib + "/fuzz/a.py\", line 9 in one"
	for output, want := range map[string]fuzz.Failure{
		uncaught + "KeyError: 1\r\n" + traceback:                          {Kind: schema.FindingCrash, Type: "KeyError", Message: "KeyError: 1", Output: traceback, Frame: engine.Frame{File: "lib/naïve€.py", Line: 3}},
		uncaught + "MemoryError: <EMPTY MESSAGE>\nx":                      {Kind: schema.FindingMemory, Type: "MemoryError", Message: "MemoryError", Output: "MemoryError: <EMPTY MESSAGE>\nx"},
		"noise" + strings.Replace(stopped, "naïve€", `na\xefve\u20ac`, 1): {Kind: schema.FindingTimeout, Output: stopped, Frame: engine.Frame{File: "lib/naïve€.py", Line: 6}},
		"==1== ERROR: libFuzzer: deadly signal":                           {Kind: schema.FindingCrash, Message: "deadly signal", Output: "==1== ERROR: libFuzzer: deadly signal"},
	} {
		fixture.Equal(t, *replay(output), want)
	}
	started := lib + " " + lib + "/fuzz/a.py " + lib + ":" + lib + "/src 1,,"
	fixture.Expect(t, python.Notes(), started+"0")
	suite.Environ = append(suite.Environ, "PYTHONHASHSEED=7")
	replay("")
	fixture.Expect(t, python.Notes(), started+"7")

	suite.Command = []string{"./absent/poetry", "run", "pytest"}
	_, err := Engine.Build(t.Context(), fuzz.Job{Suite: suite})
	fixture.Refused(t, err, "poetry has no environment")
}

func FuzzAtherisOutput(f *testing.F) {
	f.Add(" === Uncaught Python exception: ===\nKeyError: 1\nTraceback (most recent call last):\n  File \"/w/a.py\", line 3, in f\n")
	f.Add(" === Timeout: 2s elapsed, timeout=1s ===\n  File \"/w/na\\xefve.py\", line 6 in one\n")
	f.Fuzz(func(t *testing.T, output string) {
		failure := explain(&world.Workspace{Dir: "/w", Snapshot: &world.Snapshot{}}, output)
		if failure != nil && (failure.Kind == "" || strings.Contains(failure.Message, "\n")) {
			t.Errorf("got %+v", failure)
		}
	})
}
