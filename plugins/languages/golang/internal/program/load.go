package program

import (
	"cmp"
	"context"
	"go/token"
	"go/types"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// Load reads the suite's packages, those that they import, and those of some
// further files. The go command compiles only what lies outside the project.
func Load(ctx context.Context, project *gotool.Project, files []string) (*Program, error) {
	l := &loader{project: project, byDir: map[string]*Package{}, Program: &Program{
		Files: map[string]*File{}, Excluded: map[string]bool{}, positions: token.NewFileSet(),
		sizes: types.SizesFor("gc", cmp.Or(process.Getenv(project.Environ, "GOARCH"), runtime.GOARCH)),
	}}
	for _, target := range project.Targets {
		if err := l.list(ctx, target, true); err != nil {
			return nil, err
		}
	}
	for _, target := range l.remainder(files) {
		// The files of a module that does not load are left without mutants, and named.
		if err := l.list(ctx, target, false); err != nil && ctx.Err() != nil {
			return nil, err
		}
	}
	for _, pkg := range l.listed {
		if err := l.parse(pkg); err != nil {
			return nil, err
		}
	}
	l.markEmbedded()
	l.checkAll(l.listed)
	return l.Program, nil
}

type loader struct {
	*Program
	project *gotool.Project
	listed  []*Package
	byDir   map[string]*Package
}

// remainder returns targets for the files whose packages the suite does not reach.
func (l *loader) remainder(files []string) []gotool.Target {
	var targets []gotool.Target
	for _, file := range files {
		target, ok := l.project.TargetOf(path.Dir(file))
		if !ok || l.byDir[l.project.Path(path.Dir(file))] != nil {
			continue
		}
		switch i := slices.IndexFunc(targets, func(other gotool.Target) bool { return other.Dir == target.Dir }); {
		case i < 0:
			targets = append(targets, target)
		case !slices.Contains(targets[i].Patterns, target.Patterns[0]):
			targets[i].Patterns = append(targets[i].Patterns, target.Patterns[0])
		}
	}
	return targets
}

func (l *loader) list(ctx context.Context, target gotool.Target, isSuite bool) error {
	args := []string{"-deps"}
	if isSuite {
		args = append(args, "-test")
	}
	listed, err := l.project.List(ctx, target, append(args, target.Patterns...)...)
	if err != nil {
		return err
	}
	sources, shared := map[string]*Package{}, newOutside(l.positions)
	for _, next := range listed {
		if !asPlain(next) || next.Dir == "" {
			continue
		}
		if next.Folder == "" && !slices.ContainsFunc(next.Imports, func(path string) bool { return sources[path] != nil }) {
			continue
		}
		pkg := l.byDir[next.Dir]
		if pkg == nil {
			pkg = &Package{Package: next, outside: shared}
			l.byDir[next.Dir], l.listed = pkg, append(l.listed, pkg)
		}
		// Modules that share a package must agree on the types from outside.
		shared = l.merge(shared, pkg.outside)
		if inSuite := isSuite && !next.DepOnly && next.Folder != ""; pkg.sources == nil || inSuite && !pkg.InSuite {
			pkg.Package, pkg.InSuite, pkg.sources = next, inSuite, sources
		}
		sources[next.ImportPath] = pkg
	}
	return l.export(ctx, target, sources, shared)
}

// asPlain turns a package as it is built for another's tests into the plain
// one. It is false for what exists only in a test binary.
func asPlain(listed *gotool.Package) bool {
	plain := func(path string) string {
		path, _, _ = strings.Cut(path, " [")
		return path
	}
	listed.ImportPath = plain(listed.ImportPath)
	for i, path := range listed.Imports {
		listed.Imports[i] = plain(path)
	}
	if listed.ForTest != "" {
		return listed.ImportPath != listed.ForTest && listed.ImportPath != listed.ForTest+"_test"
	}
	return listed.Name != "main" || !strings.HasSuffix(listed.ImportPath, ".test") || strings.HasSuffix(listed.Dir, ".test")
}

func (l *loader) merge(a, b *outside) *outside {
	if a != b {
		b.learn(a.exports)
		for _, pkg := range l.listed {
			if pkg.outside == a {
				pkg.outside = b
			}
		}
	}
	return b
}

// export has the go command compile the outside packages that the sources
// import, and run cgo for the sources that use it.
func (l *loader) export(ctx context.Context, target gotool.Target, sources map[string]*Package, into *outside) error {
	var imports, usingC []string
	for path, pkg := range sources {
		imports = append(imports, pkg.Imports...)
		if pkg.InSuite {
			imports = slices.Concat(imports, pkg.TestImports, pkg.XTestImports)
		}
		if len(pkg.CgoFiles) > 0 && len(pkg.CompiledGoFiles) == 0 {
			usingC = append(usingC, path)
		}
	}
	slices.Sort(imports)
	imports = slices.DeleteFunc(slices.Compact(imports), func(path string) bool {
		return path == "C" || sources[path] != nil || into.exports[path] != ""
	})
	err := l.each(ctx, target, "-export", imports, func(listed *gotool.Package) { into.exports[listed.ImportPath] = listed.Export })
	if err != nil {
		return err
	}
	return l.each(ctx, target, "-compiled", usingC, func(listed *gotool.Package) {
		sources[listed.ImportPath].CompiledGoFiles = listed.CompiledGoFiles
	})
}

func (l *loader) each(ctx context.Context, target gotool.Target, flag string, paths []string, visit func(*gotool.Package)) error {
	// A command line on Windows has 32,000 characters.
	for some := range slices.Chunk(paths, 300) {
		listed, err := l.project.List(ctx, target, append([]string{flag}, some...)...)
		if err != nil {
			return err
		}
		for _, next := range listed {
			visit(next)
		}
	}
	return nil
}
