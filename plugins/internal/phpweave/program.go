// Package phpweave writes the forms of a PHP file that the fast path needs.
//
// A trial's mutant is always written into its file, so that whatever loads the
// file, in any process, gets exactly that program. Only a file that was loaded
// before the fork needs a switch. All added code is inert without cupel's helper.
package phpweave

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/pattern"
	"github.com/cupel/cupel/plugins/internal/syntax"
)

// A Program is the Plan of a Weaving of PHP.
type Program struct {
	// Mutants are keyed by number.
	Mutants map[int]*Mutant
	// Probes has, for each probe, the numbers of the mutants that it stands for.
	Probes [][]int
	files  map[string]*file
}

// A Mutant is what a runner must know of one.
type Mutant struct {
	File string
	// Declared marks a change to a declaration, such as a constant or a default
	// value. It has no moment of running, so its probe fires when its file loads.
	Declared bool
	// Lasting marks one whose effect may outlive the test that reached it, in ways
	// that no look at variables shows: a declaration, or code outside any function.
	Lasting bool
	// Switchable says that the file's Switched form has it.
	Switchable bool
	// Own marks one from a policy's own mutator, which may not compile.
	Own bool

	site syntax.Site
}

type file struct {
	source string
	steps  []wrap
	probes []probe
	// units has the mutants, by number, that each statement or condition can switch on.
	units map[*pattern.Node][]int
}

// New prepares the mutants with these numbers. It also returns those that have
// no place for a probe.
func New(found *syntax.Found, numbers []int) (program *Program, alone []int) {
	program = &Program{Mutants: map[int]*Mutant{}, files: map[string]*file{}}
	for _, parsed := range found.Files {
		if len(parsed.Errors) == 0 {
			program.files[parsed.Path] = &file{source: parsed.Root.Text, steps: steps(parsed.Root), units: map[*pattern.Node][]int{}}
		}
	}
	probes := map[*pattern.Node]int{}
	for _, number := range numbers {
		site := found.Sites[number-1]
		in, known := program.files[site.File.Path]
		place, declared := probePlace(site)
		if !known || place == nil {
			alone = append(alone, number)
			continue
		}
		if _, ok := probes[place]; !ok {
			probes[place] = len(program.Probes)
			in.probes = append(in.probes, probe{len(program.Probes), place})
			program.Probes = append(program.Probes, nil)
		}
		program.Probes[probes[place]] = append(program.Probes[probes[place]], number)

		mutant := &Mutant{File: site.File.Path, Declared: declared, Own: site.Mutator.Custom(), site: site}
		mutant.Lasting = declared || site.Node.Inside(Functions...) == nil
		if unit := switchUnit(site.Node); unit != nil && !mutant.Lasting {
			mutant.Switchable = true
			in.units[unit] = append(in.units[unit], number)
		}
		program.Mutants[number] = mutant
	}
	return program, alone
}

// Counted returns the files with code that counts steps. They are the Weaving's files.
func (p *Program) Counted() map[string][]byte {
	files := map[string][]byte{}
	for path, f := range p.files {
		if len(f.steps) > 0 {
			files[path] = render(f.source, f.steps)
		}
	}
	return files
}

// Mutated returns a mutant's file with the mutant in it, counting steps.
func (p *Program) Mutated(number int) []byte {
	mutant := p.Mutants[number]
	f, node := p.files[mutant.File], mutant.site.Node
	growth := len(mutant.site.Text) - len(node.Text)
	var kept []wrap
	for _, w := range f.steps {
		if inside := node.Start < w.start && w.start < node.End; inside {
			continue
		}
		if w.start >= node.End {
			w.start += growth
		}
		if w.end >= node.End {
			w.end += growth
		}
		kept = append(kept, w)
	}
	return render(f.source[:node.Start]+mutant.site.Text+f.source[node.End:], kept)
}

// A wrap adds text around a piece of source, which may be empty.
type wrap struct {
	start, end    int
	before, after string
}

// render applies wraps, which nest. Of two around the same source, the earlier is the outer.
func render(source string, wraps []wrap) []byte {
	wraps = slices.Clone(wraps)
	slices.SortStableFunc(wraps, func(a, b wrap) int {
		return cmp.Or(a.start-b.start, min(a.end-a.start, 1)-min(b.end-b.start, 1), b.end-a.end)
	})
	var text strings.Builder
	var open []wrap
	written := 0
	advance := func(to int) {
		for len(open) > 0 && open[len(open)-1].end <= to {
			last := open[len(open)-1]
			text.WriteString(source[written:last.end] + last.after)
			written, open = last.end, open[:len(open)-1]
		}
		text.WriteString(source[written:to])
		written = to
	}
	for _, w := range wraps {
		advance(w.start)
		text.WriteString(w.before)
		open = append(open, w)
	}
	advance(len(source))
	return []byte(text.String())
}
