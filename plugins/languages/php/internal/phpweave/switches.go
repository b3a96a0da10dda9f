package phpweave

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// maxUnit bounds the code that is copied for one mutant, in bytes.
const maxUnit = 2000

// switchUnit returns what is copied to switch a mutant on: the statement around
// it, the condition of one, or the body of an arrow function. A copy of anything
// less could change the meaning of references, of isset or of a chain with "?->".
func switchUnit(n *pattern.Node) *pattern.Node {
	for ; n != nil && len(n.Text) <= maxUnit; n = n.Parent {
		switch {
		case IsStatement(n) && IsClosed(n), isHead(n):
			return n
		case IsStatement(n):
			return nil
		}
	}
	return nil
}

func isHead(n *pattern.Node) bool {
	holder := n.Parent
	switch {
	case n.Is("sequence_expression") || holder == nil:
		return false
	case holder.Is("for_statement"):
		return n.Field == "initialize" || n.Field == "condition" || n.Field == "update"
	case holder.Is("case_statement"):
		return n.Field == "value"
	case holder.Is("arrow_function"):
		// The statement that makes the closure may run before the mutant is chosen.
		return isBranch(n)
	}
	return holder.Is("parenthesized_expression") && holder.Field == "condition" &&
		holder.Parent.Is("if_statement", "else_if_clause", "while_statement", "do_statement", "switch_statement")
}

// Switched returns a file in which defining CUPEL_MUTANT switches on any of its
// Switchable mutants, or nil if it has none.
func (p *Program) Switched(path string) []byte {
	f := p.files[path]
	if f == nil || len(f.units) == 0 {
		return nil
	}
	wraps := slices.Clone(f.steps)
	for _, unit := range slices.SortedFunc(maps.Keys(f.units), func(a, b *pattern.Node) int { return a.Start - b.Start }) {
		numbers := f.units[unit]
		form, before, after := "(%s ? (%s) : ", "", strings.Repeat(")", len(numbers)+1)
		if IsStatement(unit) {
			form, before, after = "if (%s) {%s} else ", "{", "}}"
		}
		for _, number := range numbers {
			site := p.Mutants[number].site
			on := fmt.Sprintf(`\defined('CUPEL_MUTANT') && \CUPEL_MUTANT === %d`, number)
			before += fmt.Sprintf(form, on, unit.Slice(unit.Start, site.Node.Start)+site.Text+unit.Slice(site.Node.End, unit.End))
		}
		if IsStatement(unit) {
			before += "{"
		} else {
			before += "("
		}
		wraps = append(wraps, wrap{unit.Start, unit.End, before, after})
	}
	return render(f.source, wraps)
}
