package pattern_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

func TestASpliceKeepsTokensApart(t *testing.T) {
	t.Parallel()
	// A space in a row is where one must go. A bar is where none may.
	for _, row := range []string{
		"a b", "A Z", "z _", "é a", "9 0", "a 0", "+ +", "/ *", "< -", "1 .", "-90 .", ". 0", ". 9",
		"a|(", "@|a", "[|a", "`|a", "{|a", "/|a", ":|a", "+|-", "a1|.", "a|.", ")|.", "1|+", ".|a", ".|/", ".|:", "+|1",
	} {
		left, right, _ := strings.Cut(strings.Replace(row, "|", " ", 1), " ")
		n := &pattern.Node{Start: 3, End: 3 + len(left), Text: left}
		want := strings.Replace(row, "|", "", 1)
		fixture.Equal(t, pattern.Splice(n, n.End, n.End, right).Text, want)
		n = &pattern.Node{Start: 3, End: 3 + len(right), Text: right}
		fixture.Equal(t, pattern.Splice(n, n.Start, n.Start, left).Text, want)
	}
}

func TestCodeReplacesANodeAsARuleWould(t *testing.T) {
	t.Parallel()
	const source = "x = (a + b) * c"
	product := parse(t, source).Children[0].Children[0].Child("right")
	sum, c := product.Child("left").Named()[0], product.Child("right")
	for replacement, want := range map[string][]string{
		"$B * $A": {"x = (a + b) * (c * (a + b))"},
		"$B":      nil, // It is the same code.
		"":        nil, // It is no statement.
		"pass":    nil,
		"1 +":     nil,
	} {
		var got []string
		for _, change := range newDialect().Replace(c, replacement, sum, c) {
			got = append(got, apply(t, source, change))
		}
		fixture.Equal(t, got, want)
	}
	if removed := newDialect().Replace(product.Parent.Parent, "1 +"); removed != nil {
		t.Errorf("a replacement that does not parse gives %q", removed[0].Text)
	}
}

func TestAFloatIsWrittenWithoutTheErrorOfItsSum(t *testing.T) {
	t.Parallel()
	fraction, ninth := 0.14, -0.9
	for value, want := range map[float64]string{fraction + 1: "1.14", ninth + 1: "0.1", 2: "2.0", 1e-7: "1e-07", 1e15 - 1: "999999999999999.0", 1e15: ""} {
		if text, ok := pattern.WriteFloat(value); ok != (want != "") || ok && text != want {
			t.Errorf("%v is written as %q, %t", value, text, ok)
		}
	}
}
