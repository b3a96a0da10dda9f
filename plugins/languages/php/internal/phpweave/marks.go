package phpweave

import (
	"fmt"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// A watch is a probe that fires only when a mutant's value differs from the original's.
type watch struct {
	probe int
	site  syntax.Site
}

// mark returns a new mark, and its probe.
func (p *Program) mark(path string) (mark, probe int) {
	p.lastMark++
	p.Probes = append(p.Probes, Probe{File: path, Numbers: []int{p.lastMark}})
	return p.lastMark, len(p.Probes) - 1
}

// watch adds a watch for a forced condition or a moved boundary.
func (p *Program) watch(number int, site syntax.Site) {
	condition := ""
	switch n := site.Node; pattern.Name(site.Mutator.Name) {
	case pattern.Condition:
		// A forced condition is not evaluated, so one that may have an effect can always differ.
		if !isPure(n) {
			return
		}
		condition = fmt.Sprintf("%s come out %t", n.Text, !forcesTrue(site))
	case pattern.Boundary:
		condition = n.Child("left").Text + " == " + n.Child("right").Text
	default:
		return
	}
	mark, probe := p.mark(site.File.Path)
	p.Weaving.Watches[number] = engine.Watch{Mark: mark, Condition: strings.Join(strings.Fields(condition), " ")}
	in := p.files[site.File.Path]
	in.watches = append(in.watches, watch{probe, site})
}

func forcesTrue(site syntax.Site) bool { return strings.Contains(site.Text, "true") }

// wraps takes a function that gives the code which fires a probe, and is false.
func (w watch) wraps(fire func(probe int) string, load string) []wrap {
	n := w.site.Node
	if w.site.Mutator.Name == string(pattern.Boundary) {
		operator := n.Child("operator")
		return []wrap{
			{n.Start, n.End, fmt.Sprintf(`(%s && \Cupel\compare(%d, '%s', `, load, w.probe, operator.Text), "))"},
			{operator.Start, operator.End, " /* ", " */,"},
		}
	}
	if forcesTrue(w.site) {
		return []wrap{{n.Start, n.End, "((", ") || " + fire(w.probe) + ")"}}
	}
	return []wrap{{n.Start, n.End, "((", ") && !(" + fire(w.probe) + "))"}}
}

// isPure reports whether evaluating an expression can neither run other code nor
// throw. Even a property may have a getter, and a loose comparison call __toString.
func isPure(n *pattern.Node) bool {
	switch {
	case n.Is("parenthesized_expression"), n.Is("unary_op_expression") && n.Operator() == "!":
		return isPure(n.Named()[0])
	case n.Is("binary_expression") && n.Operator() == "instanceof":
		return isPure(n.Child("left")) && n.Child("right").Is("name", "qualified_name")
	case n.Is("binary_expression"):
		return n.Child("operator").Is("===", "!==", "&&", "||", "and", "or") && isPure(n.Child("left")) && isPure(n.Child("right"))
	}
	return n.Is("variable_name", "integer", "float", "string", "boolean", "null")
}

// markBodies gives each outermost function a mark, by its body. A generator is
// left out, since a call makes one without entering its body.
func (p *Program) markBodies(parsed *syntax.File, in *file) map[*pattern.Node]int {
	marks := map[*pattern.Node]int{}
	parsed.Root.Walk(func(n *pattern.Node) bool {
		if body := n.Child("body"); n.Is(Functions...) && body.Is("compound_statement") && !strings.Contains(body.Text, "yield") && parsed.IsIntact(n) {
			mark, number := p.mark(parsed.Path)
			marks[body], in.probes = mark, append(in.probes, probe{number, body.Children[0]})
			p.Weaving.Bodies = append(p.Weaving.Bodies, engine.Body{File: parsed.Path, Start: body.Start, End: body.End, Mark: mark})
		}
		return !n.Is(Functions...)
	})
	return marks
}
