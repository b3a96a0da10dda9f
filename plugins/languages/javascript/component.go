package javascript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// hidden is white space that stands for one byte of a component's markup, so that
// its scripts parse as one program, at their own offsets and lines.
const hidden = '\f'

// hideMarkup returns a component with only its scripts, and the bytes that it hid.
func hideMarkup(source []byte) (code, markup []byte) {
	code, scripts := slices.Clone(source), nodejs.Scripts(source)
	for at, b := range source {
		inScript := slices.ContainsFunc(scripts, func(script nodejs.Script) bool { return script.Start <= at && at < script.End })
		if b == hidden || !inScript && b != '\n' {
			code[at], markup = hidden, append(markup, b)
		}
	}
	return code, markup
}

// showMarkup undoes hideMarkup in woven code, which keeps the space between statements as it is.
func showMarkup(woven, markup []byte) []byte {
	for at, b := range woven {
		if b == hidden && len(markup) > 0 {
			woven[at], markup = markup[0], markup[1:]
		}
	}
	return woven
}

// holdsMarkup reports whether a node reaches beyond the tag that ends its script.
func holdsMarkup(n *node) bool {
	return strings.Contains(n.Text, strings.Repeat(string(hidden), len("</script>")))
}

var (
	vueMacro   = regexp.MustCompile(`^(define(Props|Emits|Options|Model|Slots|Page|PageMeta)|withDefaults)$`)
	svelteRune = regexp.MustCompile(`^\$(state(\.raw)?|derived(\.by)?|props(\.id)?|bindable|effect(\.pre)?|inspect|host)$`)
)

// isReactive reports whether merely to read a variable of a file can have an effect.
func isReactive(file string) bool { return strings.Contains(path.Base(file), ".svelte") }

// placesRune reports whether a node is a call that Svelte accepts only where it stands, or assigns one.
func placesRune(n *node) bool {
	if n.Is("expression_statement") {
		n = n.Children[0]
		return n.Is("assignment_expression") && placesRune(n)
	}
	if n.Is("assignment_expression") {
		n = n.Child("right")
	}
	return n.Is("call_expression") && svelteRune.MatchString(n.Child("function").Text)
}

// componentCode returns what a component's compiler reads without running it.
func componentCode(file *syntax.File) (static []*node) {
	switch path.Ext(file.Path) {
	case ".svelte":
		// When `$:` runs depends on the names in it, and a switch would keep them all.
		return slices.DeleteFunc(file.Root.Named(), func(n *node) bool { return !n.Is("labeled_statement") })
	case ".vue":
		named := map[string]bool{}
		for n := range file.Root.All() {
			if n.Is("call_expression") && vueMacro.MatchString(n.Child("function").Text) {
				static = append(static, n)
				for inner := range n.All() {
					named[inner.Text] = true
				}
			}
		}
		// A macro may name a constant only while that is plain to see.
		for _, statement := range file.Root.Children {
			if slices.ContainsFunc(statement.Children, func(n *node) bool { return n.Is("variable_declarator") && named[n.Child("name").Text] }) {
				static = append(static, statement)
			}
		}
	}
	return static
}
