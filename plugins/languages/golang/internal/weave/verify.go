package weave

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// verify checks a unit's woven form, and takes sites out until it compiles.
func verify(unit program.Unit, knots []*knot, switchboard *types.Package) (sound, faulty []*knot) {
	start, end := unit.File.Span(unit.Node())
	for len(knots) > 0 {
		added := imports{board: switchboard}
		woven := render(unit.File, added, knots, start, end)
		failures := unit.Check(added, program.Edit{Start: start, End: end, Text: woven.String()}).Errors
		if len(failures) == 0 {
			break
		}
		before := len(faulty)
		for _, failure := range failures {
			if k := woven.blame(failure.Offset); k != nil {
				faulty = append(faulty, k)
			}
		}
		if len(faulty) == before {
			return nil, append(faulty, knots...)
		}
		knots = slices.DeleteFunc(knots, func(k *knot) bool { return slices.Contains(faulty, k) })
	}
	return knots, faulty
}

// checkSwitchboard returns the types of what sites call. Those need no import.
func checkSwitchboard() *types.Package {
	positions, sources := token.NewFileSet(), gotool.SwitchboardFiles()
	var files []*ast.File
	for _, name := range []string{"switchboard.go", "constants.go", "settings.go"} {
		file, _ := parser.ParseFile(positions, name, sources[name], parser.SkipObjectResolution)
		files = append(files, file)
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check(gotool.Switchboard, positions, files, nil)
	return checked
}
