// Package phpweave writes the forms of a PHP file that the fast path needs.
//
// A trial's mutant is always written into its file, so that whatever loads the
// file, in any process, gets exactly that program. Only a file that was loaded
// before the fork needs a switch. All added code is inert without cupel's helper.
package phpweave

import (
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// A Program is the Plan of a Weaving of PHP.
type Program struct {
	// Mutants are keyed by number.
	Mutants map[int]*Mutant
	// Probes are numbered by their index.
	Probes  []Probe
	Weaving engine.Weaving

	files    map[string]*file
	lastMark int
}

// A Probe is a place in the traced code that reports when it runs.
type Probe struct {
	File string
	// Numbers are those of the mutants or the mark that it stands for.
	Numbers []int
}

// A Mutant is what a runner must know of one.
type Mutant struct {
	File string
	// Switchable says that the file's Switched form has it.
	Switchable bool
	// Own marks one from a policy's own mutator, which may not compile.
	Own bool

	site syntax.Site
}

type file struct {
	source  string
	steps   []wrap
	probes  []probe
	watches []watch
	// declared has the probes for changes to declarations, such as constants and default
	// values. These have no moment of running, so they fire when the file loads.
	declared []int
	// units has the mutants, by number, that each statement or condition can switch on.
	units map[*pattern.Node][]int
}

// Weave prepares the mutants with these numbers. The Weaving's files count steps.
func Weave(found *syntax.Found, numbers []int) *engine.Weaving {
	var files []*syntax.File
	var sound []int
	chosen := found.ByFile(numbers)
	for _, parsed := range found.Files {
		// A mark is safe in a tree without errors, and most files of a small run get nothing else.
		if len(chosen[parsed])+len(parsed.Errors) == 0 {
			files = append(files, parsed)
			continue
		}
		kept, weavable := found.Sound(parsed, chosen[parsed], func(numbers []int) [][]byte {
			trial := newProgram(found, []*syntax.File{parsed}, numbers)
			return [][]byte{trial.Weaving.Files[parsed.Path], trial.Traced("helper.php")[parsed.Path], trial.Switched(parsed.Path)}
		})
		if weavable {
			files, sound = append(files, parsed), append(sound, kept...)
		}
	}
	weaving := &newProgram(found, files, sound).Weaving
	weaving.Alone = append(weaving.Alone, syntax.Without(numbers, sound)...)
	return weaving
}

// newProgram weaves some files, and mutants of theirs.
func newProgram(found *syntax.Found, files []*syntax.File, numbers []int) *Program {
	program := &Program{Mutants: map[int]*Mutant{}, files: map[string]*file{}, lastMark: len(found.Mutants)}
	program.Weaving = engine.Weaving{Plan: program, Wire: program.wire, Files: map[string][]byte{}, Watches: map[int]engine.Watch{}}
	chosen := found.ByFile(numbers)
	for _, parsed := range files {
		f := &file{source: parsed.Root.Text, units: map[*pattern.Node][]int{}}
		marks := program.markBodies(parsed, f)
		// A file without mutants only says which of its functions ran.
		f.steps = steps(parsed, marks, len(chosen[parsed]) == 0)
		program.files[parsed.Path], program.Weaving.Files[parsed.Path] = f, render(f.source, f.steps)
	}
	probes := map[*pattern.Node]int{}
	for _, number := range numbers {
		site := found.Sites[number-1]
		in := program.files[site.File.Path]
		place, declared := probePlace(site)
		// Next to code that does not parse, no place for added code is sure.
		if place == nil || !site.File.IsIntact(place) {
			program.Weaving.Alone = append(program.Weaving.Alone, number)
			continue
		}
		if _, ok := probes[place]; !ok {
			probes[place] = len(program.Probes)
			in.probes = append(in.probes, probe{len(program.Probes), place})
			program.Probes = append(program.Probes, Probe{File: site.File.Path})
			if declared {
				in.declared = append(in.declared, probes[place])
			}
		}
		shared := &program.Probes[probes[place]]
		shared.Numbers = append(shared.Numbers, number)
		if !declared {
			program.watch(number, site)
		}

		mutant := &Mutant{File: site.File.Path, Own: site.Mutator.Custom(), site: site}
		inFunction := !declared && site.Node.Inside(Functions...) != nil
		if unit := switchUnit(site.Node); unit != nil && inFunction && site.File.IsIntact(unit) {
			mutant.Switchable = true
			in.units[unit] = append(in.units[unit], number)
		}
		program.Mutants[number] = mutant
	}
	return program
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
