package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

var (
	// staticCallee matches the functions whose calls a bundler expands, or a test framework hoists.
	staticCallee = regexp.MustCompile(`^(import\.meta\.(glob\w*|webpackContext)|require\.(context|ensure|resolveWeak)|(import\.meta|module)\.hot\??\.accept\w*|` +
		`(vi|vitest|jest)\.(mock|unmock|deepUnmock|hoisted|enableAutomock|disableAutomock))$`)
	// macroImport matches an import of names that exist only while the code is compiled.
	macroImport = regexp.MustCompile(`[./]macro(\.[cm]?js)?['"]|\btype\s*:\s*['"]macro['"]|['"](@stylexjs/stylex|@linaria/\w+|@compiled/react|next/font/\w+|next/dynamic)['"]`)
	// ownCompiler matches the directives that hand a function to another compiler.
	ownCompiler = regexp.MustCompile(`^['"](worklet|use (asm|gpu))['"]`)
)

// staticCode returns the outermost nodes that a compiler reads without running them.
// A switch in or around one would hide it, so they stay as they are.
func staticCode(file *syntax.File) []*node {
	root, macros, own := file.Root, macroNames(file.Root), componentCode(file)
	var found []*node
	root.Walk(func(n *node) bool {
		static := isStatic(n, macros) || slices.Contains(own, n)
		if static {
			found = append(found, n)
		}
		return !static
	})
	return found
}

func isStatic(n *node, macros []string) bool {
	switch {
	case n.Is("call_expression"):
		callee := n.Child("function")
		return callee.Is("member_expression") && len(callee.Text) < 100 && staticCallee.MatchString(strings.Join(strings.Fields(callee.Text), "")) || startsWithName(callee, macros)
	case n.Is("new_expression"):
		return isAsset(n)
	case n.Is("jsx_element"):
		return startsWithName(n.Children[0].Child("name"), macros)
	case n.Is("jsx_self_closing_element"):
		return startsWithName(n.Child("name"), macros)
	case isFunction(n) && n.Child("body").Is("statement_block"):
		statements := n.Child("body").Named()
		return len(statements) > 0 && ownCompiler.MatchString(statements[0].Text)
	}
	return false
}

// isAsset reports whether a node is `new URL('./a', import.meta.url)`, or a worker that is made of one.
func isAsset(n *node) bool {
	arguments := n.Child("arguments").Named()
	if !n.Is("new_expression") || len(arguments) == 0 {
		return false
	}
	switch n.Child("constructor").Text {
	case "URL":
		return len(arguments) == 2 && arguments[0].Is("string", "template_string") && arguments[1].Text == "import.meta.url"
	case "Worker", "SharedWorker":
		return isAsset(arguments[0])
	}
	return false
}

// macroNames returns the names that a file imports or requires from macros.
func macroNames(root *node) (names []string) {
	for _, statement := range root.Children {
		for _, n := range append(statement.Named(), statement) {
			imports := n.Is("import_statement") || n.Is("variable_declarator") && n.Child("value").Is("call_expression") && strings.HasPrefix(n.Child("value").Text, "require(")
			if !imports || !macroImport.MatchString(n.Text) {
				continue
			}
			for name := range n.All() {
				if name.Is("identifier", "shorthand_property_identifier_pattern") && name.Text != "require" {
					names = append(names, name.Text)
				}
			}
		}
	}
	return names
}

// startsWithName reports whether a chain of members and calls, which may be nil, starts with one of the names.
func startsWithName(n *node, names []string) bool {
	for len(names) > 0 && n.Is("member_expression", "call_expression") {
		n = n.Children[0]
	}
	return n.Is("identifier") && slices.Contains(names, n.Text)
}

// overlapping returns a function that reports whether a node holds another, or lies within it.
func overlapping(n *node) func(*node) bool {
	return func(other *node) bool { return n.Start < other.End && other.Start < n.End }
}
