package vary

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Constants are the literals and names of some source, in any language.
type Constants struct {
	numbers  []*big.Rat
	texts    []string
	words    []string
	patterns []*pattern
	// phrases are the fixed parts of texts that may be messages.
	phrases []string
}

// longestText is the longest literal that is worth trying as an input.
const longestText = 60

var (
	literal = regexp.MustCompile(`(?s:"""(.*?)"""|'''(.*?)''')|` + "`([^`]*)`" + `|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|` +
		`(?m:(?:^|[=(,:!&|?]|return)[ \t]*)/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])*)/|` +
		`\b(0[xXbBoO][\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:[eE][+-]?\d{1,3})?)|[A-Za-z_]\w*`)
	// field matches a name that may be a key of an object: one that is read, or taken out of its object.
	field       = regexp.MustCompile(`\.([A-Za-z_]\w*)(?:[^\w(]|$)|[{,]\s*([A-Za-z_]\w*)\s*[:=,}]`)
	placeholder = regexp.MustCompile(`%[-+# \d.]*\w|\$?\{[^}]*\}`)
)

// The groups of literal.
const (
	lastQuoted = 5 + iota
	slashed
	numeral
)

// Read finds the constants of source without comments.
func Read(source string) *Constants {
	c := &Constants{}
	for _, match := range literal.FindAllStringSubmatch(source, -1) {
		text, group, found := lo.FindIndexOf(match[1:], func(part string) bool { return part != "" })
		switch group++; {
		case !found:
		case group <= lastQuoted:
			c.addText(text, group > 2)
		case group == slashed:
			c.addPattern(text)
		case group == numeral:
			if number, ok := new(big.Rat).SetString(text); ok {
				c.numbers = append(c.numbers, number)
			}
		}
	}
	for _, match := range field.FindAllStringSubmatch(source, -1) {
		c.words = append(c.words, match[1]+match[2])
	}
	c.numbers = lo.UniqBy(c.numbers, (*big.Rat).String)
	c.texts, c.words, c.phrases = lo.Uniq(c.texts), lo.Uniq(c.words), lo.Uniq(c.phrases)
	return c
}

func (c *Constants) addText(written string, mayBeMessage bool) {
	text, err := strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`, `\'`, `'`).Replace(written) + `"`)
	if err != nil {
		text = written
	}
	if mayBeMessage {
		c.phrases = append(c.phrases, lo.Compact(placeholder.Split(text, -1))...)
	}
	if len(text) <= longestText {
		c.texts = append(c.texts, text)
	}
	if strings.ContainsAny(text, `[\|+*?$^`) && (mayBeMessage || strings.Contains(text, "(?")) {
		c.addPattern(lo.Ternary(strings.Contains(written, `\\`), text, written))
	}
}

func (c *Constants) addPattern(text string) {
	if parsed := parsePattern(text); parsed != nil {
		c.patterns = append(c.patterns, parsed)
	}
}

// Wrote reports whether a message looks like one that this source makes, rather than the language or a library.
func (c *Constants) Wrote(message string) bool {
	return lo.SomeBy(c.phrases, func(phrase string) bool {
		return phrase == message || len(phrase) >= 4 && strings.HasPrefix(message, phrase) || len(phrase) >= 10 && strings.Contains(message, phrase)
	})
}
