package weave

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

const step = " " + RuntimeName + "::step();"

// A rendering is one woven form of the files.
type rendering struct {
	// siteOf has each switched mutant's point, and reached the mutants that a point stands for.
	siteOf  map[int]int
	reached map[int][]int
	watches map[int]engine.Watch
	bodies  []engine.Body
	// regions are by file, each after those within it.
	regions map[string][]region
}

// A region is some bytes of a woven file: an arm with its mutant, a switch with all of its own, or a unit.
type region struct {
	start, end int
	mutants    []*mutant
	unit       *unit
	isArm      bool
}

// A renderer writes the files.
type renderer struct {
	*Program
	out  bytes.Buffer
	path string

	// sites have the mutants that are switched at a node, and probes those that count as reached before it.
	sites, probes map[*node][]*mutant
	// entered has the mark of each body, counted the loops' bodies, and blanked the keywords to leave out.
	entered          map[*node]int
	counted, blanked map[*node]bool
}

// Render returns the woven files. Blame may follow.
func (p *Program) Render() map[string][]byte {
	p.woven = rendering{siteOf: map[int]int{}, reached: map[int][]int{}, watches: map[int]engine.Watch{}, regions: map[string][]region{}}
	r := &renderer{
		Program: p, sites: map[*node][]*mutant{}, probes: map[*node][]*mutant{},
		entered: map[*node]int{}, counted: map[*node]bool{}, blanked: map[*node]bool{},
	}
	for _, u := range p.units {
		if !u.bare {
			r.plan(u)
		}
	}
	files := map[string][]byte{}
	for _, file := range p.found.Files {
		r.out, r.path = bytes.Buffer{}, file.Path
		r.write(file.Root)
		files[file.Path] = r.out.Bytes()
	}
	return files
}

func (r *renderer) plan(u *unit) {
	if body := u.code(); !r.isConstant(u) {
		if r.blanked[u.constKeyword()] = true; u.mark != 0 {
			r.entered[body] = u.mark
			r.woven.bodies = append(r.woven.bodies, engine.Body{File: u.file.Path, Start: body.Start, End: body.End, Mark: u.mark})
		}
	}
	u.code().Walk(func(n *node) bool {
		if n.Is(rustsyntax.Loops...) && r.top(u, n) != nil && !isQuoted(n) {
			r.counted[n.Child("body")] = true
		}
		return !n.Is(unitKinds...)
	})
	for _, m := range u.mutants {
		top := r.top(u, m.Node)
		if top == nil || m.reach == noSwitch || m.isRejected() || m.name() == pattern.ReturnValue && u.hidesType() {
			continue
		}
		site, exact := m.site(top)
		r.sites[site] = append(r.sites[site], m)
		point := r.sites[site][0].number
		r.woven.siteOf[m.number] = point
		if statement := statementWithin(site, m.Node); statement != nil && exact {
			r.probes[statement] = append(r.probes[statement], m)
			point = r.probePoint(r.probes[statement][0])
		}
		r.woven.reached[point] = append(r.woven.reached[point], m.number)
		if m.watched() == site {
			r.woven.watches[m.number] = engine.Watch{Mark: r.watchPoint(m), Condition: m.difference()}
		}
	}
}

// statementWithin returns the start of the innermost statement around a node, if that lies within a site.
func statementWithin(site, n *node) *node {
	if site.Is("match_pattern") {
		return nil
	}
	for ; n != site; n = n.Parent {
		if n.Parent.Is("block") && !isQuoted(n) {
			return rustsyntax.Lead(n)
		}
	}
	return nil
}

func (r *renderer) printf(format string, args ...any) { fmt.Fprintf(&r.out, format, args...) }

func (r *renderer) note(found region) {
	found.end = r.out.Len()
	r.woven.regions[r.path] = append(r.woven.regions[r.path], found)
}

func (r *renderer) write(n *node) {
	if probed := r.probes[n]; probed != nil {
		r.printf("%s::at(%d); ", RuntimeName, r.probePoint(probed[0]))
	}
	start, enter := r.out.Len(), ""
	if mark, marked := r.entered[n]; marked {
		enter = fmt.Sprintf(" %s::enter(%d);", RuntimeName, mark)
	}
	switch mutants := r.sites[n]; {
	case r.blanked[n]:
		r.out.WriteString(strings.Repeat(" ", len(n.Text)))
	case mutants == nil:
		r.writeParts(n, enter)
	case n.Is("match_pattern"):
		r.printf("%s if %s::at(%d) == 0", n.Text, RuntimeName, mutants[0].number)
		r.note(region{start: start, mutants: mutants, isArm: true})
	default:
		r.writeSwitch(n, mutants, enter)
		r.note(region{start: start, mutants: mutants})
	}
	if u := r.unitOf[n]; u != nil {
		r.note(region{start: start, unit: u})
	}
}

// writeParts puts a statement, which may be empty, at the start of a block.
func (r *renderer) writeParts(n *node, first string) {
	if r.counted[n] {
		first += step
	}
	at, before := n.Start, firstStatement(n)
	for _, child := range n.Children {
		if r.out.WriteString(n.Slice(at, child.Start)); child == before {
			r.out.WriteString(first)
		}
		r.write(child)
		at = child.End
	}
	r.out.WriteString(n.Slice(at, n.End))
}

// firstStatement returns what follows a block's brace and its inner attributes, or nil for any other node.
func firstStatement(n *node) *node {
	if !n.Is("block") {
		return nil
	}
	found, _ := lo.Find(n.Children, func(child *node) bool { return !child.Is("label", ":", "{", "inner_attribute_item") })
	return found
}

func (r *renderer) writeSwitch(n *node, mutants []*mutant, enter string) {
	opening, closing, arm := "(", ")", "%s"
	switch {
	case n.Is("expression_statement"):
		opening, closing, arm = "", lo.Ternary(strings.HasSuffix(n.Text, ";"), ";", ""), "{ %s }"
	case n.Is(rustsyntax.BlockLike...) || n.Is("macro_invocation") && strings.HasSuffix(n.Text, "}"):
		opening, closing = "{"+enter+" ", " }"
	}
	choice := fmt.Sprintf("%s::at(%d)", RuntimeName, mutants[0].number)
	var watches string
	for _, m := range mutants {
		if watch, watched := r.woven.watches[m.number]; watched {
			watches += fmt.Sprintf(" %s::watch(%d, %s, %s);", RuntimeName, watch.Mark, oneLine(n.Text), r.mutated(n, m))
		}
	}
	if watches != "" {
		choice = fmt.Sprintf("{ if %s::tracing() {%s } %s }", RuntimeName, watches, choice)
	}
	// An arm that starts with a block would end with it.
	if !n.Is("expression_statement", "block") {
		arm = "(%s)"
	}
	before, after, _ := strings.Cut(arm, "%s")
	r.printf("%smatch %s { 0 => %s", opening, choice, before)
	r.writeParts(n, "")
	r.out.WriteString(after)
	for i, m := range mutants {
		start := r.out.Len()
		r.printf(", %v => "+arm, lo.Ternary[any](i == len(mutants)-1, "_", m.number), r.mutated(n, m))
		r.note(region{start: start, mutants: mutants[i : i+1], isArm: true})
	}
	r.out.WriteString(" }" + closing)
}

// mutated returns a site's code with a mutant's edit, and with its loops counted.
func (r *renderer) mutated(site *node, m *mutant) string {
	type edit struct {
		start, end int
		text       string
	}
	edits := []edit{{m.start, m.end, m.replacement}}
	site.Walk(func(n *node) bool {
		if r.counted[n] {
			if at := firstStatement(n).Start; at <= m.start || at >= m.end {
				edits = append(edits, edit{at, at, step})
			}
		}
		return !n.Is(unitKinds...)
	})
	slices.SortFunc(edits, func(a, b edit) int { return a.start + a.end - b.start - b.end })
	var text strings.Builder
	at := site.Start
	for _, next := range edits {
		text.WriteString(site.Slice(at, next.start) + next.text)
		at = next.end
	}
	return oneLine(text.String() + site.Slice(at, site.End))
}
