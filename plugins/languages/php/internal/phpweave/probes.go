package phpweave

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// A probe reports that a statement or a branch is about to run, or that a file loads.
type probe struct {
	number int
	place  *pattern.Node
}

// Traced returns the files that have probes. Each probe loads the helper at this
// path if it must, so a child process reports whatever its environment.
func (p *Program) Traced(helper string) map[string][]byte {
	load := fmt.Sprintf(`(\function_exists('Cupel\reach') || require '%s')`, strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(helper))
	fire := func(probe int) string { return fmt.Sprintf(`%s && \Cupel\reach(%d)`, load, probe) }
	files := map[string][]byte{}
	for path, f := range p.files {
		wraps := slices.Clone(f.steps)
		for _, probe := range f.probes {
			call := fire(probe.number)
			switch n := probe.place; {
			case IsStatement(n):
				wraps = append(wraps, ahead(n, call+";"))
			case isBranch(n):
				wraps = append(wraps, wrap{n.Start, n.End, "(" + call + " ? null : (", "))"})
			default:
				wraps = append(wraps, wrap{start: n.End, end: n.End, before: " " + call + ";"})
			}
		}
		// A condition's mutants come before those of a comparison that it is, whose wrap must be the inner one.
		for _, watch := range f.watches {
			wraps = append(wraps, watch.wraps(fire, load)...)
		}
		if len(f.probes) > 0 {
			files[path] = render(f.source, wraps)
		}
	}
	return files
}

// WithDeclared adds to a test's probes those of the declarations in their files. A constant
// is read without a probe firing, most likely by the tests that run its file's code.
func (p *Program) WithDeclared(probes []int) []int {
	for _, path := range lo.UniqMap(probes, func(probe, _ int) string { return p.Probes[probe].File }) {
		probes = append(probes, p.files[path].declared...)
	}
	return probes
}

// Reached returns the mutants and marks that some probes stand for, sorted.
func (p *Program) Reached(probes []int) []int {
	numbers := lo.FlatMap(probes, func(probe, _ int) []int { return p.Probes[probe].Numbers })
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// probePlace returns the nearest statement or branch around a mutant. For a
// declaration it returns the node after which its file's first code may stand.
func probePlace(site syntax.Site) (place *pattern.Node, declared bool) {
	// A yield makes a generator of its function, whether it runs or not.
	if !strings.Contains(site.Node.Text, "yield") && strings.Contains(site.Text, "yield") || isConstant(site.Node) {
		return opening(site.Node), true
	}
	for n := site.Node; n != nil; n = n.Parent {
		switch {
		case isBranch(n), IsStatement(n) && !echoed(n) && (InBlock(n) || IsClosed(n)):
			return n, false
		case n.Is(Functions...) && n != site.Node:
			// Its body runs at another time than the code around it.
			return opening(n), true
		}
	}
	return opening(site.Node), true
}

func isConstant(n *pattern.Node) bool {
	return n.Inside(Constants...) != nil
}

// isBranch reports whether a node is an expression that may not run when its
// statement does, and whose value alone is used.
func isBranch(n *pattern.Node) bool {
	switch {
	case n.Parent.Is("conditional_expression"):
		return n.Field == "body" || n.Field == "alternative"
	case n.Parent.Is("arrow_function"):
		byReference := slices.ContainsFunc(n.Parent.Children, func(c *pattern.Node) bool { return c.Is("reference_modifier") })
		return n.Field == "body" && !byReference
	}
	return n.Field == "return_expression"
}

// opening returns the last of the tag, declares and namespace that precede a node.
func opening(n *pattern.Node) *pattern.Node {
	for n.Parent != nil && !n.Parent.Is("program") && !n.Parent.Parent.Is("namespace_definition") {
		n = n.Parent
	}
	if n.Parent == nil {
		return nil
	}
	var last *pattern.Node
	for _, sibling := range n.Parent.Children {
		switch {
		case sibling == n:
			return last
		case sibling.Is("{", "declare_statement", "namespace_definition"), sibling.Is("php_tag") && sibling.Text != "<?=":
			last = sibling
		}
	}
	return nil
}
