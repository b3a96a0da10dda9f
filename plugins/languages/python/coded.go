package python

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// coded has the changes that no pattern can say.
var coded = map[pattern.Name]func(*pattern.Node) []pattern.Change{
	pattern.Assignment:      annotatedAssignment,
	pattern.Comparison:      chainedComparison(opposites),
	pattern.Boundary:        chainedComparison(boundaries),
	pattern.Condition:       condition,
	pattern.Number:          number,
	pattern.ReturnValue:     lambdaResult,
	pattern.RemoveStatement: removeStatement,
	pattern.Collection:      emptyDictionary,
	pattern.String:          text,
}

func annotatedAssignment(n *pattern.Node) []pattern.Change {
	if value := n.Child("right"); n.Is("assignment") && n.Child("type") != nil && value != nil && worthErasing(n.Child("left"), value) {
		return dialect.Replace(value, "None")
	}
	return nil
}

// chainedComparison changes each operator of "a < b < c".
func chainedComparison(pairs []string) func(*pattern.Node) []pattern.Change {
	return func(n *pattern.Node) []pattern.Change {
		if !n.Is("comparison_operator") || len(n.Named()) < 3 {
			return nil
		}
		var changes []pattern.Change
		for _, operator := range n.Children {
			for pair := range slices.Chunk(pairs, 2) {
				if operator.Token && operator.Kind == pair[0] {
					changes = append(changes, pattern.Splice(n, operator.Start, operator.End, pair[1]))
				}
			}
		}
		return changes
	}
}

func condition(n *pattern.Node) []pattern.Change {
	var test *pattern.Node
	switch n.Kind {
	case "if_statement", "elif_clause", "while_statement":
		test = n.Child("condition")
	case "conditional_expression":
		test = n.Named()[1]
	case "if_clause":
		test = n.Named()[0]
	case "case_clause":
		return neverMatch(n)
	}
	// Without its ":=" a name would be unbound, which any test notices.
	if test == nil || test.Is("true", "false") || strings.Contains(test.Text, ":=") {
		return nil
	}
	if n.Is("while_statement") {
		return dialect.Replace(test, "False")
	}
	return slices.Concat(dialect.Replace(test, "True"), dialect.Replace(test, "False"))
}

func neverMatch(clause *pattern.Node) []pattern.Change {
	colon := slices.IndexFunc(clause.Children, func(child *pattern.Node) bool { return child.Is(":") })
	if clause.Child("guard") != nil || colon < 0 {
		return nil
	}
	at := clause.Children[colon].Start
	return []pattern.Change{pattern.Splice(clause, at, at, " if False")}
}

func number(n *pattern.Node) []pattern.Change {
	if !n.Is("integer", "float") {
		return nil
	}
	digits := strings.TrimRight(n.Text, "jJ")
	imaginary := n.Text[len(digits):]
	if whole, ok := new(big.Int).SetString(digits, 0); ok && n.Is("integer") {
		whole.Add(whole, big.NewInt(1))
		prefix := strings.ToLower(digits[:min(2, len(digits))])
		if base := map[string]int{"0x": 16, "0o": 8, "0b": 2}[prefix]; base != 0 {
			return []pattern.Change{{Node: n, Text: prefix + whole.Text(base)}}
		}
		return []pattern.Change{{Node: n, Text: whole.String() + imaginary}}
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
	if next, ok := pattern.WriteFloat(value + 1); ok && err == nil {
		return []pattern.Change{{Node: n, Text: next + imaginary}}
	}
	return nil
}

func lambdaResult(n *pattern.Node) []pattern.Change {
	if body := n.Child("body"); n.Is("lambda") && !body.Is("true", "false") {
		return dialect.Replace(body, "None")
	}
	return nil
}

// removeStatement leaves the binding of a plain name, as other code needs it to compile.
func removeStatement(n *pattern.Node) []pattern.Change {
	if !isStatement(n) {
		return nil
	}
	parts := n.Named()
	switch {
	case n.Is("delete_statement"):
	case n.Is("return_statement") && (len(parts) == 0 || parts[0].Is("none")) && !endsFunction(n):
	case !n.Is("expression_statement") || len(parts) != 1:
		return nil
	case parts[0].Is("call", "await"):
	case parts[0].Is("assignment") && parts[0].Child("left").Is("attribute", "subscript") && parts[0].Child("right") != nil &&
		!parts[0].Child("right").Is("assignment") && n.Inside("function_definition").Child("name") != nil &&
		n.Inside("function_definition").Child("name").Text != "__init__":
	default:
		return nil
	}
	return dialect.Replace(n, "")
}

// endsFunction reports whether nothing would run after a statement anyway.
func endsFunction(n *pattern.Node) bool {
	for ; n != nil && !n.Is("function_definition"); n = n.Parent {
		if n.Is("for_statement", "while_statement", "try_statement") ||
			n.Parent.Is("block") && !n.Is("case_clause") && n != n.Parent.Children[len(n.Parent.Children)-1] {
			return false
		}
	}
	return true
}

func emptyDictionary(n *pattern.Node) []pattern.Change {
	if n.Is("dictionary") && len(n.Named()) > 0 {
		return []pattern.Change{{Node: n, Text: "{}"}}
	}
	return nil
}

// text empties a string, or fills an empty one. It keeps the kind of quote,
// which matters inside an f-string.
func text(n *pattern.Node) []pattern.Change {
	if !n.Is("string", "concatenated_string") || n.Parent.Is("concatenated_string") {
		return nil
	}
	opening := strings.IndexAny(n.Text, `'"`)
	prefix, quote, content := "", n.Text[opening:opening+1], ""
	if strings.ContainsAny(n.Text[:opening], "bB") {
		prefix = "b"
	}
	if n.Is("string") && len(n.Children) == 2 {
		content = "XX"
	}
	return []pattern.Change{pattern.Splice(n, n.Start, n.End, prefix+quote+content+quote)}
}
