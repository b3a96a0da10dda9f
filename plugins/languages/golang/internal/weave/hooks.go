package weave

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// harness is the name under which woven tests import the harness.
const harness = "cupel_harness"

// entryMarker reaches a site whenever a function is entered.
func entryMarker(offset, site int) *knot {
	return insertion(offset, fmt.Sprintf("%s.At(%d);", board, site))
}

// stepCounters count the turns of each loop that a mutant, wherever it is, could make endless.
func stepCounters(file *program.File) []*knot {
	const step = board + ".Step();"
	var knots []*knot
	for at := range file.Cursor.Preorder((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.BranchStmt)(nil)) {
		switch n := at.Node().(type) {
		case *ast.ForStmt:
			knots = append(knots, insertion(file.Offset(n.Body.Lbrace)+1, step))
		case *ast.RangeStmt:
			if !isCollection(file.TypeOf(n.X).Type) {
				knots = append(knots, insertion(file.Offset(n.Body.Lbrace)+1, step))
			}
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				knots = append(knots, insertion(file.Offset(n.Pos()), step))
			}
		}
	}
	return knots
}

// isCollection reports whether a range over a type is sure to end.
func isCollection(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Slice, *types.Array, *types.Pointer, *types.Map:
		return true
	case *types.Basic:
		return t.Info()&types.IsString != 0
	}
	return false
}

// testMarkers make each test tell the harness when it begins and ends.
func testMarkers(file *program.File, added imports) []*knot {
	if file.Role == program.Code {
		return nil
	}
	added[harness] = types.NewPackage(boardOf(file.Package).Path()+"/harness", "harness")
	var knots []*knot
	for _, declaration := range file.Syntax.Decls {
		test, ok := declaration.(*ast.FuncDecl)
		if ok && test.Recv != nil {
			knots = append(knots, lo.Compact([]*knot{methodMarker(file, test)})...)
		}
		if !ok || !gotool.IsTest(test) {
			continue
		}
		marker := fmt.Sprintf("defer %s.Example(%q)();", harness, test.Name.Name)
		for _, parameter := range test.Type.Params.List {
			name := "cupel_t"
			switch {
			case len(parameter.Names) == 0:
				knots = append(knots, insertion(file.Offset(parameter.Pos()), name+" "))
			case parameter.Names[0].Name == "_":
				knots, name = append(knots, insertion(file.Offset(parameter.Pos()), name)), name+"_"
			default:
				name = parameter.Names[0].Name
			}
			marker = fmt.Sprintf("%s.Test(%s, %q);", harness, name, test.Name.Name) + guard(name)
		}
		knots = append(knots, insertion(file.Offset(test.Body.Lbrace)+1, marker))
	}
	for at := range file.Cursor.Preorder((*ast.FuncLit)(nil)) {
		literal := at.Node().(*ast.FuncLit)
		if list := literal.Type.Params.List; len(list) > 0 && len(list[0].Names) == 1 && list[0].Names[0].Name != "_" && isSubtest(file.TypeOf(literal).Type) {
			knots = append(knots, insertion(file.Offset(literal.Body.Lbrace)+1, guard(list[0].Names[0].Name)))
		}
	}
	return knots
}

func guard(name string) string { return fmt.Sprintf("defer %s.Guard(%s)();", harness, name) }

func isSubtest(function types.Type) bool {
	signature, ok := function.(*types.Signature)
	return ok && signature.Params().Len() == 1 && signature.Params().At(0).Type().String() == "*testing.T"
}

// joinBoards hands the harness the switchboard of each module in the test
// binary, and lets it run the tests if the package leaves that open.
func joinBoards(pkg *program.Package, added imports) string {
	var modules, boards []string
	for _, linked := range pkg.Linked() {
		if linked.Folder != "" && !slices.Contains(modules, linked.Module.Path) {
			modules, boards = append(modules, linked.Module.Path), append(boards, added.name(boardOf(linked))+".Board{}")
		}
	}
	text := fmt.Sprintf("\nfunc init() { %s.Join(%s) }\n", harness, strings.Join(boards, ", "))
	if usesGinkgo(pkg) {
		text += specMarkers(added)
	}
	if !hasTestMain(pkg) {
		text += fmt.Sprintf("\nfunc TestMain(m *%s.M) { %s.Main(m.Run) }\n", added.name(types.NewPackage("testing", "testing")), harness)
	}
	return text
}

func hasTestMain(pkg *program.Package) bool {
	return slices.ContainsFunc(pkg.Files, func(file *program.File) bool { return file.Types.Scope().Lookup("TestMain") != nil })
}
