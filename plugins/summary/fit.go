package summary

import (
	"regexp"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	// narrowest is the width under which fitting would leave nothing to read.
	narrowest = 30
	tabWidth  = 4
)

var (
	colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// A word takes the spaces before it, which a break drops.
	spacedWord = regexp.MustCompile(" *[^ ]+")
	diffSign   = regexp.MustCompile(`^ *[-+] `)
)

// Fit breaks the lines of a text that are wider than a terminal, between words where it can. What
// follows a break is indented. A command stays whole, to be copied. A width of zero fits nothing.
func Fit(text string, width int) string {
	if width <= 0 {
		return text
	}
	width = max(width, narrowest)
	lines := strings.Split(strings.ReplaceAll(text, "\t", strings.Repeat(" ", tabWidth)), "\n")
	for i, line := range lines {
		if columns(line) > width && !strings.HasPrefix(strings.TrimSpace(line), "cupel ") {
			lines[i] = wrap(line, width)
		}
	}
	return strings.Join(lines, "\n")
}

func columns(text string) int { return uniseg.StringWidth(colorCode.ReplaceAllString(text, "")) }

func wrap(line string, width int) string {
	plain := colorCode.ReplaceAllString(line, "")
	indent := len(plain) - len(strings.TrimLeft(plain, " ")) + 2
	if diffSign.MatchString(plain) {
		indent += 2
	}
	indent = min(indent, width/2)
	var out strings.Builder
	used := 0
	nextLine := func() {
		out.WriteString("\n" + strings.Repeat(" ", indent))
		used = indent
	}
	for _, word := range spacedWord.FindAllString(line, -1) {
		if used > indent && used+columns(word) > width {
			nextLine()
			word = strings.TrimLeft(word, " ")
		}
		for word != "" {
			piece, size := "", 0
			if code := colorCode.FindStringIndex(word); code != nil && code[0] == 0 {
				piece = word[:code[1]]
			} else {
				piece, _, size, _ = uniseg.FirstGraphemeClusterInString(word, -1)
			}
			if used+size > width {
				nextLine()
			}
			out.WriteString(piece)
			used, word = used+size, word[len(piece):]
		}
	}
	return out.String()
}
