package javascript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// maxWatched bounds the text that a watch repeats.
const maxWatched = 200

// watched are the mutators that often leave a value as it was, and that read no
// operand which the original does not have.
var watched = []pattern.Name{
	pattern.Arithmetic, pattern.Bitwise, pattern.Boundary, pattern.Logical, pattern.Condition, pattern.ReturnValue, pattern.Fallback,
}

// canWatch reports whether a traced run can evaluate a site again, with and without its change.
func canWatch(c change, site *node) bool {
	if c.Mutator.Custom() || !slices.Contains(watched, pattern.Name(c.Mutator.Name)) || len(site.Text) > maxWatched || isLiteral(site) {
		return false
	}
	_, pure := operands(site, false)
	return pure
}

// operands lists what an expression reads, as helpers/difference.cjs takes it. It
// fails for anything but literals, variables, their properties and operators.
func operands(n *node, converted bool) (list []string, pure bool) {
	switch operator := n.Operator(); {
	case n.Is("number", "string", "true", "false", "null", "undefined"):
		return nil, true
	case n.Is("identifier", "this", "member_expression"):
		path := ""
		for ; n.Is("member_expression") && n.Child("property").Is("property_identifier"); n = n.Child("object") {
			path = "," + strconv.Quote(n.Child("property").Text) + path
		}
		return []string{fmt.Sprintf("[%t,%s%s]", converted, n.Text, path)}, n.Is("identifier", "this") && !strings.Contains(path, `\`)
	case n.Is("parenthesized_expression"), isShortCircuit(n):
	case !n.Is("binary_expression", "unary_expression") || slices.Contains([]string{"in", "instanceof", "delete"}, operator):
		return nil, false
	default:
		withNull := (operator == "==" || operator == "!=") && n.Child("right").Is("null", "undefined")
		converted = !withNull && !slices.Contains([]string{"===", "!==", "!", "typeof", "void"}, operator)
	}
	for _, child := range n.Named() {
		more, pure := operands(child, converted)
		if !pure {
			return nil, false
		}
		list = append(list, more...)
	}
	return list, true
}

// watchCall returns the call that compares a site's watched mutants, and a comma.
func watchCall(site *node, branches []branch) string {
	mutants := ""
	for _, b := range branches {
		if b.mark != 0 {
			mutants += fmt.Sprintf(",[%d,()=>(%s)]", b.mark, b.text)
		}
	}
	if mutants == "" {
		return ""
	}
	list, _ := operands(site, false)
	slices.Sort(list)
	return fmt.Sprintf("%s.watch?.(%t,()=>[%s],()=>(%s)%s),",
		nodejs.Runtime, isCondition(site), strings.Join(slices.Compact(list), ","), oneLine(site), mutants)
}

// isCondition reports whether only the truth of an expression counts.
func isCondition(n *node) bool {
	switch parent := n.Parent; {
	case n.Field == "condition":
		return true
	case parent.Is("parenthesized_expression"), isShortCircuit(parent) && parent.Operator() != "??":
		return isCondition(parent)
	default:
		return parent.Is("unary_expression") && parent.Operator() == "!"
	}
}

// differsWhen says what must hold for a change to matter, where that is short.
func differsWhen(c change) string {
	n := c.Node
	switch {
	case pattern.Name(c.Mutator.Name) == pattern.Boundary:
		return oneLine(n.Child("left")) + " === " + oneLine(n.Child("right"))
	case c.Text == "false":
		return oneLine(n)
	case c.Text == "true":
		return "!(" + oneLine(n) + ")"
	}
	return ""
}
