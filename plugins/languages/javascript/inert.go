package javascript

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tools is the name by which woven code knows `inert` of helpers/difference.cjs.
const tools = "__i"

var (
	// These built-ins change nothing, and call nothing back. The helper checks that they are not replaced.
	pureFunction = regexp.MustCompile(`^(isNaN|isFinite|parseInt|parseFloat|Number|String|Boolean|(en|de)codeURIComponent|Array\.isArray|` +
		`Number\.(is|parse)\w+|Math\.(abs|ceil|floor|round|trunc|sign|min|max|pow|sqrt|log|log2|log10|exp))$`)
	pureMethods = strings.Fields(`at charAt charCodeAt codePointAt concat endsWith startsWith includes indexOf lastIndexOf slice substr substring
		toLowerCase toUpperCase trim trimStart trimEnd toFixed has get`)
	dottedPath = regexp.MustCompile(`^[A-Za-z_$][\w$]*(\??\.[A-Za-z_$][\w$]*)+$`)
)

// An inertForm is an expression rewritten so that it throws before it could have an effect.
type inertForm struct {
	text string
	// partial says that some evaluations are sure to throw, and never that all are.
	partial, never bool
}

var impure = inertForm{text: tools + ".stop()", partial: true, never: true}

// compose fills a format with parts that are all evaluated.
func compose(format string, parts ...inertForm) (whole inertForm) {
	var texts []any
	for _, part := range parts {
		texts, whole.partial, whole.never = append(texts, part.text), whole.partial || part.partial, whole.never || part.never
	}
	whole.text = fmt.Sprintf(format, texts...)
	return whole
}

// composeLazily is compose where only the first part is sure to be evaluated.
func composeLazily(format string, parts ...inertForm) inertForm {
	whole := compose(format, parts...)
	whole.never = parts[0].never
	return whole
}

func inert(n *node) inertForm {
	switch {
	case n.Is("number", "string", "true", "false", "null", "undefined", "this", "identifier") && !strings.Contains(n.Text, "\n"):
		return inertForm{text: n.Text}
	case n.Is("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression"):
		return inert(n.Named()[0])
	case n.Is("member_expression", "subscript_expression"):
		return inertProperty(n)
	case n.Is("call_expression"):
		return inertCall(n)
	case n.Is("ternary_expression"):
		return composeLazily("(%s?%s:%s)", inert(n.Child("condition")), inert(n.Child("consequence")), inert(n.Child("alternative")))
	case n.Is("unary_expression", "binary_expression"):
		return inertOperation(n)
	}
	return impure
}

func converted(n *node) inertForm {
	if isLiteral(n) {
		return inert(n)
	}
	return compose(tools+".value(%s)", inert(n))
}

func inertOperation(n *node) inertForm {
	operator, operand := n.Operator(), converted
	withNull := (operator == "==" || operator == "!=") && n.Child("right").Is("null", "undefined")
	if withNull || slices.Contains([]string{"===", "!==", "!", "typeof", "void"}, operator) {
		operand = inert
	}
	switch spelled := strings.ReplaceAll(operator, "%", "%%"); {
	case slices.Contains([]string{"in", "instanceof", "delete"}, operator):
		return impure
	case n.Is("unary_expression"):
		return compose("("+spelled+" %s)", operand(n.Child("argument")))
	case isShortCircuit(n):
		return composeLazily("(%s"+spelled+"%s)", inert(n.Child("left")), inert(n.Child("right")))
	default:
		return compose("(%s "+spelled+" %s)", operand(n.Child("left")), operand(n.Child("right")))
	}
}

// inertProperty takes `?.` for a dot, and so throws, but in a plain chain of names.
func inertProperty(n *node) inertForm {
	switch property := n.Child("property"); {
	case dottedPath.MatchString(n.Text) && !strings.HasPrefix(n.Text, "super.") && !strings.HasPrefix(n.Text, "import.") && !strings.HasPrefix(n.Text, "new."):
		// The chain is also kept as written, for a bundler that puts a constant in its place.
		names := strings.Split(strings.ReplaceAll(n.Text, "?", ""), ".")
		return inertForm{text: fmt.Sprintf(`(%s.path(%s,"%s"),%s)`, tools, names[0], strings.Join(names[1:], `","`), n.Text)}
	case n.Is("subscript_expression"):
		return compose(tools+".get(%s,%s)", inert(n.Child("object")), inert(n.Child("index")))
	case property.Is("property_identifier") && !strings.Contains(property.Text, `\`):
		return compose(tools+".get(%s,%s)", inert(n.Child("object")), quoted(property))
	}
	return impure
}

func quoted(name *node) inertForm { return inertForm{text: strconv.Quote(name.Text)} }

func inertCall(n *node) inertForm {
	callee, arguments := n.Child("function"), n.Child("arguments")
	name := callee
	if callee.Is("member_expression") {
		name = callee.Child("property")
	}
	var tool string
	var parts []inertForm
	switch {
	case !arguments.Is("arguments"):
		return impure
	case pureFunction.MatchString(callee.Text):
		tool, parts = "call", []inertForm{inert(callee), quoted(name)}
	case name != callee && slices.Contains(pureMethods, name.Text):
		tool, parts = "method", []inertForm{inert(callee.Child("object")), quoted(name)}
	default:
		return impure
	}
	for _, argument := range arguments.Named() {
		parts = append(parts, inert(argument))
	}
	return compose(tools+"."+tool+"(%s"+strings.Repeat(",%s", len(parts)-1)+")", parts...)
}
