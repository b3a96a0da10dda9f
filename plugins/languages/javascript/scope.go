package javascript

import (
	"regexp"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

var generated = regexp.MustCompile(`(?m)^//# sourceMappingURL=|\A(?:.*\n){0,5}.*(?://|/?\*).*(@generated|Code generated .* DO NOT EDIT)`)

// isNotCode picks what holds no mutants: types, imports, directives, and what
// compilers must be able to read without running it.
func isNotCode(n *node) bool {
	switch n.Kind {
	case "program":
		return generated.MatchString(n.Text)
	case "type_alias_declaration", "interface_declaration", "ambient_declaration", "enum_declaration", "type_arguments", "type_parameters",
		"function_signature", "method_signature", "abstract_method_signature", "index_signature", "implements_clause",
		"import_statement", "import_alias", "import_attribute", "export_clause", "namespace_export", "nested_identifier", "decorator":
		return true
	case "expression_statement":
		return n.Children[0].Is("string") || nodejs.IsInSourceBlock(n)
	case "if_statement":
		return nodejs.IsInSourceBlock(n)
	case "call_expression":
		callee := n.Child("function").Text
		return callee == "require" || callee == "import" || callee == "require.resolve" || callee == "Symbol" ||
			callee == "Object.defineProperty" && strings.Contains(n.Text, "__esModule")
	case "string", "number":
		return n.Field == "key" || n.Field == "name" || n.Field == "source" || n.Field == "property"
	}
	if n.Parent.Is("as_expression", "satisfies_expression") {
		return n != n.Parent.Children[0]
	}
	return strings.HasSuffix(n.Kind, "_annotation") || strings.HasSuffix(n.Kind, "_type")
}

var exportsPrefix = regexp.MustCompile(`^(module\.)?exports\.`)

// declares names functions as a reader would: after what they are assigned to.
func declares(n *node) (string, syntax.Declaration) {
	switch {
	case n.Is("class_declaration", "abstract_class_declaration", "class"):
		return nameOf(n), syntax.Type
	case isFunction(n):
		return nameOf(n), syntax.Function
	case n.Is("variable_declarator", "public_field_definition") && n.Child("name").Is("identifier", "property_identifier", "private_property_identifier"):
		switch value := bare(n.Child("value")); {
		case isFunction(value) || value.Is("class"):
		default:
			return n.Child("name").Text, syntax.Value
		}
	}
	return "", syntax.None
}

func nameOf(n *node) string {
	name, holder := n.Child("name"), wrapped(n).Parent
	switch {
	case name != nil:
	case holder.Is("variable_declarator", "public_field_definition"):
		name = holder.Child("name")
	case holder.Is("pair"):
		name = holder.Child("key")
	case holder.Is("assignment_expression"):
		name = holder.Child("left")
	case holder.Is("export_statement"):
		return "default"
	}
	if name == nil || strings.Contains(name.Text, "\n") {
		return ""
	}
	return strings.Trim(strings.Replace(exportsPrefix.ReplaceAllString(name.Text, ""), ".prototype.", ".", 1), `'"`)
}
