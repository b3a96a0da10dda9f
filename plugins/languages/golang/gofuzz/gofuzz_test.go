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
)

func TestFind(t *testing.T) {
	t.Parallel()
	const target = "func FuzzA(f *testing.F) {}\n"
	for name, c := range map[string]struct {
		file, source string
		command      []string
		want         []string
	}{
		"names":          {"a/x_test.go", "package a\n" + target + "func Fuzz(f *testing.F) {}\nfunc Fuzzy(f *testing.F) {}\nfunc FuzzB(s string) {}", nil, []string{"a/FuzzA", "a/Fuzz"}},
		"windows":        {"x_test.go", "\ufeffpackage a\r\n\r\nfunc FuzzÉ(f *testing.F) {}\r\n", nil, []string{"FuzzÉ"}},
		"in a string":    {"x_test.go", "package a\nconst s = `\n" + target + "`", nil, nil},
		"syntax error":   {"x_test.go", "package a\nfunc broken() {\n" + target + "func FuzzB(f *testing.F) {}", nil, []string{"FuzzA", "FuzzB"}},
		"testdata":       {"testdata/x_test.go", "package a\n" + target, nil, nil},
		"other system":   {"x_plan9_test.go", "package a\n" + target, nil, nil},
		"tag off":        {"x_test.go", "//go:build slow\n\npackage a\n" + target, nil, nil},
		"bad constraint": {"x_test.go", "//go:build (\n\npackage a\n" + target, nil, []string{"FuzzA"}},
		"a plain test":   {"x_test.go", "package a\nfunc TestFuzz(t *testing.T) {}", nil, nil},
		"tag on":         {"x_test.go", "//go:build slow\n\npackage a\n" + target, []string{"go", "test", "-tags", "db,slow", "-race"}, []string{"FuzzA"}},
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

func TestOnlyOneStringIsDecoded(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"go test fuzz v1\nint(1)\n", "go test fuzz v1\nstring(\"\\q\")\n"} {
		if got := decode([]byte(file)); string(got) != file {
			t.Errorf("%q became %q", file, got)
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
