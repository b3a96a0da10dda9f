package vary

import (
	"regexp"
	"testing"

	"github.com/cupel/cupel/engine/witness"
)

func TestVariationsComeToWhatTheCodeNames(t *testing.T) {
	for _, c := range []struct {
		source string
		start  witness.Value
		want   string
	}{
		{`if total >= 5_000:`, witness.Value{Kind: witness.Int, Text: "3"}, `^4999$`},
		{`if (mode === 'strict') {`, witness.Value{Kind: witness.String, Text: "a"}, `^strict$`},
		{`if len(name) > 40 {`, witness.Value{Kind: witness.String, Text: "a"}, `^.{41}$`},
		{`const CODE = /^[A-F]{3}-(?=\d)\d{2}$/;`, witness.Value{Kind: witness.String, Text: "a"}, `^[A-F]{3}-\d{2}$`},
		{`if (options.unit) {`, witness.Value{Kind: witness.Map}, `^unit$`},
	} {
		varier, code, found := New(false), []*Constants{Read(c.source)}, false
		start, want := witness.Case{{Kind: witness.Call, Text: "f", Items: []witness.Value{c.start}}}, regexp.MustCompile(c.want)
		for try := 0; try < 2000 && !found; try++ {
			got := varier.Vary(start, []witness.Result{{}}, code, false)[0].Items[0]
			found = want.MatchString(got.Text) || len(got.Keys) > 0 && want.MatchString(got.Keys[0].Text)
		}
		if !found {
			t.Errorf("no input for %s matches %s", c.source, c.want)
		}
	}
}

func TestATypedValueKeepsItsType(t *testing.T) {
	varier, code := New(true), []*Constants{Read(`x := 1.5 + len("abc")`)}
	start := witness.Case{{Kind: witness.Call, Text: "F", Items: []witness.Value{{Kind: witness.Int, Text: "3", Type: "int8"}}}}
	for range 2000 {
		if got := varier.Vary(start, []witness.Result{{}}, code, false)[0].Items[0]; got.Kind != witness.Int || got.Type != "int8" || !Number(got).IsInt() {
			t.Fatalf("got %+v", got)
		}
	}
}
