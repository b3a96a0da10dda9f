package reporttest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Tool returns the path of something that .ci/install shared installs.
func Tool(t testing.TB, name string) string {
	t.Helper()
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	path := filepath.Join(cmp.Or(os.Getenv("CUPEL_TEST_TOOLS"), filepath.Join(cache, "cupel-test-tools")), "reports", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run .ci/install shared: %v", err)
	}
	return path
}

// Validate checks a JSON document against an installed schema.
func Validate(t testing.TB, schemaName, document string) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(Tool(t, schemaName))
	if err != nil {
		t.Fatal(err)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Pipe runs a program on an input, and returns what it printed.
func Pipe(t testing.TB, input string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

// Render turns Markdown into HTML with GitHub's own library, and lets raw HTML through.
func Render(t testing.TB, markdown string) string {
	t.Helper()
	return Pipe(t, markdown, "cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "tasklist")
}

// Contains checks that a text has each of the parts, in this order.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

// Lacks checks that a text has none of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}
