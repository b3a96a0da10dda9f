package rustsyntax

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// Names of macros.
var (
	// Effects are called for what they do, and declare nothing.
	Effects = strings.Fields("print println eprint eprintln write writeln panic bail ensure trace debug info warn error")
	// Quoting ones put the text of their arguments in a message.
	Quoting = strings.Fields("assert ensure dbg")

	common = slices.Concat(Effects, Quoting, strings.Fields("vec format format_args matches assert_eq assert_ne anyhow eyre"))
)

// MacroName returns the name of the macro that a node invokes, if it is an invocation.
func MacroName(n *node) string {
	if !n.Is("macro_invocation") {
		return ""
	}
	return LastName(n.Child("macro"))
}

// MacroArguments returns those of a common macro. It is nil for any other node.
func MacroArguments(n *node) *node {
	if n.Is("macro_invocation") && n.Children[len(n.Children)-1].Is("macro_arguments") {
		return n.Children[len(n.Children)-1]
	}
	return nil
}

// openMacro puts expressions in the place of a common macro's tokens, if they parse as such.
func openMacro(n *node) {
	name := MacroName(n)
	if !slices.Contains(common, name) {
		return
	}
	tokens := n.Children[len(n.Children)-1]
	if !tokens.Is("token_tree") || len(tokens.Children) < 2 {
		return
	}
	head, inner, tail := "fn f(){[", []byte(tokens.Text[1:len(tokens.Text)-1]), "]}"
	if name == "matches" {
		comma := slices.IndexFunc(tokens.Children, func(token *node) bool { return token.Is(",") })
		if comma < 0 {
			return
		}
		head, inner[tokens.Children[comma].Start-tokens.Start-1], tail = "fn f(){match ", '{', "=>0}}"
		if last := tokens.Children[len(tokens.Children)-2]; last.Is(",") {
			inner[last.Start-tokens.Start-1] = ' '
		}
	}
	file, err := syntax.Parse(language, "", slices.Concat([]byte(head), inner, []byte(tail)))
	if err != nil || len(file.Errors) > 0 {
		return
	}
	parsed := file.At(len("fn f(){")).Parent
	arguments := slices.Clone(parsed.Children[1 : len(parsed.Children)-1])
	if name == "matches" {
		arguments = []*node{parsed.Child("value"), parsed.Child("body").Named()[0].Child("pattern")}
	}
	opening, closing := tokens.Children[0], tokens.Children[len(tokens.Children)-1]
	tokens.Kind, tokens.Children = "macro_arguments", []*node{opening}
	shift := tokens.Start + 1 - len(head)
	for _, argument := range arguments {
		for below := range argument.All() {
			below.Start, below.End = below.Start+shift, below.End+shift
		}
		argument.Field = ""
		tokens.Add(argument)
	}
	tokens.Add(closing)
}
