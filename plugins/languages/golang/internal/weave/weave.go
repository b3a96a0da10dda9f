package weave

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// Weave weaves mutants, by number, into a program. Its Plan is a *gotool.Plan.
func Weave(ctx context.Context, project *gotool.Project, loaded *program.Program, mutants map[int]Placement) (*engine.Weaving, error) {
	w := &weaver{
		project: project, sites: map[site]*knot{}, byUnit: map[program.Unit][]*knot{}, alone: map[int]bool{},
		files: map[string][]byte{}, plan: &gotool.Plan{Switches: map[int][]gotool.Switch{}, Unwatched: map[string]bool{}},
	}
	for _, number := range slices.Sorted(maps.Keys(mutants)) {
		w.add(number, mutants[number])
	}
	switchboard := checkSwitchboard()
	byFile := map[*program.File][]*knot{}
	for _, unit := range w.units {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		byFile[unit.File] = append(byFile[unit.File], w.verify(unit, switchboard)...)
	}
	for _, pkg := range loaded.Packages {
		if pkg.Folder != "" {
			w.weavePackage(pkg, byFile)
		}
	}
	for _, module := range w.plan.Modules {
		for name, text := range gotool.SwitchboardFiles() {
			w.files[path.Join(module, gotool.Switchboard, name)] = text
		}
	}
	maps.Copy(w.files, w.plan.Settings(""))
	return &engine.Weaving{Files: w.files, Alone: slices.Sorted(maps.Keys(w.alone)), Plan: w.plan}, nil
}

type weaver struct {
	project *gotool.Project
	sites   map[site]*knot
	units   []program.Unit
	byUnit  map[program.Unit][]*knot
	alone   map[int]bool
	files   map[string][]byte
	plan    *gotool.Plan
}

func (w *weaver) add(number int, placement Placement) {
	if !placement.woven {
		w.alone[number] = true
	}
	for _, chosen := range placement.choices {
		k := w.sites[chosen.site]
		if k == nil {
			k = &knot{site: chosen.site, number: len(w.sites)}
			if w.sites[chosen.site] = k; w.byUnit[k.unit] == nil {
				w.units = append(w.units, k.unit)
			}
			w.byUnit[k.unit], w.plan.Sites = append(w.byUnit[k.unit], k), append(w.plan.Sites, nil)
		}
		on := gotool.Switch{Site: k.number, Variant: 1, Value: chosen.text}
		if k.form != constantValue {
			k.replacements = append(k.replacements, chosen.text)
			on.Variant, on.Value = len(k.replacements), ""
		}
		w.plan.Sites[k.number], w.plan.Switches[number] = append(w.plan.Sites[k.number], number), append(w.plan.Switches[number], on)
	}
}

// verify checks a unit's woven form, and returns the sites that compile. The
// mutants of the others are left to the reference path.
func (w *weaver) verify(unit program.Unit, switchboard *types.Package) []*knot {
	knots := w.byUnit[unit]
	start, end := unit.File.Span(unit.Node())
	for len(knots) > 0 {
		added := imports{board: switchboard}
		woven := render(unit.File, added, knots, start, end)
		failures := unit.Check(added, program.Edit{Start: start, End: end, Text: woven.String()}).Errors
		if len(failures) == 0 {
			break
		}
		blamed := map[*knot]bool{}
		for _, failure := range failures {
			if k := woven.blame(failure.Offset); k != nil {
				blamed[k] = true
			}
		}
		knots = slices.DeleteFunc(knots, func(k *knot) bool {
			guilty := blamed[k] || len(blamed) == 0
			for _, number := range w.plan.Sites[k.number] {
				if guilty {
					w.alone[number] = true
				}
			}
			return guilty
		})
	}
	return knots
}

// checkSwitchboard returns the types of the switchboard's functions, which use no import.
func checkSwitchboard() *types.Package {
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range []string{"switchboard.go", "constants.go"} {
		file, _ := parser.ParseFile(positions, name, gotool.SwitchboardFiles()[name], parser.SkipObjectResolution)
		files = append(files, file)
	}
	settings, _ := parser.ParseFile(positions, "", "package switchboard; const sites = 1 << 24", 0)
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check(gotool.Switchboard, positions, append(files, settings), nil)
	return checked
}

func (w *weaver) weavePackage(pkg *program.Package, sites map[*program.File][]*knot) {
	if module, _ := w.project.Workspace.Relative(pkg.Module.Dir); !slices.Contains(w.plan.Modules, path.Clean(module)) {
		w.plan.Modules = append(w.plan.Modules, path.Clean(module))
	}
	joined := false
	for _, file := range pkg.Files {
		if len(file.Syntax.Decls) == 0 {
			continue
		}
		added := imports{board: boardOf(pkg)}
		knots := slices.Concat(sites[file], stepCounters(file), testMarkers(file, added))
		body := file.Offset(file.Syntax.Name.End())
		text := render(file, added, knots, body, len(file.Text)).String() + watchVariables(file)
		if file.Role != program.Code && !joined {
			text, joined = text+joinBoards(pkg, added), true
		}
		head := file.Text[:body]
		for _, name := range slices.Sorted(maps.Keys(added)) {
			if strings.Contains(text, name+".") {
				head += fmt.Sprintf("; import %s %q", name, added[name].Path())
			}
		}
		if head+text != file.Text {
			w.files[file.Path] = []byte(head + text)
		}
	}
	if pkg.InSuite && len(pkg.TestFiles()) > 0 {
		w.plan.Packages = append(w.plan.Packages, pkg.Package)
		w.plan.Unwatched[pkg.Folder] = slices.ContainsFunc(pkg.Linked(), changesOutsideState)
	}
}

// boardOf stands for the switchboard of a package's module.
func boardOf(pkg *program.Package) *types.Package {
	return types.NewPackage(path.Join(pkg.Module.Path, gotool.Switchboard), "switchboard")
}
