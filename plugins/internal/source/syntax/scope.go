package syntax

import "github.com/cupel/cupel/plugins/internal/source/pattern"

// A Declaration is a sort of thing that has a name.
type Declaration int

// The declarations. A Value, such as a constant or a field, names its mutants
// only outside functions.
const (
	None Declaration = iota
	Function
	Type
	Value
)

// A scope is the declaration after which mutants are named.
type scope struct {
	name string
	sort Declaration
}

func (s scope) enter(name string, sort Declaration) scope {
	switch {
	case sort == None || name == "" || sort == Value && s.sort != None && s.sort != Type:
		return s
	case s.sort == Type && sort != Type:
		return scope{s.name + "." + name, sort}
	}
	return scope{name, sort}
}

var moduleScope = scope{name: "<module>"}

// FunctionAt returns the name that a mutant between two offsets gets for its Function.
func (f *File) FunctionAt(start, end int, declares func(*pattern.Node) (string, Declaration)) string {
	in := moduleScope
	f.Root.Walk(func(n *pattern.Node) bool {
		around := n.Start <= start && start < n.End && end <= n.End
		if around {
			in = in.enter(declares(n))
		}
		return around
	})
	return in.name
}
