package javascript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

func newParsers(d *pattern.Dialect) func(file string) *syntax.Parser {
	binds := func(n *node) syntax.Binding {
		switch binding := syntax.BindingOf(d, n); {
		case len(n.Children) < 2 || n.Is("new_expression", "spread_element"):
			return syntax.Binding{}
		case n.Is("call_expression", "member_expression", "subscript_expression", "non_null_expression", "instantiation_expression"):
			return syntax.Binding{Left: syntax.Tightest}
		case n.Is("assignment_expression", "augmented_assignment_expression") && binding.Left != 0:
			return syntax.Binding{Left: 2 * len(d.Levels), Right: binding.Right}
		case n.Is("as_expression", "satisfies_expression"):
			return syntax.Binding{Left: binding.Left}
		case n.Is("arrow_function"):
			return syntax.Binding{Right: binding.Right}
		// The last branch is as wide as the value of an assignment.
		case n.Is("ternary_expression") && binding.Right != 0:
			return syntax.Binding{Left: binding.Left, Right: binding.Right - 2}
		default:
			return binding
		}
	}
	untyped := slices.Concat(standIns, []syntax.StandIn{comparisons})
	return func(file string) *syntax.Parser {
		parser := &syntax.Parser{Language: nodejs.Grammar(file), StandIns: standIns, Binds: binds, Mend: mendAssertion, Misread: isMisreadType}
		if !strings.Contains(path.Ext(file), "ts") && !nodejs.IsComponent(file) {
			parser.StandIns, parser.Misread = untyped, isMisread
		}
		return parser
	}
}

var standIns = []syntax.StandIn{
	// A bare & in JSX. A bar is as good an operator, so the wrong ones do no harm while they are tried.
	{Find: syntax.Matches(`(&)`), With: "|", Fits: func(n *node) bool {
		return n.Is("jsx_text") || n.Parent.Is("string") && n.Parent.Parent.Is("jsx_attribute")
	}},
	// `using a = b` is taken for an assignment, and is rejected in a loop.
	{
		Misread: true, With: "const", Fits: syntax.Within("lexical_declaration", "for_in_statement"),
		Find: syntax.Matches(`\b((?:await[ \t]+)?using)[ \t]+[\pL_$][\pL\pN_$]*(?:\s*[=:]|\s+of\b)`),
	},
	{Misread: true, Find: tagTypeArguments, Fits: func(n *node) bool { return n.Child("arguments").Is("template_string") }},
	// An import as a type, in `import('a').B[]` and `f<typeof import('a')>()`.
	{Find: syntax.Matches(`\b(import\s*\(\s*['"][^'"\n]*['"]\s*(?:,\s*\{[^()]*\}\s*)?\))`), With: "_", Fill: '_', Fits: isInType},
	// A generic call signature that only a line break parts from the member before it.
	{Find: syntax.Matches(`[\w>\])}]\r?\n[ \t]*([ \t])<[\pL_$]`), With: ";", Fits: syntax.Within("interface_body", "object_type")},
	// The variance of a type parameter.
	{Find: syntax.Matches(`[<,]\s*(in\s+out|in|out)\s+[\pL_$]`), Fits: syntax.Within("type_parameters")},
	{Find: syntax.Matches(`\bexport\s+(type)\s*\*`), Fits: syntax.Within("export_statement")},
	{Find: syntax.Matches(`\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)`), Fits: syntax.Within("import_statement")},
	// Attributes after an export.
	{Find: syntax.Matches(`\bexport\b[^;'"]*\bfrom\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^{}]*\};?)`), With: ";", Fits: syntax.Within("export_statement")},
	{Find: syntax.Matches(`\babstract\s+(override)\s`), Fits: syntax.Within("public_field_definition", "abstract_method_signature")},
	// A word that is a keyword only in some places, as a name.
	{Find: syntax.Matches(`\b(using|abstract|accessor|interface|type)(?:\s*[.:?,;})]|\[)`), With: "_", Fill: '_'},
	// An escape that only a tag may be given, as in String.raw`C:\users`.
	{Find: syntax.Matches(`(\\[xu])`), With: "__", Fits: syntax.Within("template_string")},
	// The grammar ends a statement at a line break after `export`, the name of a namespace, or `let`.
	{Misread: true, Find: syntax.Matches(`(?m)^[ \t]*(?:export|(?:export )?(?:declare )?(?:namespace|module) [\w$.]+)[ \t]*(\r?\n)`), Fits: syntax.Within("export_statement", "internal_module", "module")},
	{Misread: true, With: "var", Fits: syntax.Within("variable_declaration"), Find: syntax.Nodes(func(n *node) bool {
		return n.Is("identifier") && n.Text == "let" && n.Parent.Is("expression_statement")
	})},
	{Misread: true, Find: gapsAfterNew, Fill: ' ', Fits: func(n *node) bool { return n.Is("new_expression") }},
	// The grammar may end the type of `a as B.C.D` before its last name.
	{Misread: true, With: "_", Fits: syntax.Within("nested_type_identifier"), Find: syntax.Nodes(func(n *node) bool {
		return n.Is(".") && n.Parent.Is("member_expression") && n.Parent.Children[0].Is("as_expression", "satisfies_expression")
	})},
	{Misread: true, Find: syntax.Nodes(endsBareNew), Fits: func(n *node) bool { return n.Is(constructorParts...) }},
	{Find: syntax.Matches(`\b(?:static|override|abstract)\s+(accessor)\s+[\pL_$#['"]`), With: "readonly", Fits: syntax.Within("public_field_definition")},
}

// isNewAsName picks a `new` at a line's end, which the grammar takes for a name that ends the statement.
func isNewAsName(n *node) bool {
	return n.Is("identifier") && n.Text == "new" &&
		!n.Parent.Is("import_specifier", "export_specifier", "namespace_export") && !strings.HasPrefix(n.Parent.Kind, "jsx_")
}

var gap = regexp.MustCompile(`^(?s:\s|/\*.*?\*/|//[^\r\n]*)*`)

// gapsAfterNew finds the space and the comments that follow such a `new`.
func gapsAfterNew(file *syntax.File) (ranges [][2]int) {
	for _, word := range syntax.Nodes(isNewAsName)(file) {
		if length := len(gap.FindString(file.Root.Text[word[1]:])); length > 0 {
			ranges = append(ranges, [2]int{word[1], word[1] + length})
		}
	}
	return ranges
}

var constructorParts = []string{"member_expression", "subscript_expression", "new_expression"}

// endsBareNew picks the ! of `new a!.B()`, at which the grammar ends the new.
func endsBareNew(n *node) bool {
	if !n.Is("!") || !n.Parent.Is("non_null_expression") {
		return false
	}
	operand := n.Parent.Children[0]
	for !operand.Is("new_expression") && len(operand.Children) > 0 {
		operand = operand.Children[len(operand.Children)-1]
	}
	return isBareNew(operand)
}

func isBareNew(n *node) bool { return n.Is("new_expression") && n.Child("arguments") == nil }

// mendAssertion makes an assertion of a ! that was hidden from the grammar.
func mendAssertion(n *node) {
	i := slices.IndexFunc(n.Children, func(child *node) bool { return child.Is("!") })
	if i < 1 || !n.Is(constructorParts...) {
		return
	}
	operand, mark := n.Children[i-1], n.Children[i]
	assertion := &node{Kind: "non_null_expression", Field: operand.Field, Start: operand.Start, End: mark.End, Text: n.Slice(operand.Start, mark.End), Parent: n}
	operand.Field = ""
	assertion.Add(operand)
	assertion.Add(mark)
	n.Children = slices.Replace(n.Children, i-1, i+1, assertion)
	mendAssertion(n)
}

// isMisread knows the wrong trees that no stand-in mends. None is a tree that the language can have.
func isMisread(n *node) bool {
	switch n.Kind {
	case "identifier":
		return isNewAsName(n) || n.Parent.Is("expression_statement") && slices.Contains([]string{"export", "import", "const", "var", "class", "function", "else"}, n.Text)
	case "assignment_expression":
		return n.Children[0].Is("using")
	case "binary_expression":
		return n.Children[0].Is("arrow_function")
	case "call_expression", "member_expression", "subscript_expression", "non_null_expression":
		operand := n.Children[0]
		return operand.Is("arrow_function", "as_expression", "satisfies_expression", "update_expression") || isBareNew(operand)
	case "new_expression":
		// The first arguments belong to the new, as in `new new a(b)(c)`.
		made := n.Child("constructor")
		return made.Is("call_expression") && made.Child("arguments").Is("arguments")
	case "arrow_function":
		body := n.Child("body")
		return body != nil && !body.Is("statement_block") && strings.HasPrefix(body.Text, "{")
	case "await_expression":
		// Outside an async function it is a name.
		function := n.Inside(functions...)
		return function != nil && !slices.ContainsFunc(function.Children, func(child *node) bool { return child.Is("async") }) &&
			strings.ContainsAny(n.Text[len("await"):min(len(n.Text), len("await")+1)], "([")
	case "export_statement":
		// After `export default` a function or a class is a declaration, which nothing continues.
		first := n.Child("value")
		for first != nil && len(first.Children) > 0 && isExpression(first.Children[0]) {
			first = first.Children[0]
		}
		return first != n.Child("value") && first.Is("function_expression", "generator_function", "class")
	}
	return false
}

// isMisreadType adds `f<T>` at a line's end, which is joined with the next line as comparisons.
func isMisreadType(n *node) bool {
	left := n.Child("left")
	return isMisread(n) || n.Is("binary_expression") && n.Operator() == ">" && left.Is("binary_expression") && left.Operator() == "<"
}

func isInType(n *node) bool {
	return n.Inside("type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "interface_declaration", "type_query", "nested_type_identifier") != nil
}

var beforeTemplate = regexp.MustCompile(">\\s*`")

// tagTypeArguments finds those between a tag and its template, which the grammar takes for comparisons.
func tagTypeArguments(file *syntax.File) (ranges [][2]int) {
	const longest = 4000
	source := file.Root.Text
	for _, match := range beforeTemplate.FindAllStringIndex(source, -1) {
		end := match[0] + 1
		if n := file.At(match[0]); source[max(0, end-2)] == '=' || len(file.Errors) == 0 && !n.Parent.Is("binary_expression", "type_arguments") {
			continue
		}
		for start, depth := end-1, 0; start > max(0, end-longest); start-- {
			switch {
			case source[start] == '>' && source[start-1] != '=':
				depth++
			case source[start] == '<':
				depth--
			}
			if depth == 0 {
				if areTypeArguments(source[start:end]) && !file.At(start).Parent.Is("jsx_opening_element") {
					ranges = append(ranges, [2]int{start, end})
				}
				break
			}
		}
	}
	return ranges
}

func areTypeArguments(text string) bool {
	if strings.Contains(text, "&&") || strings.Contains(text, "||") {
		return false
	}
	parsed, err := syntax.Parse(nodejs.Grammar("types.ts"), "", []byte("let a: A"+text))
	return err == nil && len(parsed.Errors) == 0 && parsed.At(parsed.Root.End-1).Parent.Is("type_arguments")
}

// comparisons has `f(a < b, c > (d))` read as JavaScript reads it. Flow has type arguments too.
var comparisons = syntax.StandIn{
	Misread: true, With: "%", Fits: syntax.Within("binary_expression"),
	Find: func(file *syntax.File) [][2]int {
		if strings.Contains(file.Root.Text, "@flow") {
			return nil
		}
		return syntax.Nodes(func(n *node) bool {
			return n.Is("<") && n.Parent.Is("type_arguments") && n.Parent.Parent.Is("call_expression", "new_expression", "instantiation_expression")
		})(file)
	},
}
