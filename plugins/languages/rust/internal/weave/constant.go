package weave

import (
	"regexp"
	"slices"
)

// No switch can be read at compile time. So a const fn becomes a plain one, unless a constant may call it.

var (
	// inConstant goes by text, and so also sees into macros and documentation tests.
	inConstant = regexp.MustCompile(`(?s)\b(?:const|static)\s+(?:mut\s+)?\w+\s*:[^=]*=[^;]*|\bconst\s*\{[^}]*|;[^\];\n]*\]`)
	called     = regexp.MustCompile(`(\w+)(?:::<[^(]*>)?\s*\(`)
	// nonConstCall is the compiler's complaint, with the function's name.
	nonConstCall = regexp.MustCompile("cannot call non-const [\\w ]+ `[^`]*?(\\w+)(?:::<[^`]*>)?` in ")
)

func callees(code string) (names []string) {
	for _, match := range called.FindAllStringSubmatch(code, -1) {
		names = append(names, match[1])
	}
	return names
}

func (p *Program) calledByConstants() (names []string) {
	for _, file := range p.found.Files {
		for _, code := range inConstant.FindAllString(file.Root.Text, -1) {
			names = append(names, callees(code)...)
		}
	}
	return names
}

// constKeyword returns that of a const fn, or nil.
func (u *unit) constKeyword() *node {
	for _, child := range u.Children {
		if at := slices.IndexFunc(child.Children, func(n *node) bool { return n.Is("const") }); child.Is("function_modifiers") && at >= 0 {
			return child.Children[at]
		}
	}
	return nil
}

// keepConstant leaves const the functions of some names, and those that they call. It reports whether any was not yet.
func (p *Program) keepConstant(names []string) (changed bool) {
	byName := map[string][]*unit{}
	for _, u := range p.units {
		if u.constKeyword() != nil {
			byName[u.Child("name").Text] = append(byName[u.Child("name").Text], u)
		}
	}
	for ; len(names) > 0; names = names[1:] {
		if !p.constant[names[0]] {
			for _, u := range byName[names[0]] {
				p.constant[names[0]], changed, names = true, true, append(names, callees(u.code().Text)...)
			}
		}
	}
	return changed
}

// isConstant reports whether a unit's own code may run at compile time.
func (p *Program) isConstant(u *unit) bool {
	return !u.Is("function_item") || u.constKeyword() != nil && (u.bare || p.constant[u.Child("name").Text])
}

// top returns the most of a unit, around a node, that runs only at run time. It is nil if the node may run earlier.
func (p *Program) top(u *unit, n *node) (top *node) {
	for ; n != u.node; n = n.Parent {
		switch around := n.Parent; {
		case around.Is("closure_expression") && n.Field == "body":
			top = n
		case around.Is("const_block", "enum_variant", "type_arguments") || n.Field == "length" && !around.Is("macro_arguments"):
			return top
		case around == u.node && n.Field == "body" && !p.isConstant(u):
			return n
		}
	}
	return top
}
