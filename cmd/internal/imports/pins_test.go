package imports

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/schema"
)

func TestMovingAPinChangesNothingElse(t *testing.T) {
	t.Parallel()
	for before, want := range map[string]string{
		"\ufeff# Ours.\r\nimport \"p\" {\r\n\tsha256=\"1\" // sum\r\n\tsource=\"a\"\r\n}\r\nx   = 1": "\ufeff# Ours.\r\nimport \"p\" {\r\n\tsha256=\"2\" // sum\r\n\tsource=\"b\"\r\n}\r\nx   = 1",
		"import \"p\" {\n  source    = \"a\" # why\n  variables = {}\n}\n":                           "import \"p\" {\n  source    = \"b\" # why\n  sha256    = \"2\"\n  variables = {}\n}\n",
		"import \"q\" { source = \"a\" }\nimport \"p\" { source = \"a\" } # why\n":                   "import \"q\" { source = \"a\" }\nimport \"p\" {\n  source = \"b\"\n  sha256 = \"2\"\n} # why\n",
	} {
		if got := string((Pin{"p", "b", "2"}).Rewrite([]byte(before))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhichRefFollows(t *testing.T) {
	t.Parallel()
	id := func(digit string) string { return strings.Repeat(digit, 40) }
	refs := map[string]string{
		"HEAD": id("f"), "refs/heads/main": id("f"), "refs/heads/v1": id("1"), "refs/tags/stable": id("3"),
		"refs/tags/v2": id("2"), "refs/tags/v9.1": id("9"), "refs/tags/v10": id("a"), "refs/tags/v11-rc1": id("b"),
		"refs/tags/py3/v1.0": id("4"), "refs/tags/py3/v12.0": id("5"),
	}
	for ref, want := range map[string]string{
		"v2": "v10", "v10": "v10", "v10-rc1": "v10", "v11-rc1": "v11-rc1", "py3/v1.0": "py3/v12.0", "stable": "stable", "main": "main", "v1": "v1",
		id("2"): id("a"), id("7"): id("f"),
	} {
		if got := latest(schema.GitSource{Ref: ref}, refs); got != want {
			t.Errorf("%s is followed by %s, want %s", ref, got, want)
		}
	}
}
