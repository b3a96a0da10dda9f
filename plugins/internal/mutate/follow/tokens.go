package follow

import (
	"regexp"
	"strings"

	"github.com/samber/lo"
)

// A token is a word, a number or one character of punctuation, in any language.
type token struct {
	start int
	text  string
}

// tokenPattern leaves out what formatters add and remove: white space, separators and grouping.
var tokenPattern = regexp.MustCompile(`[\w$[:^ascii:]]+|[^\s,;(){}\\]`)

func tokenize(code string) []token {
	var tokens []token
	for _, span := range tokenPattern.FindAllStringIndex(code, -1) {
		text := code[span[0]:span[1]]
		switch {
		case text == "'" || text == "`":
			text = `"`
		case isNumber(text):
			text = strings.ToLower(text)
		}
		tokens = append(tokens, token{span[0], text})
	}
	return tokens
}

func texts(tokens []token) []string {
	return lo.Map(tokens, func(each token, _ int) string { return each.text })
}

func isNumber(text string) bool { return '0' <= text[0] && text[0] <= '9' }

func isPunctuation(text string) bool {
	return len(text) == 1 && strings.Contains(`!"#%&*+-./:<=>?@[]^|~`, text)
}

func isName(text string) bool { return !isNumber(text) && !isPunctuation(text) }

// anyName stands for every name, where code is compared by its shape.
const anyName = "_"

func shape(tokens []string) []string {
	blind := make([]string, len(tokens))
	for i, text := range tokens {
		if blind[i] = text; isName(text) {
			blind[i] = anyName
		}
	}
	return blind
}

// without returns what is left of some tokens when others are taken away, one for one.
func without(tokens, others []string) (left []string) {
	counts := lo.CountValues(others)
	for _, text := range tokens {
		if counts[text]--; counts[text] < 0 {
			left = append(left, text)
		}
	}
	return left
}

// similarity is the share of their tokens that two lists have in common, from 0 to 1.
func similarity(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return float64(2*(len(a)-len(without(a, b)))) / float64(len(a)+len(b))
}
