package weave

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// retyping matches the rules whose result is often of another type, which only a statement is sure to absorb.
var retyping = regexp.MustCompile(`\.\.|\.(rev|filter|skip|take|trim\w*|to_\w+case)\(`)

// site returns the node that holds a mutant's switch, within top. For the pattern of an arm, the switch is a guard.
// exact says that the mutant changes nothing until its own statement runs.
func (m *mutant) site(top *node) (site *node, exact bool) {
	from, retypes := m.Node, m.name() != "" && retyping.MatchString(m.Rule.Match)
	closure := m.uncaptured(top)
	switch {
	case m.reach == wholeBody:
		return top, closure == nil
	case closure != nil:
		from, retypes = closure.Parent, true
	case m.Node.Is("match_arm") && !isQuoted(m.Node):
		return m.Node.Child("pattern"), true
	case m.watched() != nil:
		from = m.watched()
	}
	for site = from; site != top; site = site.Parent {
		if m.fits(site, retypes) {
			break
		}
	}
	return site, closure == nil
}

// fits reports whether a node means the same as an arm of a match, with the mutant and without.
func (m *mutant) fits(n *node, retypes bool) bool {
	switch {
	case isQuoted(n):
		return false
	case n.Is("expression_statement"):
		return !rustsyntax.IsTail(n)
	case !rustsyntax.IsExpression(n) || n.Parent.Is("expression_statement") && !rustsyntax.IsTail(n.Parent):
		return false
	case retypes:
		return n.Field == "condition"
	case isPlace(n):
		return endsTemporaries(n) && !isBorrowed(n)
	// A macro may need its literal as one, and takes `name = value` for no assignment.
	case n.Parent.Is("macro_arguments") && n.Is("string_literal", "raw_string_literal", "assignment_expression"):
		return false
	case n.Field == "left" && n.Parent.Is("assignment_expression") || takesTypeFromAround(n) || isPromoted(n):
		return false
	case m.reshapes() && isBorrowed(n):
		return false
	}
	return endsTemporaries(n) || m.name() != "" && !hasTemporaries(n)
}

// reshapes reports whether the mutant may put a place where a value was.
func (m *mutant) reshapes() bool {
	return !slices.Contains([]pattern.Name{
		pattern.Arithmetic, pattern.Bitwise, pattern.Comparison, pattern.Boundary, pattern.Logical, pattern.Number, pattern.Boolean, pattern.String,
	}, m.name())
}

// isQuoted reports whether a macro puts a node's text in a message.
func isQuoted(n *node) bool {
	for n = n.Inside("macro_invocation"); n != nil; n = n.Inside("macro_invocation") {
		if slices.Contains(rustsyntax.Quoting, rustsyntax.MacroName(n)) {
			return true
		}
	}
	return false
}

func isPlace(n *node) bool {
	if n.Is("parenthesized_expression") {
		return isPlace(n.Children[1])
	}
	return n.Is("identifier", "scoped_identifier", "self", "field_expression", "index_expression") || n.Is("unary_expression") && n.Operator() == "*"
}

// isBorrowed reports whether a node is used where it is, and not moved: a place expression context.
func isBorrowed(n *node) bool {
	switch around := n.Parent; around.Kind {
	case "parenthesized_expression":
		return isBorrowed(around)
	case "field_expression", "reference_expression", "macro_arguments", "base_field_initializer", "let_condition", "match_expression":
		return true
	case "index_expression", "assignment_expression", "compound_assignment_expr":
		return around.Children[0] == n
	case "let_declaration":
		return n.Field == "value" && !around.Child("pattern").Is("identifier")
	default:
		return rustsyntax.IsComparison(around) || around.Is("unary_expression") && around.Operator() == "*"
	}
}

// endsTemporaries reports whether the temporaries of a node are dropped as it ends, as those of an arm are.
func endsTemporaries(n *node) bool {
	switch around := n.Parent; {
	case n.Field == "condition" || n.Field == "consequence" || n.Field == "body" && !around.Is("const_block"):
		return true
	case around.Is("match_arm", "else_clause", "async_block", "let_declaration"):
		return true
	case around.Is("binary_expression"):
		return around.Operator() == "&&" || around.Operator() == "||"
	case around.Is("parenthesized_expression", "unsafe_block", "expression_statement"):
		return endsTemporaries(around)
	case around.Is("block"):
		// Before the 2024 edition, those of a tail outlive the block's variables.
		return !rustsyntax.IsTail(n) || endsTemporaries(around) && !slices.ContainsFunc(around.Children, mayDeclare)
	}
	return false
}

func mayDeclare(statement *node) bool {
	if statement.Is("expression_statement") {
		statement = statement.Children[0]
	}
	return statement.Is("let_declaration") || statement.Is("macro_invocation") && rustsyntax.MacroArguments(statement) == nil
}

// hasTemporaries reports whether a node may leave a value to be dropped after it.
func hasTemporaries(n *node) (found bool) {
	n.Walk(func(below *node) bool {
		isOpaque := below.Is("macro_invocation") && rustsyntax.MacroArguments(below) == nil
		found = found || isOpaque || below != n && rustsyntax.IsExpression(below) && isBorrowed(below) && mayDrop(below)
		return !found && !below.Is("closure_expression", "let_declaration")
	})
	return found
}

// In the standard library, views return what has nothing to drop, and adapters what holds no more than their receiver.
var (
	views = strings.Fields("len is_empty iter iter_mut chars bytes char_indices lines split split_whitespace as_str as_bytes as_slice trim " +
		"first last abs count is_some is_none is_ok is_err starts_with ends_with contains cmp partial_cmp")
	adapters = strings.Fields("map filter filter_map rev zip enumerate skip take copied sum min max all any")
)

func mayDrop(n *node) bool {
	switch name, receiver := rustsyntax.Method(n); {
	case slices.Contains(views, name):
		return false
	case slices.Contains(adapters, name):
		return isPlace(receiver) && name != "min" && name != "max" || mayDrop(receiver)
	case n.Is("parenthesized_expression", "array_expression", "tuple_expression"):
		return slices.ContainsFunc(n.Named(), func(part *node) bool { return mayDrop(part) || isPlace(part) && !n.Is("parenthesized_expression") })
	}
	return !isPlace(n) && !n.Is(rustsyntax.Literals...) && !n.Is("binary_expression", "unary_expression", "type_cast_expression", "range_expression", "reference_expression")
}

// takesTypeFromAround reports whether a node is cast or a negated literal. In an arm, `1 as u64` would be an i32, and `-128i8` overflow.
func takesTypeFromAround(n *node) bool {
	isLiteral := n.Is("integer_literal")
	for ; n.Parent.Is("parenthesized_expression", "unary_expression", "unsafe_block") || rustsyntax.IsTail(n); n = n.Parent {
		if isLiteral && n.Parent.Operator() == "-" {
			return true
		}
	}
	return n.Parent.Is("type_cast_expression")
}

// isPromoted reports whether a node is part of a borrowed constant, which lives for ever.
func isPromoted(n *node) bool {
	for ; isFixed(n); n = n.Parent {
		if n.Parent.Is("reference_expression") || n.Is("array_expression") && isBorrowed(n) {
			return true
		}
		if n.Parent.Is("block", "expression_statement", "let_declaration", "macro_arguments") || n.Parent.Is(unitKinds...) {
			break
		}
	}
	return false
}

// isFixed goes by the custom that only variables and functions have names in lower case.
func isFixed(n *node) bool {
	return !holds(n, func(below *node) bool {
		return below.Is("self", "closure_expression") || isVariable(below) && below.Field != "path" && !below.Parent.Parent.Is("scoped_identifier")
	})
}

func isVariable(n *node) bool {
	return n.Is("self") || n.Is("identifier") && !unicode.IsUpper(rune(n.Text[0]))
}

var words = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// uncaptured returns the outermost closure within top that owns a variable less with the mutant, and so does not drop it.
func (m *mutant) uncaptured(top *node) (outermost *node) {
	var lost []string
	kept := words.FindAllString(m.Text, -1)
	for n := range m.Node.All() {
		isName := n.Field == "function" || n.Field == "macro" || n.Parent.Is("scoped_identifier")
		if isVariable(n) && !isName && !slices.Contains(kept, n.Text) {
			lost = append(lost, n.Text)
		}
	}
	for closure := m.Node; closure != top && len(lost) > 0; closure = closure.Parent {
		moves := slices.ContainsFunc(closure.Children, func(n *node) bool { return n.Is("move") })
		if !closure.Is("closure_expression", "async_block") || !moves && m.name() != pattern.RemoveStatement {
			continue
		}
		for n := range closure.All() {
			if isVariable(n) && (n.Start < m.Node.Start || n.Start >= m.Node.End) {
				lost = slices.DeleteFunc(lost, func(name string) bool { return name == n.Text })
			}
		}
		if len(lost) > 0 {
			outermost = closure
		}
	}
	return outermost
}
