package summary_test

import (
	"testing"

	"github.com/cupel/cupel/plugins/summary"
)

func TestLinesAreFittedWithoutLosingText(t *testing.T) {
	t.Parallel()
	const command = "  cupel run -C a/very/long/path --mutant 0123456789ab"
	for text, want := range map[string]string{
		"short\n": "short\n",
		"  one two three four five six seven eight":          "  one two three four five six\n    seven eight",
		"  \x1b[31mone two three four five six x\x1b[0m and": "  \x1b[31mone two three four five six\n    x\x1b[0m and",
		"  - if goods >= freeShippingFrom && member {":       "  - if goods >=\n      freeShippingFrom &&\n      member {",
		"0123456789012345678901234567890123456789":           "012345678901234567890123456789\n  0123456789",
		"一二三四五六七八九十一二三四五六":                                   "一二三四五六七八九十一二三四五\n  六",
		command: command,
	} {
		if got := summary.Fit(text, 30); got != want {
			t.Errorf("%q\nbecame %q\n   not %q", text, got, want)
		}
		if got := summary.Fit(text, 0); got != text {
			t.Errorf("a log got %q", got)
		}
	}
}
