package markdown_test

import (
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// tricky gives seeded mixtures of all that Markdown gives a meaning.
func tricky() []string {
	pieces := strings.Fields("a é 1 1. * ** _ __ ` `` ``` \\ | \\| [ ]( ) ![ < > <b> <!-- &amp; # - + = ~~ : http://x.test www.x.test a@x.test @team #12 $ / ---")
	pieces = append(pieces, " ", " ")
	random := rand.New(rand.NewPCG(1, 2))
	var texts []string
	for len(texts) < 3000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		if text = strings.Join(strings.Fields(text), " "); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// checkShown renders all texts in one document, and wants each back between two tags.
func checkShown(t *testing.T, document func(texts []string) string, open, closing string) {
	t.Helper()
	texts := tricky()
	rest := strings.ReplaceAll(reporttest.Render(t, document(texts)), "\u2060", "")
	for _, text := range texts {
		var shown string
		_, rest, _ = strings.Cut(rest, open)
		shown, rest, _ = strings.Cut(rest, closing)
		if strings.Contains(shown, "<") || html.UnescapeString(shown) != text {
			t.Fatalf("%q is shown as %q", text, shown)
		}
	}
}

func paragraphs(escape func(string) string) func([]string) string {
	return func(texts []string) string {
		var document markdown.Document
		for _, text := range texts {
			document.Add(escape(text))
		}
		return document.String()
	}
}

func table(escape func(string) string) func([]string) string {
	return func(texts []string) string {
		var rows [][]string
		for _, text := range texts {
			rows = append(rows, []string{escape(text)})
		}
		return markdown.Table([]string{"Text"}, rows)
	}
}

func TestGitHubShowsExactlyTheText(t *testing.T) {
	t.Parallel()
	checkShown(t, paragraphs(markdown.Text), "<p>", "</p>")
	checkShown(t, paragraphs(markdown.Code), "<p><code>", "</code></p>")
	checkShown(t, paragraphs(func(text string) string { return markdown.Block("text", text) }), `class="language-text">`, "\n</code>")
	checkShown(t, table(markdown.Text), "<td>", "</td>")
	checkShown(t, table(markdown.Code), "<td><code>", "</code></td>")
}

func TestTextMentionsNobodyAndStaysReadable(t *testing.T) {
	t.Parallel()
	reporttest.Lacks(t, markdown.Text("@team fixes #12 and !3 :tada:"), "@team", "#12", "!3", ":tada:")
	for text, want := range map[string]string{"test_free_shipping (a.py):\n 86.6%": "test_free_shipping (a.py): 86.6%", "/close": `\/close`} {
		if got := markdown.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyWebAddressesAreLinked(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{"https://ci.test/a(1)": "[run](<https://ci.test/a(1)>)", "javascript:x": "run", "https://a>b": "run", "": "run"} {
		if got := markdown.Link("run", address); got != want {
			t.Errorf("%q gives %q", address, got)
		}
	}
}

func TestTruncateNeverCutsInsideABlock(t *testing.T) {
	t.Parallel()
	document := strings.Repeat("intro\n\n"+markdown.Block("diff", "```\n<b>é\n"), 8)
	for limit := 60; limit < len(document); limit++ {
		cut := markdown.Truncate(document, limit)
		if len(cut) > limit || len(cut) < limit-40 || strings.Count(cut, "````")%2 != 0 || !strings.Contains(cut, "Cut short") {
			t.Fatalf("with a limit of %d:\n%s", limit, cut)
		}
	}
	if markdown.Truncate(document, len(document)) != document {
		t.Error("a document that fits was changed")
	}
}

func TestTruncateKeepsAllThatFitsAndNeverPassesItsLimit(t *testing.T) {
	t.Parallel()
	const notice = "\n_Cut short here. The output folder has the rest._\n"
	tail := strings.Repeat("x", 100)
	for _, test := range []struct{ fits, kept string }{
		{"", ""},
		{"a\nb\n", "a\nb\n"},
		{"a\n```\nb\n", "a\n"},
		{"a\n```go\n```go\n\n``\nb\n", "a\n"},
		{"```\nb\n```\n", "```\nb\n```\n"},
		{"```\nb\n````  \nc\n", "```\nb\n````  \nc\n"},
		{"``\n```a`b``` is inline\n", "``\n```a`b``` is inline\n"},
	} {
		testcheck.Equal(t, markdown.Truncate(test.fits+tail, len(test.fits+notice)), test.kept+notice)
	}
	testcheck.Equal(t, markdown.Truncate(tail, len(notice)-1), "")
}

func TestCodeAndBlocksUseTheShortestFence(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"": "", "a\nb": "`a\\nb`", "a`b``c": "```a`b``c```", " a": "`  a `"} {
		testcheck.Equal(t, markdown.Code(text), want)
	}
	testcheck.Equal(t, markdown.Block("go", "\na\n\n"), "```go\n\na\n```\n")
}
