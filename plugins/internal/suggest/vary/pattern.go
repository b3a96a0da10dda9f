package vary

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
)

// A pattern is a regular expression of the project's, as near as Go can read it.
type pattern struct {
	tree  *syntax.Regexp
	finds *regexp.Regexp
}

var (
	lookaround = regexp.MustCompile(`\(\?<?[=!]`)
	codeUnit   = regexp.MustCompile(`\\\\|\\u([\da-fA-F]{4})|\\Z|\\\d`)
	layout     = regexp.MustCompile(`(?m)\s+#.*$|\s+`)
)

func parsePattern(text string) *pattern {
	if strings.Contains(text, "\n") {
		text = layout.ReplaceAllString(text, "")
	}
	text = codeUnit.ReplaceAllStringFunc(lookaround.ReplaceAllString(text, "(?:|"), func(escape string) string {
		switch escape[1] {
		case '\\':
			return escape
		case 'u':
			return `\x{` + escape[2:] + `}`
		}
		return ""
	})
	tree, err := syntax.Parse(text, syntax.Perl)
	finds, _ := regexp.Compile(text)
	if err != nil || finds == nil {
		return nil
	}
	return &pattern{tree, finds}
}

// sample writes some text that a part of a pattern matches, or nearly.
func sample(r *rand.Rand, part *syntax.Regexp, into *strings.Builder) {
	least, most := 1, 1
	switch part.Op {
	case syntax.OpLiteral:
		for _, char := range part.Rune {
			if part.Flags&syntax.FoldCase != 0 && r.IntN(4) > 0 {
				char = unicode.ToLower(char)
			}
			into.WriteRune(char)
		}
	case syntax.OpCharClass:
		into.WriteRune(inClass(r, part.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		into.WriteRune(inClass(r, []rune{' ', '~'}))
	case syntax.OpAlternate:
		sample(r, pick(r, part.Sub), into)
		return
	case syntax.OpStar:
		least, most = 0, r.IntN(4)
	case syntax.OpPlus:
		most = 1 + r.IntN(4)
	case syntax.OpQuest:
		least = 0
	case syntax.OpRepeat:
		if least, most = part.Min, part.Max; most < 0 {
			most = least + 2
		}
		if r.IntN(8) == 0 {
			least = pick(r, []int{max(least-1, 0), most, most + 1})
			most = least
		}
	}
	for times := least + r.IntN(most-least+1); times > 0 && into.Len() < longestInput; times-- {
		for _, sub := range part.Sub {
			sample(r, sub, into)
		}
	}
}

// inClass picks from some ranges of characters, and prefers those that can be read.
func inClass(r *rand.Rand, ranges []rune) (char rune) {
	for try := 0; try < 4 && len(ranges) > 0 && (char < ' ' || char > '~'); try++ {
		at := 2 * r.IntN(len(ranges)/2)
		char = ranges[at] + r.Int32N(min(ranges[at+1]-ranges[at], 0x7f)+1)
	}
	return char
}
