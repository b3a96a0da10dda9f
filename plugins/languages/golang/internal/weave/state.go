package weave

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// watchVariables shows the harness the package-level variables that a file
// declares, and those from outside the project that it uses.
func watchVariables(file *program.File) string {
	var addresses []string
	for _, declaration := range file.Syntax.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			for _, name := range spec.(*ast.ValueSpec).Names {
				if name.Name != "_" {
					addresses = append(addresses, fmt.Sprintf("%q, &%[1]s", name.Name))
				}
			}
		}
	}
	visitOutside(file, file.Syntax, func(qualifier string, object types.Object) {
		name, watched := object.Name(), isVariable(object)
		if _, isFunction := object.(*types.Func); isFunction && object.Pkg().Path() == "flag" {
			// That is all the state that its functions have.
			name, watched = "CommandLine", true
		}
		if address := fmt.Sprintf("%q, &%s.%[1]s", name, qualifier); watched && qualifier != "C" && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	})
	if len(addresses) == 0 {
		return ""
	}
	return fmt.Sprintf("\nfunc init() { %s.Watch(func() []interface{} { return []interface{}{%s} }) }\n", board, strings.Join(addresses, ", "))
}

func isVariable(object types.Object) bool {
	_, ok := object.(*types.Var)
	return ok
}

// visitOutside visits each qualified name from outside the project.
func visitOutside(file *program.File, within ast.Node, visit func(qualifier string, object types.Object)) {
	uses := file.Package.Info.Uses
	for n := range ast.Preorder(within) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			qualifier, _ := selector.X.(*ast.Ident)
			if imported, ok := uses[qualifier].(*types.PkgName); ok && file.Package.IsOutside(imported.Imported().Path()) && uses[selector.Sel] != nil {
				visit(qualifier.Name, uses[selector.Sel])
			}
		}
	}
}

// changesOutsideState reports whether a package may keep state where the
// harness can't see it: in C, by unsafe means, or through anything not known to be harmless.
func changesOutsideState(pkg, tested *program.Package) bool {
	if pkg.Folder == "" || len(pkg.CgoFiles) > 0 || slices.Contains(pkg.Imports, "unsafe") {
		return true
	}
	return slices.ContainsFunc(pkg.Files, func(file *program.File) bool {
		linked := file.Role == program.Code || pkg == tested
		return linked && (file.Embedded || usesUnknown(file))
	})
}

func usesUnknown(file *program.File) bool {
	for at := range file.Cursor.Preorder((*ast.Ident)(nil)) {
		object := file.Package.Info.Uses[at.Node().(*ast.Ident)]
		if object == nil || object.Pkg() == nil || object.Pkg() == file.Types || !file.Package.IsOutside(object.Pkg().Path()) || runsInNoTest(file, at) {
			continue
		}
		// The harness is not shown a variable that came by a dot import.
		_, qualified := at.Parent().Node().(*ast.SelectorExpr)
		if !isHarmless(object) || !qualified && isVariable(object) && object.Parent() == object.Pkg().Scope() {
			return true
		}
	}
	return false
}

// runsInNoTest reports whether a name is used in a benchmark, or called only as the program starts.
func runsInNoTest(file *program.File, name inspector.Cursor) bool {
	if name.ParentEdgeKind() == edge.SelectorExpr_Sel {
		name = name.Parent()
	}
	starting := name.ParentEdgeKind() == edge.CallExpr_Fun
	for around := range name.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		function, declared := around.Node().(*ast.FuncDecl)
		if declared && function.Recv == nil && file.Role != program.Code && strings.HasPrefix(function.Name.Name, "Benchmark") {
			return true
		}
		starting = starting && declared && function.Recv == nil && function.Name.Name == "init"
	}
	return starting
}
