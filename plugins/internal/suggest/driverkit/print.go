package driverkit

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/witness"
)

var operand = regexp.MustCompile(`\$\d`)

// Fill writes the items of a Form into its text.
func Fill(form witness.Value, spell func(witness.Value) string) string {
	return operand.ReplaceAllStringFunc(form.Text, func(name string) string {
		at := int(name[1] - '0')
		if at >= len(form.Items) {
			return name
		}
		if strings.Contains(form.Text, "("+name+")") {
			return spell(form.Items[at])
		}
		return Operand(form.Items[at], spell)
	})
}

// Operand spells a value, in brackets if it has an operator.
func Operand(v witness.Value, spell func(witness.Value) string) string {
	if v.Kind == witness.Form && strings.HasSuffix(strings.TrimRight(v.Text, "0123456789"), "$") {
		return "(" + spell(v) + ")"
	}
	return spell(v)
}

// Float spells a finite number as briefly as is exact, with an exponent only if it is very large or small.
func Float(number float64) string {
	if size := math.Abs(number); size == 0 || size >= 1e-6 && size < 1e16 {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(number, 'e', -1, 64))
}

// Quote spells a string in the way that Python and JavaScript share. It takes the other sort of quote
// if that saves escapes. astral is the format for a character beyond 16 bits that can't be seen.
func Quote(text string, quote rune, astral string) string {
	other := '"' + '\'' - quote
	if strings.Count(text, string(quote)) > strings.Count(text, string(other)) {
		quote = other
	}
	var out strings.Builder
	for _, char := range text {
		switch at := strings.IndexRune("\n\r\t\\", char); {
		case at >= 0:
			out.WriteString(`\` + `nrt\`[at:at+1])
		case char == quote:
			out.WriteString(`\` + string(char))
		case unicode.IsPrint(char):
			out.WriteRune(char)
		case char > 0xffff:
			fmt.Fprintf(&out, astral, char)
		case char > 0xff:
			fmt.Fprintf(&out, `\u%04x`, char)
		default:
			fmt.Fprintf(&out, `\x%02x`, char)
		}
	}
	return string(quote) + out.String() + string(quote)
}

var (
	singleQuoted = regexp.MustCompile(`[(\[ ]'[^'"\n]*'`)
	doubleQuoted = regexp.MustCompile(`[(\[ ]"[^'"\n]+"`)
	indented     = regexp.MustCompile(`(?m)[:{]\r?\n([ \t]+)[^\s*]`)
)

// QuoteOf returns the sort of quote that some source has more of.
func QuoteOf(source []byte) rune {
	if len(singleQuoted.FindAll(source, -1)) > len(doubleQuoted.FindAll(source, -1)) {
		return '\''
	}
	return '"'
}

// IndentOf returns the indentation of the first block of some source.
func IndentOf(source []byte, usual string) string {
	if match := indented.FindSubmatch(source); match != nil {
		return string(match[1])
	}
	return usual
}

// Comment gives the Notice as a comment.
func Comment(marker string) string {
	return marker + " " + strings.Join(witness.Notice, "\n"+marker+" ") + "\n"
}

// HasNotice reports whether a file has the Notice already.
func HasNotice(source []byte) bool { return bytes.Contains(source, []byte(witness.Notice[0])) }

// Unique returns a name, with a number after a separator if that is needed for one that is not taken.
func Unique(name, separator string, taken func(string) bool) string {
	unique := name
	for n := 2; taken(unique); n++ {
		unique = name + separator + strconv.Itoa(n)
	}
	return unique
}

// KeepLineEnds runs an edit on text with plain line feeds, and gives the result the line ends that the text had.
func KeepLineEnds(text []byte, edit func(string) string) []byte {
	plain := strings.ReplaceAll(string(text), "\r\n", "\n")
	if 2*(len(text)-len(plain)) <= strings.Count(plain, "\n") {
		return []byte(edit(string(text)))
	}
	return []byte(strings.ReplaceAll(edit(plain), "\n", "\r\n"))
}

// Format runs a formatter that rewrites a file. It returns nil if that fails, and
// whether the formatter is content with the file as it was before.
func Format(ctx context.Context, suite engine.Suite, file string, before, after []byte, formatter process.Spec) (formatted []byte, content bool) {
	formatter.Timeout = time.Minute
	format := func(text []byte) []byte {
		if suite.Workspace.Write(file, text) != nil {
			return nil
		}
		if result, err := process.Run(ctx, formatter); err != nil || result.ExitCode != 0 {
			return nil
		}
		formatted, _ := afero.ReadFile(suite.Workspace.Fs(), file) // Nothing read counts as a failure.
		return formatted
	}
	formatted = format(after)
	return formatted, formatted != nil && (bytes.HasPrefix(formatted, before) || bytes.Equal(format(before), before))
}
