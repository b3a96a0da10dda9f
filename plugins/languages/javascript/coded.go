package javascript

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

type change = pattern.Change

// coded has the mutators, or the parts of them, that no pattern can say.
var coded = map[pattern.Name]func(*node) []change{
	pattern.Condition:       forceCondition,
	pattern.Number:          nextNumber,
	pattern.ReturnValue:     emptyResult,
	pattern.RemoveStatement: removeStatement,
	pattern.LoopControl:     skipLoop,
	pattern.Fallback:        dropDefault,
	pattern.Regex:           changeRegex,
	pattern.NullArgument:    nullArgument,
	pattern.String:          changeString,
}

func replaced(n *node, texts ...string) []change {
	var changes []change
	for _, text := range texts {
		changes = append(changes, dialect.Replace(n, text)...)
	}
	return changes
}

func forceCondition(n *node) []change {
	condition := n.Child("condition")
	if condition.Is("expression_statement") {
		condition = condition.Children[0]
	}
	if condition = bare(condition); condition == nil || !isExpression(condition) || condition.Is("true", "false") {
		return nil
	}
	switch {
	case n.Is("if_statement", "ternary_expression"):
		return replaced(condition, "true", "false")
	case isLoop(n):
		return replaced(condition, "false")
	}
	return nil
}

func nextNumber(n *node) []change {
	if !n.Is("number") {
		return nil
	}
	digits, isBig := strings.CutSuffix(n.Text, "n")
	if whole, ok := new(big.Int).SetString(digits, 0); ok && (isBig || whole.BitLen() <= 53) {
		whole.Add(whole, big.NewInt(1))
		text := whole.String()
		if base := map[string]int{"0x": 16, "0o": 8, "0b": 2}[strings.ToLower(digits[:min(2, len(digits))])]; base != 0 {
			text = digits[:2] + whole.Text(base)
		}
		return []change{{Node: n, Text: text + n.Text[len(digits):]}}
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
	if err != nil || value+1 == value {
		return nil
	}
	return []change{{Node: n, Text: strconv.FormatFloat(value+1, 'f', -1, 64)}}
}

func emptyResult(n *node) []change {
	var result *node
	switch {
	case n.Is("return_statement") && len(n.Named()) == 1:
		result = bare(n.Named()[0])
	case n.Is("arrow_function") && !n.Child("body").Is("statement_block"):
		result = bare(n.Child("body"))
	}
	switch {
	// A literal has a mutator of its own.
	case result == nil || isLiteral(result) || result.Is("array", "object") || result.Operator() == "void":
		return nil
	case isBoolean(result):
		return replaced(result, "true", "false")
	}
	return replaced(result, "undefined")
}

func isBoolean(n *node) bool {
	switch n = bare(n); {
	case n.Is("unary_expression"):
		return n.Operator() == "!"
	case isShortCircuit(n):
		return isBoolean(n.Child("left")) && isBoolean(n.Child("right"))
	}
	return n.Is("binary_expression") && slices.Contains([]string{"===", "!==", "==", "!=", "<", "<=", ">", ">=", "in", "instanceof"}, n.Operator())
}

func removeStatement(n *node) []change {
	switch {
	case n.Is("expression_statement") && n.Field != "condition" && n.Field != "initializer":
		effect := bare(n.Children[0])
		// Removing a function that is defined or called on the spot removes too much to tell anything.
		if effect.Is("assignment_expression") && isFunction(bare(effect.Child("right"))) || isFunction(bare(effect.Child("function"))) {
			return nil
		}
		if effect.Is("call_expression", "assignment_expression", "augmented_assignment_expression", "update_expression", "await_expression", "yield_expression") ||
			effect.Is("unary_expression") && effect.Operator() == "delete" {
			return replaced(n, "")
		}
	case n.Is("return_statement") && (len(n.Named()) == 0 || isLiteral(n.Named()[0])) && !isTail(n),
		n.Is("break_statement") && !isTail(n):
		return replaced(n, "")
	}
	return nil
}

// isTail reports whether a jump leads where control would go anyway.
func isTail(jump *node) bool {
	for n := jump; ; n = n.Parent {
		switch parent := n.Parent; {
		case parent == nil || isFunction(parent):
			return true
		case parent.Is("switch_statement") && jump.Is("break_statement"):
			return len(jump.Named()) == 0
		case parent.Is("if_statement", "else_clause", "switch_statement"):
		case !parent.Is("statement_block", "switch_body", "switch_case", "switch_default"):
			return false
		case parent.Named()[len(parent.Named())-1] != n:
			return false
		}
	}
}

func skipLoop(n *node) []change {
	if !n.Is("for_in_statement") {
		return nil
	}
	return replaced(n.Child("right"), "[]")
}

func dropDefault(n *node) []change {
	var value *node
	switch {
	case n.Is("required_parameter", "optional_parameter"):
		value = n.Child("value")
	case n.Is("assignment_pattern", "object_assignment_pattern"):
		value = n.Child("right")
	}
	if value == nil {
		return nil
	}
	return replaced(value, "undefined")
}

func nullArgument(n *node) []change {
	if !n.Parent.Is("arguments") || !isExpression(n) || n.Is("null", "undefined", "false") {
		return nil
	}
	return replaced(n, "null")
}

func changeString(n *node) []change {
	if !n.Is("string", "template_string") || n.Field == "arguments" {
		return nil
	}
	// To change the name of a type is to force the comparison, which has a mutator.
	if n.Parent.Is("binary_expression") && strings.HasPrefix(n.Parent.Text, "typeof ") && isBoolean(n.Parent) {
		return nil
	}
	quote := n.Text[:1]
	if len(n.Text) == 2 {
		return []change{{Node: n, Text: quote + "XX" + quote}}
	}
	return []change{{Node: n, Text: quote + quote}}
}
