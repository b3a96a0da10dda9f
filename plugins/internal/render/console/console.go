// Package console makes users' text safe for a terminal or a CI log, and colours it.
package console

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// GitHub obeys a line that starts with "::", after any white space.
	lineCommand = regexp.MustCompile(`(?m)^([\t\p{Z}]*)::`)
	// GitHub, Azure and TeamCity obey "##[", "##vso[" and "##teamcity[" anywhere in a line.
	inlineCommand = regexp.MustCompile(`(##(?:vso|teamcity)?)\[`)
)

// Text makes any number of lines safe to print: it can't move the cursor, or be
// taken for a command by a CI service.
func Text(text string) string {
	text = lineCommand.ReplaceAllString(Visible(text), `$1\::`)
	return inlineCommand.ReplaceAllString(text, `$1\[`)
}

// Line is Text for what must stay on one line, such as a name.
func Line(text string) string {
	return Text(strings.ReplaceAll(text, "\n", `\n`))
}

// Indent is Text with a prefix before each line, and one line feed at the end.
func Indent(prefix, text string) string {
	return prefix + strings.ReplaceAll(Text(strings.TrimRight(text, "\r\n")), "\n", "\n"+prefix) + "\n"
}

// Visible turns CRLF into LF, and writes as escapes the bytes that are not UTF-8
// and the characters that control a display, except for line feeds and tabs.
func Visible(text string) string {
	var out strings.Builder
	for text = strings.ReplaceAll(text, "\r\n", "\n"); text != ""; {
		character, size := utf8.DecodeRuneInString(text)
		piece := text[:size]
		if controlsDisplay(character) || !utf8.ValidString(piece) {
			piece = strings.Trim(strconv.QuoteToASCII(piece), `"`)
		}
		out.WriteString(piece)
		text = text[size:]
	}
	return out.String()
}

func controlsDisplay(character rune) bool {
	return character != '\n' && character != '\t' &&
		unicode.In(character, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Color says whether to write colours. Its methods take text that is already safe.
type Color bool

// Bold is for headings.
func (c Color) Bold(text string) string { return c.paint("1", text) }

// Dim is for detail.
func (c Color) Dim(text string) string { return c.paint("2", text) }

// Reverse is for the characters that a change touches.
func (c Color) Reverse(text string) string { return c.paint("7", text) }

// Red is for failures and removed lines.
func (c Color) Red(text string) string { return c.paint("31", text) }

// Green is for successes and added lines.
func (c Color) Green(text string) string { return c.paint("32", text) }

// Yellow is for warnings.
func (c Color) Yellow(text string) string { return c.paint("33", text) }

func (c Color) paint(code, text string) string {
	if !c || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
