package weave

import (
	"context"
	"go/ast"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// A Loom has all that a search found.
type Loom struct {
	Project *gotool.Project
	Program *program.Program
	// Searched are the files whose functions get a mark.
	Searched []*program.File
	// Placements has one for each mutant.
	Placements []Placement
}

// Weave weaves some mutants, by number, into the program. The Plan is a *gotool.Plan.
func (l *Loom) Weave(ctx context.Context, numbers []int) (*engine.Weaving, error) {
	plan := &gotool.Plan{Switches: map[int][]gotool.Switch{}, Unwatched: map[string]bool{}, CanServe: map[string]bool{}, Ginkgo: map[string]bool{}}
	w := &weaver{
		Loom: l, plan: plan, lastMark: len(l.Placements),
		sites: map[site]*knot{}, byUnit: map[program.Unit][]*knot{}, byFile: map[*program.File][]*knot{},
		Weaving: engine.Weaving{Files: map[string][]byte{}, Watches: map[int]engine.Watch{}, Plan: plan, Wire: plan.Wire},
	}
	for _, number := range numbers {
		w.add(number, l.Placements[number-1])
	}
	switchboard := checkSwitchboard()
	slices.SortStableFunc(w.units, byFolder)
	for i, unit := range w.units {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sound, faulty := verify(unit, w.byUnit[unit], switchboard)
		for _, k := range faulty {
			if k.form != watched {
				w.Alone = append(w.Alone, k.mutants...)
			}
		}
		for _, k := range sound {
			w.number(k)
		}
		if i+1 == len(w.units) || byFolder(unit, w.units[i+1]) != 0 {
			w.endBlock()
		}
	}
	w.markBodies()
	w.writeFiles()
	w.WeaveTest = w.weaveTest
	slices.Sort(w.Alone)
	w.Alone = slices.Compact(w.Alone)
	return &w.Weaving, nil
}

type weaver struct {
	*Loom
	engine.Weaving
	plan     *gotool.Plan
	lastMark int

	sites map[site]*knot
	// units are those with sites, in a fixed order.
	units  []program.Unit
	byUnit map[program.Unit][]*knot
	// byFile has the knots that are to be written.
	byFile map[*program.File][]*knot
}

func (w *weaver) add(number int, placement Placement) {
	if !placement.woven {
		w.Alone = append(w.Alone, number)
	}
	choices := placement.choices
	if placement.watch != nil {
		choices = append(slices.Clip(choices), placement.watch.choice)
	}
	for _, chosen := range choices {
		k := w.sites[chosen.site]
		if k == nil {
			k = &knot{site: chosen.site}
			if w.sites[chosen.site] = k; w.byUnit[k.unit] == nil {
				w.units = append(w.units, k.unit)
			}
			w.byUnit[k.unit] = append(w.byUnit[k.unit], k)
		}
		k.mutants, k.replacements = append(k.mutants, number), append(k.replacements, chosen.text)
	}
}

// number enters a site in the plan. A watched condition takes a number for each mutant.
func (w *weaver) number(k *knot) {
	k.number, w.byFile[k.unit.File] = len(w.plan.Sites), append(w.byFile[k.unit.File], k)
	if k.form == watched {
		for _, mutant := range k.mutants {
			w.Watches[mutant] = engine.Watch{Mark: w.newMark(), Condition: w.Placements[mutant-1].watch.differs}
		}
		return
	}
	w.plan.Sites = append(w.plan.Sites, k.mutants)
	for i, mutant := range k.mutants {
		on := gotool.Switch{Site: k.number, Variant: i + 1}
		if k.form == constantValue {
			on.Variant, on.Value = 1, k.replacements[i]
		}
		w.plan.Switches[mutant] = append(w.plan.Switches[mutant], on)
	}
}

func byFolder(a, b program.Unit) int {
	return strings.Compare(path.Dir(a.File.Path), path.Dir(b.File.Path))
}

// endBlock leaves spare numbers after a package's sites. Most edits then change
// no other package's woven text, and Go's build cache still has those.
func (w *weaver) endBlock() {
	const block = 256
	for len(w.plan.Sites)%block != 0 {
		w.plan.Sites = append(w.plan.Sites, nil)
	}
}

// newMark adds a site that stands for no mutant.
func (w *weaver) newMark() int {
	w.lastMark++
	w.plan.Sites = append(w.plan.Sites, []int{w.lastMark})
	return w.lastMark
}

func (w *weaver) markBodies() {
	w.plan.FirstBody = len(w.plan.Sites)
	for _, file := range w.Searched {
		for _, declaration := range file.Syntax.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil && !file.Embedded {
				start, end := file.Span(function.Body)
				w.byFile[file] = append(w.byFile[file], entryMarker(start+1, len(w.plan.Sites)))
				w.Bodies = append(w.Bodies, engine.Body{File: file.Path, Start: start, End: end, Mark: w.newMark()})
			}
		}
	}
}

func (w *weaver) writeFiles() {
	for _, pkg := range w.Program.Packages {
		if pkg.Folder == "" {
			continue
		}
		if module, _ := w.Project.Workspace.Relative(pkg.Module.Dir); !slices.Contains(w.plan.Modules, path.Clean(module)) {
			w.plan.Modules = append(w.plan.Modules, path.Clean(module))
		}
		maps.Copy(w.Files, writePackage(pkg, w.byFile))
		if pkg.InSuite && len(pkg.TestFiles()) > 0 {
			w.plan.Packages = append(w.plan.Packages, pkg.Package)
			w.plan.Unwatched[pkg.Folder] = slices.ContainsFunc(pkg.Linked(), func(linked *program.Package) bool { return changesOutsideState(linked, pkg) })
			w.plan.CanServe[pkg.Folder], w.plan.Ginkgo[pkg.Folder] = !hasTestMain(pkg), usesGinkgo(pkg)
		}
	}
	switchboard := gotool.SwitchboardFiles()
	for _, module := range w.plan.Modules {
		for name, text := range switchboard {
			w.Files[path.Join(module, gotool.Switchboard, name)] = text
		}
	}
	maps.Copy(w.Files, w.plan.Settings(""))
}
