package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/cupel/cupel/engine"
)

// importers finds the importers of a file's package, and its neighbours that use what it declares.
func importers(project engine.Tree, file string) func(user string, text []byte) bool {
	dir, importPath := path.Dir(file), ""
	for root := dir; importPath == ""; root = path.Dir(root) {
		text, _ := project.ReadFile(path.Join(root, "go.mod")) // Most folders have none.
		if module := modfile.ModulePath(text); module != "" || root == "." {
			importPath = `"` + path.Join(module, strings.TrimPrefix(dir+"/", root+"/")) + `"`
		}
	}
	source, _ := project.ReadFile(file) // Without it, every neighbour counts.
	names := declaredNames(source)
	declared := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	// Methods and init functions run without being named.
	unnamed := len(names) == 0 || slices.Contains(names, "init")
	return func(user string, text []byte) bool {
		if path.Dir(user) == dir {
			return unnamed || declared.Match(lineComment.ReplaceAll(text, nil))
		}
		return bytes.Contains(text, []byte(importPath)) && (unnamed || declared.Match(text))
	}
}

var lineComment = regexp.MustCompile(`(?m)^\s*//.*`)

// declaredNames returns what a file declares at its top level, without methods.
func declaredNames(source []byte) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", string(source), parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	var names []string
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		}
		return false
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}
