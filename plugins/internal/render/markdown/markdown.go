// Package markdown writes users' text into the Markdown of GitHub and GitLab so
// that it stays text: no markup, link, mention or quick action.
package markdown

import (
	"regexp"
	"strings"

	"github.com/cupel/cupel/plugins/internal/render/console"
)

var (
	// An underscore inside a word is no markup, so \b keeps snake_case readable.
	markup = regexp.MustCompile("[\\\\`*\\[\\]<>~&$#!{]|\\b_+|_+\\b|://|(?i:www)\\.|^(?:[-+=/:]|\\d+[.)](?: |$))")
	// Forges look for these after they have undone backslashes.
	reference   = regexp.MustCompile(`[@#!][\w"]|:\w+:`)
	punctuation = regexp.MustCompile(`[[:punct:]]`)
	webAddress  = regexp.MustCompile(`^https?://[^\s<>\\]+$`)
	backticks   = regexp.MustCompile("`+")
)

const wordJoiner = "\u2060"

// Text escapes prose, and puts it on one line.
func Text(text string) string {
	text = reference.ReplaceAllStringFunc(strings.Join(strings.Fields(console.Visible(text)), " "), func(found string) string {
		return found[:1] + wordJoiner + found[1:]
	})
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		return punctuation.ReplaceAllString(found, `\$0`)
	})
}

// Code gives inline code, on one line. Empty text gives nothing.
func Code(text string) string {
	if text == "" {
		return ""
	}
	text = strings.ReplaceAll(console.Visible(text), "\n", `\n`)
	fence := fenceFor(text, 1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Link gives text that leads to a web address, or only the text when it is none.
func Link(text, address string) string {
	if !webAddress.MatchString(address) {
		return Text(text)
	}
	return "[" + Text(text) + "](<" + address + ">)"
}

// Block gives a fenced block that ends in a line feed. Start it on a line of its
// own, without indentation.
func Block(language, text string) string {
	text = strings.TrimRight(console.Visible(text), "\n")
	fence := fenceFor(text, 3)
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

func fenceFor(text string, length int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}

// Table gives a table that ends in a line feed. Its cells are Markdown already:
// pass users' text through Text or Code.
func Table(header []string, rows [][]string) string {
	var out strings.Builder
	writeRow(&out, header)
	out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		writeRow(&out, row)
	}
	return out.String()
}

func writeRow(out *strings.Builder, cells []string) {
	for _, cell := range cells {
		// A table splits at bars even inside code, unless they are escaped.
		out.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	out.WriteString("|\n")
}
