package console

import "testing"

func TestTextCannotControlATerminalOrALog(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"plain é 😀\tand a::b\n": "plain é 😀\tand a::b\n",
		"a\r\nb\rc":             "a\nb\\rc",
		"\x1b[2J\u009b\x00\xff": `\x1b[2J\u009b\x00\xff`,
		"a\u202eb\u2028":        `a\u202eb\u2028`,
		"::error::a\n \t::x":    "\\::error::a\n \t\\::x",
		"a ##[error] ##vso[x]":  `a ##\[error] ##vso\[x]`,
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLineAndIndent(t *testing.T) {
	t.Parallel()
	if got := Line("a\n::b"); got != `a\n::b` {
		t.Errorf("Line gives %q", got)
	}
	if got := Indent("  ", "a\n::b\r\n\n"); got != "  a\n  \\::b\n" {
		t.Errorf("Indent gives %q", got)
	}
}

func TestColorIsOptional(t *testing.T) {
	t.Parallel()
	if on, off := Color(true).Red("a"), Color(false).Red("a"); on != "\x1b[31ma\x1b[0m" || off != "a" {
		t.Errorf("got %q and %q", on, off)
	}
	if got := Color(true).Dim(""); got != "" {
		t.Errorf("nothing is painted as %q", got)
	}
}
