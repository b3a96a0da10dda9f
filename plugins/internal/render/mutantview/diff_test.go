package mutantview_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

func TestDiffs(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("é", 120)
	for _, test := range []struct {
		name, text, old, replacement string
		context                      int
		want                         string
	}{
		{"first line", "\ufeffa = 1", "1", "2", 3, "- a = 1\n+ a = 2"},
		{"last line", "a\r\nb\r\n", "b", "c", 3, "  a\n- b\n+ c"},
		{"context", "0\n1\n\tif a {\n\t\tb\n\t}\n", "b", "c", 1, "  if a {\n- \tb\n+ \tc\n  }"},
		{"more context", "0\n1\n2\nb\n3\n4\n5", "b", "c", 2, "  1\n  2\n- b\n+ c\n  3\n  4"},
		{"an empty first line", "\n1\nb", "b", "c", 3, " \n  1\n- b\n+ c"},
		{"blank lines have no indentation", "\n    a\n\n  b", "a", "c", 2, " \n-   a\n+   c\n \n  b"},
		{"removal", "a\n  b()\nc", "b()", "", 0, "- b()"},
		{"removal of a first line", "a\nb", "a\nb", "b", 1, "- a\n  b"},
		{"removal of a last line", "a\nb", "a\nb", "a", 1, "  a\n- b"},
		{"insertion", "a\nc", "a\n", "a\nb\n", 1, "  a\n+ b\n  c"},
		{"insertion of a blank line", "a\nc", "a\n", "a\n\n", 0, "+"},
		{"same lines", "f(\n1,\n2,\n)", "f(\n1,\n2,\n)", "f(\n1,\n3,\n)", 0, "- 2,\n+ 3,"},
		{"same lines are the nearest context", "0\na\nb\nc\nd\ne\n9", "a\nb\nc\nd\ne", "a\nb\nC\nd\ne", 2, "  a\n  b\n- c\n+ C\n  d\n  e"},
		{"a line that just fits", long + "1" + long, "1", "2", 0, "- " + long + "1" + long + "\n+ " + long + "2" + long},
		{"long line", "x" + long + "1" + long + "x", "1", "2", 0, "- …" + long + "1" + long + "…\n+ …" + long + "2" + long + "…"},
		{"long context", long + "x\n1\n" + long + "x", "1", "2", 1, "  " + long + "…\n- 1\n+ 2\n  " + long + "…"},
		{"a removal that just fits", "1\n2\n3\n4", "1\n2\n3\n4", "x", 0, "- 1\n- 2\n- 3\n- 4\n+ x"},
		{"long removal", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\n5\n6", "x", 0, "- 1\n- 2\n- 3\n- … 3 more lines\n+ x"},
	} {
		start := strings.Index(test.text, test.old)
		mutants := &schema.Mutants{Sources: map[string]schema.Source{"": {Text: test.text}}}
		mutant := schema.Mutant{Start: start, End: start + len(test.old), Replacement: test.replacement}
		if got := mutantview.NewDiff(mutants, mutant, test.context).Short(4).String(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
