package phpproject

import (
	sitter "github.com/tree-sitter/go-tree-sitter"
	treesitterphp "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// Parser reads PHP files, with any HTML around their code.
var Parser = sitter.NewLanguage(treesitterphp.LanguagePHP())

// Types are the kinds of node that declare a class or the like.
var Types = []string{"class_declaration", "trait_declaration", "enum_declaration", "interface_declaration"}

// Declares returns the name that a node declares.
func Declares(n *pattern.Node) (string, syntax.Declaration) {
	sort := syntax.None
	switch {
	case n.Is("function_definition", "method_declaration"):
		sort = syntax.Function
	case n.Is(Types...):
		sort = syntax.Type
	case n.Is("const_element"):
		return n.Children[0].Text, syntax.Value
	case n.Is("property_element", "enum_case"):
		sort = syntax.Value
	}
	if name := n.Child("name"); sort != syntax.None && name != nil {
		return name.Text, sort
	}
	return "", syntax.None
}
