package java

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

func boolean(n *node) []pattern.Change {
	// Without "while (true)" the code after the loop would be wrong, or the loop unreachable.
	if !n.Is("true", "false") || n.Parent.Is("for_statement") || n.Parent.Is("parenthesized_expression") && n.Parent.Parent.Is("while_statement") {
		return nil
	}
	return dialect.Replace(n, strconv.FormatBool(n.Is("false")))
}

var (
	integer = regexp.MustCompile(`^(0[xX]|0[bB]|0\B|)([[:xdigit:]_]+)([lL]?)$`)
	bases   = map[string]int{"": 10, "0x": 16, "0": 8, "0b": 2}
)

// number keeps the base and the type.
func number(n *node) []pattern.Change {
	if n.Is("decimal_floating_point_literal") {
		digits := strings.TrimRight(n.Text, "fFdD")
		value, err := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
		if next, ok := pattern.WriteFloat(value + 1); ok && err == nil {
			return []pattern.Change{{Node: n, Text: next + n.Text[len(digits):]}}
		}
	}
	parts := integer.FindStringSubmatch(n.Text)
	if !n.Is(javasyntax.Integers...) || parts == nil {
		return nil
	}
	base := bases[strings.ToLower(parts[1])]
	value, ok := new(big.Int).SetString(strings.ReplaceAll(parts[2], "_", ""), base)
	if !ok {
		return nil
	}
	bits := lo.Ternary(parts[3] == "", 32, 64) - lo.Ternary(base == 10, 1, 0)
	return lo.FilterMap([]int64{1, -1}, func(by int64, _ int) (pattern.Change, bool) {
		next := new(big.Int).Add(value, big.NewInt(by))
		return pattern.Change{Node: n, Text: parts[1] + next.Text(base) + parts[3]}, next.Sign() >= 0 && next.BitLen() <= bits
	})
}

func text(n *node) []pattern.Change {
	if !n.Is("string_literal") {
		return nil
	}
	return []pattern.Change{{Node: n, Text: lo.Ternary(n.Text == `""`, `"XX"`, `""`)}}
}

// emptyValues has, by the simple name of a type, what PIT returns for it. Any other type gets null.
var emptyValues = map[string][]string{
	"boolean": {"true", "false"}, "Boolean": {"true", "false"}, "String": {`""`},
	"int": {"0"}, "long": {"0"}, "short": {"0"}, "byte": {"0"}, "char": {"0"}, "float": {"0"}, "double": {"0"},
	"Integer": {"0"}, "Short": {"0"}, "Byte": {"0"}, "Character": {"0"}, "Long": {"0L"}, "Float": {"0f"}, "Double": {"0d"},
	"Optional": {"java.util.Optional.empty()"}, "Stream": {"java.util.stream.Stream.empty()"},
	"List": {"java.util.Collections.emptyList()"}, "Collection": {"java.util.Collections.emptyList()"}, "Iterable": {"java.util.Collections.emptyList()"},
	"Set": {"java.util.Collections.emptySet()"}, "Map": {"java.util.Collections.emptyMap()"},
}

// alreadyEmpty matches a result that its mutant would only spell in another way.
var alreadyEmpty = regexp.MustCompile(`^(null|0[.0]*[LlfFdD]?|([\w.]+\.)?(<.*>)?(empty\w*|of)\(\))$`)

func emptyResult(n *node) (changes []pattern.Change) {
	result, values := lo.FirstOrEmpty(n.Named()), []string{"null"}
	switch function := n.Inside(javasyntax.Functions...); {
	case n.Is("lambda_expression") && !n.Child("body").Is("block"):
		result = n.Child("body")
		fallthrough
	case n.Is("return_statement") && result != nil && function.Is("lambda_expression"):
		// Only the compiler knows a lambda's type, and it rejects the values that don't fit.
		if values = []string{"null", "true", "false", "0"}; isCondition(result) {
			values = values[1:3]
		} else if isConsumer(lo.Ternary(n.Is("lambda_expression"), n, function)) {
			return nil
		}
	case n.Is("return_statement") && result != nil && function.Is("method_declaration"):
		if known := emptyValues[simpleName(function.Child("type"))]; known != nil && function.Child("dimensions") == nil {
			values = known
		}
	default:
		return nil
	}
	// A boolean or a string has a mutator of its own.
	if alreadyEmpty.MatchString(result.Text) || result.Is("true", "false", "string_literal") {
		return nil
	}
	return lo.FlatMap(values, func(value string, _ int) []pattern.Change { return dialect.Replace(result, value) })
}

func isCondition(n *node) bool {
	return n.Is("instanceof_expression") || n.Is("binary_expression", "unary_expression") && slices.Contains(strings.Fields("== != < <= > >= && || !"), n.Operator())
}

// isConsumer reports whether a lambda is given to one of the usual methods that want no result.
func isConsumer(lambda *node) bool {
	callee := lambda.Parent.Parent.Child("name")
	return lambda.Parent.Is("argument_list") && callee != nil && slices.Contains([]string{"forEach", "ifPresent", "peek"}, callee.Text)
}

func simpleName(of *node) string {
	name, _, _ := strings.Cut(of.Text, "<")
	if of.Is("array_type") {
		return ""
	}
	return strings.TrimSpace(name[strings.LastIndexAny(name, ". ")+1:])
}

// nullArgument passes over what is plainly no reference, and what would only throw later than it does.
func nullArgument(n *node) []pattern.Change {
	if !n.Parent.Is("argument_list") || n.Is(javasyntax.Literals...) || n.Is("lambda_expression", "method_reference", "class_literal", "update_expression", "unary_expression") ||
		isCondition(n) || n.Is("binary_expression") && !isText(n) || isPrimitive(n) {
		return nil
	}
	return dialect.Replace(n, "null")
}

// isText reports whether an expression is plainly a String.
func isText(n *node) bool {
	return n.Is("string_literal") || n.Is("binary_expression") && n.Operator() == "+" && (isText(n.Child("left")) || isText(n.Child("right")))
}

// isPrimitive reports whether a node names a variable that the code around it declares as one.
func isPrimitive(n *node) bool {
	if !n.Is("identifier") {
		return false
	}
	for scope := n.Parent; scope != nil; scope = scope.Parent {
		for _, declaration := range append(scope.Named(), scope.Child("parameters").Named()...) {
			for _, declared := range append(declaration.Named(), declaration) {
				if name := declared.Child("name"); name != nil && name.Text == n.Text && declared.Is("variable_declarator", "formal_parameter") {
					return cmp.Or(declared.Child("type"), declaration.Child("type")).Is("integral_type", "floating_point_type", "boolean_type") && declared.Child("dimensions") == nil
				}
			}
		}
	}
	return false
}
