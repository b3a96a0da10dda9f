package prove

import (
	"regexp"
	"slices"
	"strings"
)

// A text is a test file's lines.
type text []string

func newText(content []byte) text {
	return strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n")
}

var (
	comment = regexp.MustCompile(`^(//|/\*|\*( |/|$)|#([^\[]|$))`)
	// Decorators and attributes stand above a declaration, at its own depth.
	decorator = regexp.MustCompile(`^(@|#\[)`)
	bracket   = regexp.MustCompile(`^([)\]}{]|end$)`)
	// What runners add to a declared name: a row's label, a subtest's name.
	variant   = regexp.MustCompile(`(\[| with data set |\(\)|/).*$`)
	separator = regexp.MustCompile(`::|[. ]`)
)

// code gives the lines without comments and layout, each between line feeds.
func (t text) code() string {
	var out strings.Builder
	for _, line := range t {
		if line = strings.Join(strings.Fields(line), ""); line != "" && !comment.MatchString(line) {
			out.WriteString(line + "\n")
		}
	}
	return "\n" + out.String()
}

// declaration returns the lines of a test that starts at a line, counted from 1.
// Without an end from the runner, it goes by indentation.
func (t text) declaration(line, endLine int) text {
	if line < 1 || line > len(t) {
		return nil
	}
	if endLine >= line {
		return t[line-1 : min(endLine, len(t))]
	}
	depth, decorating, end := indentation(t[line-1]), true, line-1
	for ; end < len(t); end++ {
		code := strings.TrimSpace(t[end])
		switch {
		case code == "" || comment.MatchString(code) || indentation(t[end]) > depth:
		case indentation(t[end]) < depth:
			return t[line-1 : end]
		case bracket.MatchString(code):
		case decorating:
			decorating = decorator.MatchString(code)
		default:
			return t[line-1 : end]
		}
	}
	return t[line-1:]
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// lineOf finds a test for which the runner gave no line, by the longest end of
// its name that is declared exactly once. It returns 0 if there is none.
func (t text) lineOf(name string) int {
	for _, name := range []string{name, variant.ReplaceAllString(name, "")} {
		starts := []int{0}
		for _, at := range separator.FindAllStringIndex(name, -1) {
			starts = append(starts, at[1])
		}
		for _, start := range starts {
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(name[start:], ""))
			declares := regexp.MustCompile("\\w[ (]+['\"`]" + quoted + "['\"`]|\\w " + quoted + `\s*(\(|$)`).MatchString
			first := slices.IndexFunc(t, declares)
			if quoted != "" && first >= 0 && !slices.ContainsFunc(t[first+1:], declares) {
				return first + 1
			}
		}
	}
	return 0
}
