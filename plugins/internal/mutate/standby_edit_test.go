package mutate

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
)

func TestOnlyTheTestsThatAnEditMayHaveChangedArePreviewed(t *testing.T) {
	t.Parallel()
	language := &engine.Language{TestDeclaration: regexp.MustCompile(`(?m)^#.*|^def (\w+)`)}
	const old = "table\ndef a\n1\ndef b\n2\ndef c\n3\n"
	for now, untouched := range map[string]string{
		old + "\ndef d\n4\n":                           "a b c",
		old + "@decorator\ndef d\n4\n":                 "a b",
		"import\n" + old + "def d\n":                   "b c",
		strings.Replace(old, "1", "one", 1):            "c",
		strings.Replace(old, "table", "more rows", 1):  "",
		strings.Replace(old, "3", "3\ndef a\ntwin", 1): "b c",
	} {
		if got := strings.Join(compareTests(language, old, now).untouched, " "); got != untouched {
			t.Errorf("%q leaves out %q, not %q", now, got, untouched)
		}
	}
}
