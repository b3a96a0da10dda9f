package suggest

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// driverName is that under which test files import the driver.
const driverName = "cupel_driver"

func moduleOf(pkg *types.Package) string { return pkg.Name() + " " + pkg.Path() }

// A spy rewrites one test file, so that it logs its calls into the project.
type spy struct {
	*program.File
	// code has where each file that is no test starts and ends.
	code [][2]token.Pos
	// opens and closes have the text to put at each offset.
	opens, closes map[int]string
	// known has the statements that make the functions known to the replay.
	known map[string]bool
}

func spyOn(loaded *program.Program, file *program.File, driver string) []byte {
	s := &spy{File: file, opens: map[int]string{}, closes: map[int]string{}, known: map[string]bool{}}
	for _, other := range loaded.Files {
		if other.Role == program.Code {
			s.code = append(s.code, [2]token.Pos{other.Syntax.FileStart, other.Syntax.FileEnd})
		}
	}
	for at := range file.Cursor.Preorder((*ast.Ident)(nil)) {
		name := at.Node().(*ast.Ident)
		used := file.Package.Info.Uses[name]
		if used == nil || !slices.ContainsFunc(s.code, func(span [2]token.Pos) bool { return span[0] <= used.Pos() && used.Pos() < span[1] }) {
			continue
		}
		selector, selected := at.Parent().Node().(*ast.SelectorExpr)
		if selected = selected && selector.Sel == name; selected {
			at = at.Parent()
		}
		switch function, _ := used.(*types.Func); {
		case function == nil:
			s.setting(used, at.Node(), at.Parent().Node())
		case function.Signature().Recv() == nil:
			s.function(name, function, at.Node(), at.Parent().Node())
		case selected:
			s.method(selector, function)
		}
	}
	var text strings.Builder
	from := 0
	// No line moves, as tests may print their own.
	s.closes[file.Offset(file.Syntax.Name.End())] = fmt.Sprintf("; import %s %q", driverName, driver)
	for _, offset := range slices.Sorted(maps.Keys(lo.Assign(s.opens, s.closes))) {
		text.WriteString(file.Text[from:offset] + s.closes[offset] + s.opens[offset])
		from = offset
	}
	known := strings.Join(slices.Sorted(maps.Keys(s.known)), "\n")
	return fmt.Appendf(nil, "%s%s\nvar _ = %s.Type\n\nfunc init() {\n%s\n}\n", text.String(), file.Text[from:], driverName, known)
}

// wrap puts text around a node, and around whatever wraps a node within it.
func (s *spy) wrap(n ast.Node, open, shut string) {
	start, end := s.Span(n)
	s.opens[start], s.closes[end] = open+s.opens[start], s.closes[end]+shut
}

func (s *spy) text(n ast.Node) string {
	start, end := s.Span(n)
	return s.Text[start:end]
}

func (s *spy) function(name *ast.Ident, function *types.Func, use, parent ast.Node) {
	key, expression, arguments := function.Name(), s.text(use), ""
	if instance, generic := s.Package.Info.Instances[name]; generic {
		written, spelled := s.typeArguments(instance)
		call, called := parent.(*ast.CallExpr)
		if !spelled || !called || call.Fun != use {
			return
		}
		arguments = written
		key += "[" + strings.Join(lo.Map(slices.Collect(instance.TypeArgs.Types()), func(t types.Type, _ int) string {
			return types.TypeString(t, func(pkg *types.Package) string { return "<" + moduleOf(pkg) + ">" })
		}), ", ") + "]"
	}
	s.wrap(use, fmt.Sprintf("%s.Spy(%q, %q, %q, ", driverName, s.Path, moduleOf(function.Pkg()), key), arguments+")")
	s.known[fmt.Sprintf("%s.Function(%q, %q, %s%s)", driverName, moduleOf(function.Pkg()), key, expression, arguments)] = true
}

// setting lets cases set a plain variable of the project's, if this test does.
func (s *spy) setting(variable types.Object, use, parent ast.Node) {
	assignment, assigns := parent.(*ast.AssignStmt)
	_, plain := variable.Type().Underlying().(*types.Basic)
	if assigns && plain && variable.Parent() == variable.Pkg().Scope() && slices.ContainsFunc(assignment.Lhs, func(side ast.Expr) bool { return side == use }) {
		s.known[fmt.Sprintf("%s.Setting(%q, %q, &%s)", driverName, moduleOf(variable.Pkg()), variable.Name(), s.text(use))] = true
	}
}

// typeArguments spells those of an instance, if they can be named anywhere in the file.
func (s *spy) typeArguments(instance types.Instance) (string, bool) {
	ok := true
	var isGlobal func(types.Type) bool
	isGlobal = func(t types.Type) bool {
		switch t := types.Unalias(t).(type) {
		case *types.Map:
			return isGlobal(t.Key()) && isGlobal(t.Elem())
		case interface{ Elem() types.Type }:
			return isGlobal(t.Elem())
		case *types.Named:
			name := t.Obj()
			return name.Pkg() == nil || name.Parent() == name.Pkg().Scope() && t.TypeArgs() == nil && (name.Exported() || name.Pkg() == s.Types)
		case *types.Interface:
			return t.Empty()
		}
		_, basic := t.(*types.Basic)
		return basic
	}
	qualify := func(pkg *types.Package) string {
		imported := slices.ContainsFunc(s.Syntax.Imports, func(spec *ast.ImportSpec) bool {
			return spec.Name == nil && spec.Path.Value == strconv.Quote(pkg.Path())
		})
		ok = ok && (imported || pkg == s.Types)
		return lo.Ternary(pkg == s.Types, "", pkg.Name())
	}
	all := slices.Collect(instance.TypeArgs.Types())
	written := "[" + strings.Join(lo.Map(all, func(t types.Type, _ int) string { return types.TypeString(t, qualify) }), ", ") + "]"
	return written, ok && lo.EveryBy(all, isGlobal)
}

func (s *spy) method(selector *ast.SelectorExpr, method *types.Func) {
	receiver := s.TypeOf(selector.X)
	if !receiver.IsValue() {
		return
	}
	// A method on a pointer must get the variable itself, not a copy.
	byAddress := types.NewMethodSet(receiver.Type).Lookup(method.Pkg(), method.Name()) == nil
	s.wrap(selector.X, driverName+".On("+lo.Ternary(byAddress, "&", ""), ")")
	s.wrap(selector, fmt.Sprintf("%s.Method(%q, %q, ", driverName, s.Path, method.Name()), ")")
	owner := method.Signature().Recv().Type()
	if pointer, is := owner.(*types.Pointer); is {
		owner = pointer.Elem()
	}
	if named, is := owner.(*types.Named); is && !method.Exported() && named.TypeParams() == nil && !types.IsInterface(named) {
		s.known[fmt.Sprintf("%s.Unexported(%q, (*%s).%[2]s)", driverName, method.Name(), named.Obj().Name())] = true
	}
}

// server returns a test file of a package itself that names what it exports, and serves the replay.
func server(pkg *program.Package, driver, switches string, boards []string) []byte {
	var imports, uses, known strings.Builder
	for i, board := range boards {
		fmt.Fprintf(&imports, "cupel_board%d %q\n", i, board)
		fmt.Fprintf(&uses, ", cupel_board%d.Board{}", i)
	}
	for _, file := range pkg.Files {
		for _, name := range file.Types.Scope().Names() {
			object := file.Types.Scope().Lookup(name)
			if file.Role != program.Code || !object.Exported() || object.Pos() < file.Syntax.FileStart || object.Pos() > file.Syntax.FileEnd {
				continue
			}
			switch t := object.Type().(type) {
			case *types.Signature:
				if _, declared := object.(*types.Func); declared && t.TypeParams() == nil {
					fmt.Fprintf(&known, "%s.Function(%q, %q, %[3]s)\n", driverName, moduleOf(file.Types), name)
				}
			case *types.Named:
				if t.Obj() == object && t.TypeParams() == nil && t.NumMethods() > 0 {
					fmt.Fprintf(&known, "%s.Type((*%s)(nil))\n", driverName, name)
				}
			}
		}
	}
	return fmt.Appendf(nil, `package %s

import (
cupel_testing "testing"
%s %q
%s)

func %s(cupel_t *cupel_testing.T) {
%s
if err := %[2]s.Serve(%[7]q, map[int]string{%s}%s); err != nil {
cupel_t.Fatal(err)
}
}
`, pkg.Name, driverName, driver, imports.String(), serverTest, known.String(), pkg.Module.Path, switches, uses.String())
}
