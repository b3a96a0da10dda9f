package phpweave

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// Kinds of node in PHP's grammar.
var (
	Functions = []string{"function_definition", "method_declaration", "anonymous_function", "arrow_function", "property_hook"}
	Loops     = []string{"for_statement", "foreach_statement", "while_statement", "do_statement"}
	// Constants hold an expression that PHP works out without running any statement.
	Constants = []string{
		"const_element", "property_element", "enum_case", "static_variable_declaration",
		"simple_parameter", "property_promotion_parameter",
	}
)

// IsStatement reports whether a node is a statement that runs, and not a block,
// a label or a declaration.
func IsStatement(n *pattern.Node) bool {
	return strings.HasSuffix(n.Kind, "_statement") &&
		!n.Is("compound_statement", "case_statement", "default_statement", "named_label_statement", "declare_statement")
}

// InBlock reports whether a statement is one of a list, and not a body without braces.
func InBlock(statement *pattern.Node) bool {
	return statement.Parent.Is("program", "compound_statement", "colon_block", "case_statement", "default_statement")
}

// IsClosed reports whether a statement ends in itself, rather than at "?>", and
// is not the value of "<?=". Only then can code stand on both sides of it.
func IsClosed(statement *pattern.Node) bool {
	return !echoed(statement) && (strings.HasSuffix(statement.Text, ";") ||
		strings.HasSuffix(statement.Text, "}") && !statement.Is("expression_statement", "echo_statement", "return_statement"))
}

func echoed(statement *pattern.Node) bool {
	for n := statement; n.Parent != nil; n = n.Parent {
		if before := previous(n); before != nil {
			return strings.HasSuffix(before.Text, "<?=")
		}
	}
	return false
}

func previous(n *pattern.Node) *pattern.Node {
	siblings := n.Parent.Children
	i, _ := slices.BinarySearchFunc(siblings, n.Start, func(sibling *pattern.Node, start int) int { return sibling.Start - start })
	if i == 0 {
		return nil
	}
	return siblings[i-1]
}

// ahead puts a statement before another.
func ahead(statement *pattern.Node, code string) wrap {
	if InBlock(statement) {
		return wrap{start: statement.Start, end: statement.Start, before: code}
	}
	return wrap{statement.Start, statement.End, "{" + code, "}"}
}

const step = `\function_exists('Cupel\step') && \Cupel\step(%d);`

// steps counts each call, each turn of a loop and each goto. A step names the mark of its body, if any.
func steps(file *syntax.File, marks map[*pattern.Node]int, onlyMarks bool) []wrap {
	var wraps []wrap
	for n := range file.Root.All() {
		var body *pattern.Node
		switch {
		case n.Is(Functions...):
			if body = n.Child("body"); !body.Is("compound_statement") {
				continue
			}
		case n.Is(Loops...):
			if body = n.Child("body"); body == nil && !n.Is("for_statement") {
				body = n.Children[len(n.Children)-1]
			}
		case n.Is("goto_statement"):
			body = n
		}
		switch {
		case body == nil, onlyMarks && marks[body] == 0, !file.IsIntact(n):
		case body.Is("compound_statement", "colon_block"):
			wraps = append(wraps, wrap{start: body.Start + 1, end: body.Start + 1, before: fmt.Sprintf(step, marks[body])})
		case IsStatement(body) && IsClosed(body):
			wraps = append(wraps, ahead(body, fmt.Sprintf(step, 0)))
		}
	}
	return wraps
}
