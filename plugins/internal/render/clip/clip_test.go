package clip_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestOnlyWhatIsTooLongIsCutAndMarked(t *testing.T) {
	t.Parallel()
	full := strings.Repeat("é", 300)
	for text, want := range map[string]string{
		"":                    "",
		"\n a\n  b\n\n":       "a\n  b",
		"a\nb\nc":             "a\nb\n...",
		full:                  full,
		"a\n" + full + "more": "a\n" + full + "...",
		full + "é":            full + "...",
	} {
		testcheck.Equal(t, clip.Text(text, 2), want)
	}
}

func TestReasonsShareOneHeading(t *testing.T) {
	t.Parallel()
	reasons := []string{"it does not build:\n::error", "no input ran"}
	testcheck.Equal(t, clip.MarkdownReasons(reasons), "\n### Not measured\n\n```text\nit does not build:\n::error\n```\n\n```text\nno input ran\n```\n")
	testcheck.Equal(t, clip.ConsoleReasons(reasons, false), "\nNot measured\n  it does not build:\n  \\::error\n  no input ran\n")
	testcheck.Equal(t, clip.MarkdownReasons(nil)+clip.ConsoleReasons(nil, true), "")
}

func TestALongReasonKeepsItsStart(t *testing.T) {
	t.Parallel()
	reasons := []string{reporttest.Numbered(99)}
	reporttest.Contains(t, clip.MarkdownReasons(reasons), "Not measured", "line 1\n", "line 25\n...\n")
	reporttest.Contains(t, clip.ConsoleReasons(reasons, false), "Not measured", "line 1\n", "line 25\n  ...\n")
}
