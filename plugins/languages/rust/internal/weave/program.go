// Package weave puts all mutants of some Rust files into one program. It knows no types, so it asks the compiler twice.
//
// First it screens (screen.go). Each mutant that might not compile gets a copy of its function, with the plain edit, and
// `cargo check` says which copies are sound. So a mutant is viable exactly when its edit is.
//
// Then it weaves (render.go). A mutant's switch stands at the smallest piece of code around it that can be an arm of a
// match without moving a value or dropping a temporary sooner (site.go):
//
//	km >= 100    (match cupel_runtime::at(7) { 0 => km >= 100, 7 => km < 100, _ => km > 100 })
//
// If the compiler rejects that, the switch chooses between whole bodies of the function, and after that the
// mutant takes the reference path (blame.go).
package weave

import (
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

type node = pattern.Node

// A Program is the Plan of a Weaving. Its files come once a runner has taken it through the compiler.
type Program struct {
	found *syntax.Found
	units []*unit
	// unitOf has them by their node.
	unitOf map[*node]*unit
	// constant has the names of the functions that may be called at compile time.
	constant map[string]bool
	// copies are those of the last Screen, and woven is what the last Render gave.
	copies []*screening
	woven  rendering
}

// A unit is a function, a constant or a static: what the compiler checks as one.
type unit struct {
	*node
	file    *syntax.File
	mutants []*mutant
	// mark is that of its Body. It is zero for a function within another.
	mark int
	// control says whether a copy without any mutant compiles.
	control verdict
	// suspected says that it had an error of no one mutant's, and bare that it is to stay as it is.
	suspected, bare bool
}

// A mutant is one that is to be woven.
type mutant struct {
	pattern.Change
	number int
	unit   *unit
	// start, end and replacement are its edit.
	start, end  int
	replacement string

	verdict verdict
	// message is the compiler's, if it rejected the edit.
	message string
	reach   reach
}

// A reach is how much code a mutant's switch takes in.
type reach int

const (
	nearby reach = iota
	wholeBody
	noSwitch
)

// New plans a weaving of the mutants with these numbers.
func New(found *syntax.Found, numbers []int) *engine.Weaving {
	p := &Program{found: found, unitOf: map[*node]*unit{}, constant: map[string]bool{}}
	for _, file := range found.Files {
		p.addUnits(file)
	}
	p.keepConstant(p.calledByConstants())
	weaving := &engine.Weaving{Plan: p, Files: map[string][]byte{}, WeaveTest: func(_ string, text []byte) ([]byte, error) { return text, nil }}
	for _, number := range numbers {
		site, edit := found.Sites[number-1], found.Mutants[number-1]
		m := &mutant{Change: site.Change, number: number, start: edit.Start, end: edit.End, replacement: edit.Replacement}
		if m.unit = p.unitOf[site.Node.Inside(unitKinds...)]; m.unit == nil {
			weaving.Alone = append(weaving.Alone, number)
			continue
		}
		if m.unit.mutants = append(m.unit.mutants, m); m.keepsTypes() {
			m.verdict = compiles
		}
	}
	return weaving
}

var unitKinds = []string{"function_item", "const_item", "static_item"}

func (p *Program) addUnits(file *syntax.File) {
	file.Root.Walk(func(n *node) bool {
		if n.Token || rustsyntax.IsTestOnly(n) {
			return false
		}
		if u := (&unit{node: n, file: file}); n.Is(unitKinds...) && u.code() != nil && file.IsIntact(n) {
			// The methods of an impl within a function can run without it.
			if n.Is("function_item") && n.Inside(unitKinds...) == nil && !holds(n, func(below *node) bool { return below.Is("impl_item") }) {
				u.mark = p.firstBody() + len(p.units)
			}
			p.units, p.unitOf[n] = append(p.units, u), u
		}
		return true
	})
}

// code is a function's body, or the value of any other unit.
func (u *unit) code() *node {
	if u.Is("function_item") {
		return u.Child("body")
	}
	return u.Child("value")
}

// hidesType reports whether a function's body chooses the type of its result.
func (u *unit) hidesType() bool {
	result := u.Child("return_type")
	return result != nil && holds(result, func(n *node) bool { return n.Is("abstract_type") })
}

func holds(n *node, check func(*node) bool) bool {
	for below := range n.All() {
		if check(below) {
			return true
		}
	}
	return false
}

// A point is a number that woven code reports. Each kind has a range of its own, and takes its number from a mutant or a
// unit, so that a change to one file's switches leaves the other files as they are. A site has that of its first mutant.
func (p *Program) probePoint(m *mutant) int { return len(p.found.Mutants) + m.number }
func (p *Program) watchPoint(m *mutant) int { return 2*len(p.found.Mutants) + m.number }
func (p *Program) firstBody() int           { return 3*len(p.found.Mutants) + 1 }
func (p *Program) lastPoint() int           { return p.firstBody() + len(p.units) }

// marksOf returns the mutants that a site or a probe stands for. Any other point is a mark itself.
func (p *Program) marksOf(point int) []int {
	if point > 2*len(p.found.Mutants) {
		return []int{point}
	}
	return p.woven.reached[point]
}

// Describe fills in a Weaving and a FastPath from the last Render.
func (p *Program) Describe(weaving *engine.Weaving, fast *engine.FastPath) {
	weaving.Watches, weaving.Bodies, fast.NotViable = p.woven.watches, p.woven.bodies, map[int]string{}
	for _, u := range p.units {
		for _, m := range u.mutants {
			if m.isRejected() {
				fast.NotViable[m.number] = m.message
			} else if p.woven.siteOf[m.number] == 0 {
				fast.Alone = append(fast.Alone, m.number)
			}
		}
	}
}

// Unscreened returns the mutants that have a switch only to tell whether tests reach them, as their edit may not compile.
func (p *Program) Unscreened() (numbers []int) {
	for _, u := range p.units {
		for _, m := range u.mutants {
			if m.verdict != compiles && !m.isRejected() {
				numbers = append(numbers, m.number)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}
