package weave

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// weaveTest is the weaving's WeaveTest. To check the file's types would take longer than most
// tests, so it is woven from its syntax, and the plan gives up what needs more.
func (w *weaver) weaveTest(name string, text []byte) ([]byte, error) {
	if !strings.HasSuffix(name, "_test.go") {
		return text, nil
	}
	old := w.Program.Files[name]
	file, err := w.Program.Reread(name, text)
	if err != nil {
		return nil, err
	}
	pkg := file.Package
	if !slices.Contains(w.plan.Packages, pkg.Package) {
		w.plan.Packages = append(w.plan.Packages, pkg.Package)
	}
	w.plan.Unwatched[pkg.Folder], w.plan.Ginkgo[pkg.Folder] = true, usesGinkgo(pkg)

	// A constant that changes in the code and not in the test would fail a test that the real mutant passes.
	namesConstant := file.MayNameConstant()
	for _, k := range w.sites {
		if k.unit.File == old || namesConstant && k.form == constantValue {
			w.Alone = lo.Union(w.Alone, k.mutants)
		}
	}
	tests := *pkg
	tests.Files = lo.Filter(pkg.Files, func(file *program.File, _ int) bool { return file.Role != program.Code })
	return lo.ValueOr(writePackage(&tests, w.byFile), name, text), nil
}
