package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func numbered(count int, format string) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i, i+1)
	}
	return text
}

func TestLimitsRefuseClearly(t *testing.T) {
	t.Parallel()
	local := func(value string) string { return "locals {\n x = " + value + "\n}\n" }
	limits := []struct{ want, policy string }{
		{"Policy file too large", strings.Repeat("#\n", 1<<19+1)},
		{"Nested too deeply", local(strings.Repeat("[", 100) + strings.Repeat("]", 100))},
		{"Nested too deeply", local(strings.Repeat("!", 100) + "true")},
		{"four digits", local(`format("%999999999d", 1)`)},
		{"Number out of bounds", local(`"${1e999999999}x"`)},
		{"Value out of bounds", "locals {\n a0 = \"ab\"\n" + numbered(60, " a%[2]d = \"${local.a%[1]d}${local.a%[1]d}\"\n") + "}\n"},
		{"Too many instances", "fuzz \"f\" {\n for_each = range(1001)\n}\n"},
		{"Too many imports", "import \"a\" { source = \"0\" }\n" + numbered(10, "-- %d --\nimport \"a\" { source = \"%d\" }\n")},
	}
	if !testing.Short() {
		// These do all the work that is allowed first.
		limits = append(limits, []struct{ want, policy string }{
			{"Too many loop steps", local("[for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]]")},
			{"Value out of bounds", "locals {\n a0 = 1\n" + numbered(24, " a%[2]d = [local.a%[1]d, local.a%[1]d]\n") + "}\n"},
			{"Too many blocks", numbered(11, "fuzz \"f%d_%d\" {\n for_each = range(1000)\n}\n")},
		}...)
	}
	for _, test := range limits {
		t.Run(test.want, func(t *testing.T) {
			_, diagnostics := load(test.policy)
			if got := describeFaults(diagnostics); len(diagnostics) != 1 || !strings.Contains(got, test.want) {
				t.Errorf("got %.500s", got)
			}
		})
	}
}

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
	root := "import \"a\" { source = \"a\" }\n-- a --\nvariable \"v\" { default = 1 }\n"
	digests := map[string]bool{}
	for _, text := range []string{root, root + "fuzz \"f\" {}\n", root + "-- vars --\nv=2\n"} {
		digests[mustLoad(t, text).Digest] = true
	}
	if len(digests) != 3 {
		t.Errorf("three policies have %d digests", len(digests))
	}
}
