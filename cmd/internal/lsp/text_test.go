package lsp

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/cupel/cupel/schema"
)

func TestColumnsCountUTF16AndAMarkOnlyIfTheEditorSendsIt(t *testing.T) {
	for text, want := range map[string]protocol.Position{
		"é😀!": {Character: 3}, "\ufeffé😀!": {Character: 4}, "\ufeffa\r\n😀!\r\n": {Line: 1, Character: 2},
	} {
		d := newDocument("", text)
		at := strings.Index(d.text, "!")
		if got := d.position(at); got != want || d.offset(got) != at {
			t.Errorf("%q: %v, and back %d", text, got, d.offset(got))
		}
	}
	if d := newDocument("", "ab\ncd"); d.offset(protocol.Position{Character: 9}) != 2 || d.offset(protocol.Position{Line: 9}) != 5 {
		t.Error("a position beyond the text is not its end")
	}
}

func TestEditsKeepADocumentsLineEnds(t *testing.T) {
	edits := newDocument("", "a\r\nc\r\n").editsTo("a\nb\nc\n")
	at := protocol.Position{Line: 1}
	if !slices.Equal(edits, []protocol.TextEdit{{Range: protocol.Range{Start: at, End: at}, NewText: "b\r\n"}}) {
		t.Error(edits)
	}
}

func TestATrailFindsCodeUnlessItsLinesWereEdited(t *testing.T) {
	const tested = "\ufeffone\r\n  if a &&\r\n    b {\r\nlast"
	start, end := strings.Index(tested, "a &&"), strings.Index(tested, " {")
	for now, want := range map[string]string{
		tested: "a &&\n    b",
		"new\nnew\none\n\t\tif a &&\n\t\t\tb {\n": "a &&\n\t\t\tb",
		"if a &&\nb {":                        "a &&\nb",
		"one\n  if a &&\n    c {\nlast":       "",
		"one\n  if a &&\nx &&\n    b {\nlast": "",
		"":                                    "",
	} {
		d := newDocument("", now)
		if from, to, found := newTrail(tested, d).find(start, end); d.text[from:to] != want || found != (want != "") {
			t.Errorf("%q: %q", now, d.text[from:to])
		}
	}
}

func TestAcceptingLeavesAValidPolicyWithTheEntry(t *testing.T) {
	mutant := schema.MutantAnswer{ID: "abc", Block: `code["api"]`, Original: "\"${a}\"\n", Replacement: `"%{"`}
	for _, policy := range []string{
		"", `mutation "code" {}`, `mutation "code" { audit = 1 }`, "mutation code { # why\r\n}\r\n",
		"mutation \"code\" {\n  audit = 1 # why\n}\n", "mutation \"other\" {}\n# last words",
	} {
		text, ok := accept(newDocument("", policy), mutant)
		file, faults := schema.Parse([]byte(text), "")
		if !ok || faults.HasErrors() || !acceptedIn(file)["abc"] || strings.Count(text, "code") != 1 {
			t.Errorf("%q became\n%s\n%v", policy, text, faults)
		}
		for _, word := range strings.Fields(strings.ReplaceAll(policy, "{}", "")) {
			if !strings.Contains(text, word) {
				t.Errorf("%q lost %s", policy, word)
			}
		}
	}
	if _, ok := accept(newDocument("", "mutation {"), mutant); ok {
		t.Error("a policy that does not parse was edited")
	}
}

// A policy that is being typed can be anything, and so can an edit.
func FuzzEditedText(f *testing.F) {
	f.Add("mutation \"a\" {\n  x = [\"${", "}}\n\r\n\ufeff", uint(3), uint(9))
	f.Add("a\r\nb\r\n", "b", uint(2), uint(4))
	f.Add("\ufeff\ufeffa", "\n", uint(1), uint(3))
	f.Fuzz(func(t *testing.T, tested, now string, start, length uint) {
		d := newDocument("", now)
		declarationsIn(d)
		from := int(start % uint(len(tested)+1))
		if from, to, found := newTrail(tested, d).find(from, from+int(length%uint(len(tested)-from+1))); found && (from > to || to > len(d.text)) {
			t.Errorf("%d to %d in %q", from, to, d.text)
		}
	})
}
