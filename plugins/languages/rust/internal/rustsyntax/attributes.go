package rustsyntax

import (
	"regexp"
	"slices"
	"strings"
)

// Index returns a node's place among its parent's children.
func Index(n *node) int {
	index, _ := slices.BinarySearchFunc(n.Parent.Children, n.Start, func(child *node, start int) int { return child.Start - start })
	return index
}

// Lead returns the first of the attributes that stand before a node, or else the node.
func Lead(n *node) *node {
	if n.Parent == nil {
		return n
	}
	for index := Index(n); index > 0 && n.Parent.Children[index-1].Is("attribute_item"); index-- {
		n = n.Parent.Children[index-1]
	}
	return n
}

// Attributes returns those that apply to a node, from before it or within it.
func Attributes(n *node) (attributes []*node) {
	var items []*node
	if lead := Lead(n); lead != n && !n.Is("attribute_item") {
		items = slices.Clone(n.Parent.Children[Index(lead):Index(n)])
	}
	inner, kind := n, "inner_attribute_item"
	switch {
	case n.Is("match_arm", "field_initializer"):
		kind = "attribute_item"
	case n.Is("mod_item", "function_item", "impl_item") && n.Child("body") != nil:
		inner = n.Child("body")
	case !n.Is("source_file"):
		kind = ""
	}
	for _, child := range inner.Children {
		if child.Is(kind) {
			items = append(items, child)
		}
	}
	for _, item := range items {
		if parts := item.Named(); len(parts) == 1 && len(parts[0].Children) > 0 {
			attributes = append(attributes, parts[0])
		}
	}
	return attributes
}

// AttributeName returns an attribute's path, such as "tokio::test".
func AttributeName(attribute *node) string { return attribute.Children[0].Text }

var testAttribute = regexp.MustCompile(`(^|::)(test|bench|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)$`)

// IsTest reports whether a node declares one.
func IsTest(n *node) bool {
	return n.Is("function_item") && slices.ContainsFunc(Attributes(n), func(attribute *node) bool {
		return testAttribute.MatchString(AttributeName(attribute))
	})
}

// IsTestOnly reports whether a node's own attributes leave it out of any build but that of tests.
func IsTestOnly(n *node) bool {
	return IsTest(n) || slices.ContainsFunc(Attributes(n), func(attribute *node) bool {
		return AttributeName(attribute) == "cfg" && needsTest(attribute.Child("arguments"), false)
	})
}

// needsTest reads a list of conditions, of which all must hold, or else any one.
func needsTest(list *node, anyOne bool) bool {
	var needs []bool
	parts := list.Named()
	for i, part := range parts {
		switch {
		case !part.Is("identifier"):
		case i+1 < len(parts) && parts[i+1].Is("token_tree"):
			needs = append(needs, part.Text != "not" && needsTest(parts[i+1], part.Text == "any"))
		default:
			needs = append(needs, part.Text == "test" || part.Text == "doctest")
		}
	}
	return slices.Contains(needs, true) && (!anyOne || !slices.Contains(needs, false))
}

// SkipAttribute is cargo-mutants' way to spare code.
const SkipAttribute = "mutants::skip"

// IsSkipped reports whether a node has that attribute, under whatever condition.
func IsSkipped(n *node) bool {
	return slices.ContainsFunc(Attributes(n), func(attribute *node) bool {
		name := AttributeName(attribute)
		return name == SkipAttribute || name == "cfg_attr" && strings.Contains(attribute.Text, SkipAttribute)
	})
}
