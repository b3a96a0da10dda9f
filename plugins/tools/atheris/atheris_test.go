package atheris

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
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
