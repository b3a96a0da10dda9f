package schema_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/schema"
)

func TestAPolicySavedOnWindowsIsTheSamePolicy(t *testing.T) {
	t.Parallel()
	text := "mutator \"größe\" {\n  match = <<-END\n    a\n    b\n  END\n}\n"
	plain, windows := mustLoad(t, text), mustLoad(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if diff := cmp.Diff(describePolicy(plain)+plain.Digest, describePolicy(windows)+windows.Digest); diff != "" {
		t.Error(diff)
	}
}

func TestDigestCoversImportsAndVariables(t *testing.T) {
	t.Parallel()
	root := "import \"a\" { source = \"a\" }\n-- a --\nvariable \"v\" { default = 1 }\nvariable \"w\" { default = 1 }\n"
	digests := map[string]bool{}
	texts := []string{root, "fuzz \"f\" {}\n" + root, root + "fuzz \"f\" {}\n", root + "-- vars --\nv=2\nw=2\n", root + "-- vars --\nv=2\nw=3\n"}
	for _, text := range texts {
		digests[mustLoad(t, text).Digest] = true
	}
	if len(digests) != len(texts) {
		t.Errorf("%d policies have %d digests", len(texts), len(digests))
	}
}

func TestFormattingKeepsHowAFileWasSaved(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a=1\nlong=2\r\n":         "a    = 1\nlong = 2\n",
		"a=1\r\nlong=2\n":         "a    = 1\r\nlong = 2\r\n",
		"\ufeffa=1\r\nlong=2\r\n": "\ufeffa    = 1\r\nlong = 2\r\n",
	} {
		if got := string(schema.FormatPolicy([]byte(text))); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
