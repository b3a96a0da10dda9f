package reporttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

var colorNames = strings.NewReplacer(
	"\x1b[1m", "«bold ", "\x1b[2m", "«dim ", "\x1b[7m", "«reverse ", "\x1b[31m", "«red ", "\x1b[32m", "«green ", "\x1b[33m", "«yellow ", "\x1b[0m", "»",
)

// NameColors writes a terminal's colours for people: «red like this».
func NameColors(text string) string { return colorNames.Replace(text) }

// Golden compares a text with testdata/NAME.golden, which CUPEL_UPDATE=1 writes again.
func Golden(t testing.TB, name, text string) {
	t.Helper()
	path, text := filepath.Join("testdata", name+".golden"), NameColors(text)
	if os.Getenv("CUPEL_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), text); diff != "" {
		t.Errorf("%s differs; if that is meant, run this test with CUPEL_UPDATE=1:\n%s", path, diff)
	}
}

// Stored gives the results of a run that had one stage block.
func Stored(t testing.TB, address string, result any) *engine.Results {
	t.Helper()
	blockType, name, _ := strings.Cut(address, ".")
	results := &engine.Results{}
	if err := results.SetStage(blockType, name, result); err != nil {
		t.Fatal(err)
	}
	return results
}

// Sections gives a stage's section for a result: in summary.md, and in a terminal with colours.
func Sections(t testing.TB, stage *engine.Stage, result any) (markdown, console string) {
	t.Helper()
	results := Stored(t, stage.Kind.Type+".main", result)
	markdown, err := stage.Markdown(results, "main")
	if err == nil {
		console, err = stage.Console(results, "main", true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return markdown, NameColors(console)
}

// RefusesDamage checks that a stage gives an error, and no section, for a result that it can't read.
func RefusesDamage(t testing.TB, stage *engine.Stage) {
	t.Helper()
	results := Stored(t, stage.Kind.Type+".main", json.RawMessage(`[]`))
	markdown, markdownErr := stage.Markdown(results, "main")
	console, consoleErr := stage.Console(results, "main", false)
	testcheck.Equal(t, markdown+console, "")
	Contains(t, fmt.Sprint(markdownErr, consoleErr), ".main is damaged", ".main is damaged")
}

// Numbered gives so many lines: "line 1", "line 2" and so on.
func Numbered(count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintln(&out, "line", i+1)
	}
	return out.String()
}
