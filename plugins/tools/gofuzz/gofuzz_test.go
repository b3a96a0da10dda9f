package gofuzz

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

func TestFind(t *testing.T) {
	t.Parallel()
	const target = "func FuzzA(f *testing.F) {}\n"
	for name, c := range map[string]struct {
		file, source string
		command      []string
		want         []string
	}{
		"names":        {"a/x_test.go", "package a\n" + target + "func Fuzz(f *testing.F) {}\nfunc Fuzzy(f *testing.F) {}\nfunc FuzzB(s string) {}", nil, []string{"a/FuzzA", "a/Fuzz"}},
		"windows":      {"x_test.go", "\ufeffpackage a\r\n\r\nfunc FuzzÉ(f *testing.F) {}\r\n", nil, []string{"FuzzÉ"}},
		"in a string":  {"x_test.go", "package a\nconst s = `\n" + target + "`", nil, nil},
		"syntax error": {"x_test.go", "package a\nfunc broken() {\n" + target, nil, []string{"FuzzA"}},
		"testdata":     {"testdata/x_test.go", "package a\n" + target, nil, nil},
		"other system": {"x_plan9_test.go", "package a\n" + target, nil, nil},
		"tag off":      {"x_test.go", "//go:build slow\n\npackage a\n" + target, nil, nil},
		"tag on":       {"x_test.go", "//go:build slow\n\npackage a\n" + target, []string{"go", "test", "-tags", "db,slow"}, []string{"FuzzA"}},
	} {
		var got []string
		for _, found := range find(engine.Test{Command: c.command}, c.file, []byte(c.source)) {
			got = append(got, found.ID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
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

func FuzzDecode(f *testing.F) {
	f.Add([]byte("a\"\n\xff"))
	f.Fuzz(func(t *testing.T, input []byte) {
		if got := decode(fmt.Appendf(nil, "go test fuzz v1\n[]byte(%q)\n", input)); !bytes.Equal(got, input) {
			t.Errorf("got %q", got)
		}
	})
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

func FuzzWatchedSource(f *testing.F) {
	f.Add("package a // import \"a\"\nimport \"testing\"\nfunc FuzzA(f *testing.F) {\n\tf.Fuzz(func(t *testing.T, b []byte) {\n\t\tf := New()\n\t\tf.Fuzz(&b)\n\t},\n)\n}\n")
	f.Fuzz(func(t *testing.T, source string) {
		wrapped := watch.Rewrite([]byte(source), "a/cupelwatch")
		if wrapped == nil {
			return
		}
		_, err := parser.ParseFile(token.NewFileSet(), "", wrapped, 0)
		if err != nil || bytes.Count(wrapped, []byte("\n")) != strings.Count(source, "\n") {
			t.Errorf("%v in:\n%s", err, wrapped)
		}
	})
}
