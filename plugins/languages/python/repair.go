package python

import (
	"regexp"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	binding "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

func newParser(d *pattern.Dialect) *syntax.Parser {
	return &syntax.Parser{
		Language: sitter.NewLanguage(binding.Language()),
		StandIns: standIns,
		Binds: func(n *pattern.Node) syntax.Binding {
			switch {
			case n.Is("named_expression", "list_splat", "dictionary_splat") && len(n.Children) > 1:
				return syntax.Binding{Right: 1}
			case n.Is("attribute", "call", "subscript") && len(n.Children) > 1:
				return syntax.Binding{Left: syntax.Tightest}
			}
			return syntax.BindingOf(d, n, "list_splat", "dictionary_splat")
		},
	}
}

var standIns = []syntax.StandIn{
	// The grammar takes `type(a).b = c` for an alias, and `print >> a` and `print - a` for Python 2.
	{Misread: true, With: "_", Fill: '_', Find: syntax.Nodes(func(n *pattern.Node) bool {
		if n.Token && n.Parent.Is("type_alias_statement") && n.Is("type") {
			return strings.ContainsAny(n.Parent.Children[1].Text[:1], "([")
		}
		return n.Token && n.Is("print", "exec")
	})},
	// In f"{a:=5}" the colon starts a format.
	{Misread: true, With: ":_", Find: syntax.Nodes(func(n *pattern.Node) bool { return n.Is(":=") && n.Parent.Parent.Is("interpolation") })},
	// Inside brackets, a line after an operator may be indented less than its block.
	{
		Find: syntax.Matches(`(?m)^[^#\n]*(?:[-+*/%&|^=<>]|[\pL_)\]]\.|\b(?:and|or|not|in|is|if|else))[ \t]*(\r?\n)`),
		Fits: func(n *pattern.Node) bool { return isExpression(n) || n.Is("keyword_argument", "default_parameter") },
	},
	// Unpacking in a comprehension.
	{Find: syntax.Matches(`[\[{(]\s*(\*\*?)[\w(\[]`), Fits: func(n *pattern.Node) bool {
		return n.Is("list_comprehension", "set_comprehension", "generator_expression")
	}},
	// The default of a type parameter.
	{Find: typeDefaults, With: "|"},
	{Find: syntax.Matches(`(?m)(?:^|[;:])[ \t]*(lazy[ \t]+import)\b`), With: "import", Fits: syntax.Within("import_statement")},
	{Find: syntax.Matches(`(?m)(?:^|[;:])[ \t]*(lazy[ \t]+from)\b`), With: "from", Fits: syntax.Within("import_from_statement")},
}

var typeParameters = regexp.MustCompile(`\b(?:class|def|type)\s+\w+\s*\[`)

// typeDefaults finds each = in a list of type parameters, with the star that may follow it.
func typeDefaults(file *syntax.File) (ranges [][2]int) {
	source := file.Root.Text
	for _, match := range typeParameters.FindAllStringIndex(source, -1) {
		for i, depth := match[1], 1; i < len(source) && depth > 0; i++ {
			switch source[i] {
			case '[', '(':
				depth++
			case ']', ')':
				depth--
			case '=':
				if depth == 1 {
					ranges = append(ranges, [2]int{i, len(source) - len(strings.TrimLeft(source[i+1:], " *"))})
				}
			}
		}
	}
	return ranges
}
