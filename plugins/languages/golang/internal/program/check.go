package program

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"go/version"
	"reflect"
	"runtime"
	"slices"
)

// checkAll checks the code of all packages, and then adds their tests to them.
// Tests may import what imports their own package, so they can't come sooner.
func (p *Program) checkAll(packages []*Package) {
	checkers := map[*Package]*types.Checker{}
	for _, pkg := range packages {
		pkg.types = types.NewPackage(pkg.ImportPath, pkg.Name)
		pkg.Info = &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
		}
	}
	var checkCode func(*Package)
	checkCode = func(pkg *Package) {
		if pkg == nil || checkers[pkg] != nil {
			return
		}
		checkers[pkg] = types.NewChecker(p.config(pkg, pkg.record), p.positions, pkg.types, pkg.Info)
		for _, path := range pkg.Imports {
			checkCode(pkg.sources[path])
		}
		pkg.check(checkers[pkg], pkg.types, Code)
		p.Packages = append(p.Packages, pkg)
	}
	for _, pkg := range packages {
		checkCode(pkg)
	}
	for _, pkg := range packages {
		pkg.check(checkers[pkg], pkg.types, Test)
		external := types.NewPackage(pkg.ImportPath+"_test", pkg.Name+"_test")
		pkg.check(types.NewChecker(p.config(pkg, pkg.record), p.positions, external, pkg.Info), external, ExternalTest)
	}
}

func (p *Package) check(checker *types.Checker, into *types.Package, role Role) {
	var files []*ast.File
	if role == Code && p.cgo != nil {
		files = append(files, p.cgo)
	}
	for _, file := range p.Files {
		if file.Role == role {
			files, file.Types = append(files, file.Syntax), into
		}
	}
	// Errors go to record.
	_ = checker.Files(files)
}

func (p *Package) record(failure types.Error) {
	for _, file := range p.Files {
		if file.Syntax.FileStart <= failure.Pos && failure.Pos <= file.Syntax.FileEnd {
			file.Errors = append(file.Errors, Error{file.Offset(failure.Pos), failure.Msg})
		}
	}
}

func (p *Program) config(pkg *Package, report func(types.Error)) *types.Config {
	config := &types.Config{Importer: importer(pkg.importPackage), Sizes: p.sizes, GoVersion: pkg.language(), Error: func(err error) {
		if failure := (types.Error{}); errors.As(err, &failure) {
			report(failure)
		}
	}}
	if pkg.cgo != nil {
		// This field gives the names of "C" their true types, and is not exported.
		field := reflect.ValueOf(config).Elem().FieldByName("go115UsesCgo")
		*(*bool)(field.Addr().UnsafePointer()) = true
	}
	return config
}

// language returns the version of Go that the package is written in.
func (p *Package) language() string {
	if p.Module == nil || p.Module.GoVersion == "" {
		return "go1.16"
	}
	if declared := version.Lang("go" + p.Module.GoVersion); version.Compare(declared, version.Lang(runtime.Version())) <= 0 {
		return declared
	}
	// The type checker refuses a version that is newer than itself.
	return ""
}

// checkPackage reports whether an edit leaves a file's package, and its own
// tests, without a new error. It is for edits that change a type.
func (f *File) checkPackage(edit Edit) bool {
	edited, err := parser.ParseFile(f.program.positions, "", f.Text[:edit.Start]+edit.Text+f.Text[edit.End:], parseMode)
	if err != nil {
		return false
	}
	pkg, files, allowed := f.Package, []*ast.File{edited, f.Package.cgo}, len(f.Errors)
	for _, other := range pkg.Files {
		if other != f && other.Role != ExternalTest {
			files, allowed = append(files, other.Syntax), allowed+len(other.Errors)
		}
	}
	files = slices.DeleteFunc(files, func(file *ast.File) bool { return file == nil })
	_, _ = f.program.config(pkg, func(types.Error) { allowed-- }).Check(pkg.ImportPath, f.program.positions, files, nil)
	return allowed >= 0
}
