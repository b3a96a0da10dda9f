package javascript

import (
	"regexp"
	"strings"
)

// regexToken matches an escape, a class, the start of a group, a quantifier, or one character.
var regexToken = regexp.MustCompile(`(?s)\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.`)

var (
	quantifier = regexp.MustCompile(`^([*+?]|\{\d)`)
	opposites  = map[string]string{
		`\d`: `\D`, `\D`: `\d`, `\s`: `\S`, `\S`: `\s`, `\w`: `\W`, `\W`: `\w`,
		`(?=`: `(?!`, `(?!`: `(?=`, `(?<=`: `(?<!`, `(?<!`: `(?<=`,
	}
)

// changeRegex makes only changes that leave a valid expression, since one that
// is not would keep the whole woven file from loading.
func changeRegex(n *node) []change {
	body := n.Child("pattern")
	// Under the v flag classes nest, and not every one can be negated.
	if flags := n.Child("flags"); !n.Is("regex") || body == nil || flags != nil && strings.Contains(flags.Text, "v") {
		return nil
	}
	var changes []change
	for _, span := range regexToken.FindAllStringIndex(body.Text, -1) {
		token := body.Text[span[0]:span[1]]
		other, ok := opposites[token]
		switch {
		case ok:
		case token == "^" || token == "$" || quantifier.MatchString(token) && token != "{1}":
			// What is left must not be empty, nor join a digit to an escape or a brace.
			ok = len(token) < len(body.Text) && !strings.ContainsAny(body.Text[span[1]:min(span[1]+1, len(body.Text))], "0123456789{")
		case strings.HasPrefix(token, "[^"):
			other, ok = "["+token[2:], !strings.HasPrefix(token, "[^^")
		case strings.HasPrefix(token, "[") && len(token) > 1:
			other, ok = "[^"+token[1:], true
		}
		if ok {
			changes = append(changes, change{Node: n, Text: n.Slice(n.Start, body.Start+span[0]) + other + n.Slice(body.Start+span[1], n.End)})
		}
	}
	return changes
}
