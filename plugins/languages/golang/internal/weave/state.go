package weave

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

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
					addresses = append(addresses, "&"+name.Name)
				}
			}
		}
	}
	visitOutside(file, file.Syntax, func(qualifier string, object types.Object) {
		if address := "&" + qualifier + "." + object.Name(); isVariable(object) && qualifier != "C" && !slices.Contains(addresses, address) {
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

var (
	// setter matches functions of the standard library whose effect outlasts a test.
	setter = regexp.MustCompile(`^(flag|expvar|os/exec|os/signal|syscall|plugin)\.|^math/rand\.([^N]|No)|` +
		`\.(Set[A-Z].*|Register.*|Handle|HandleFunc|Default|AddExtensionType|GOMAXPROCS|LockOSThread|AfterFunc|AddCleanup|StartProcess)$`)
	// stateless matches the libraries for assertions.
	stateless = regexp.MustCompile(`^github\.com/(stretchr/testify|google/go-cmp|matryer/is|frankban/quicktest)|^gotest\.tools`)
)

// changesOutsideState reports whether a package may keep state where the
// harness can't see it: in C, in another module, through a setter, or by unsafe means.
func changesOutsideState(pkg, tested *program.Package) bool {
	changes := pkg.Folder == "" || len(pkg.CgoFiles) > 0 || slices.Contains(pkg.Imports, "unsafe")
	for _, file := range pkg.Files {
		if file.Role != program.Code && pkg != tested {
			continue
		}
		changes = changes || file.Embedded
		for _, declaration := range file.Syntax.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && runsInNoTest(file, function) {
				continue
			}
			visitOutside(file, declaration, func(_ string, object types.Object) {
				if _, isFunction := object.(*types.Func); isFunction {
					path := object.Pkg().Path()
					first, _, _ := strings.Cut(path, "/")
					changes = changes || strings.Contains(first, ".") && !stateless.MatchString(path) || setter.MatchString(path+"."+object.Name())
				}
			})
		}
	}
	return changes
}

func runsInNoTest(file *program.File, function *ast.FuncDecl) bool {
	name := function.Name.Name
	return function.Recv == nil && (name == "init" || file.Role != program.Code && strings.HasPrefix(name, "Benchmark"))
}
