package rapid

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// A declaration is one at the top of a file. Names are written as package.Name.
type declaration struct {
	declares, mentions []string
	// test is its ID, if it is one.
	test        string
	hasProperty bool
}

func declarations(in *gotool.Package, file string, source []byte) []*declaration {
	syntax, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	// The properties of a file that does not parse must not go missing in silence.
	if err != nil && bytes.Contains(source, []byte(importPath)) {
		return []*declaration{{test: in.Folder + ":Test", hasProperty: true}}
	}
	picked, imports := properties(syntax), map[string]string{}
	for _, imported := range syntax.Imports {
		full := strings.Trim(imported.Path.Value, "\"`")
		imports[cmp.Or(imported.Name, ast.NewIdent(path.Base(full))).Name] = full
	}
	var all []*declaration
	for _, node := range syntax.Decls {
		d := &declaration{hasProperty: slices.ContainsFunc(picked, func(property ast.Expr) bool {
			return node.Pos() <= property.Pos() && property.Pos() < node.End()
		})}
		for _, name := range declaredBy(node) {
			d.declares = append(d.declares, in.ImportPath+"."+name)
		}
		ast.Inspect(node, func(inner ast.Node) bool {
			if selector, ok := inner.(*ast.SelectorExpr); ok {
				d.mentions = append(d.mentions, imports[types.ExprString(selector.X)]+"."+selector.Sel.Name)
			} else if name, ok := inner.(*ast.Ident); ok {
				d.mentions = append(d.mentions, in.ImportPath+"."+name.Name)
			}
			return true
		})
		if function, ok := node.(*ast.FuncDecl); ok && strings.HasSuffix(file, "_test.go") && gotool.IsTest(function) {
			d.test = in.Folder + ":" + function.Name.Name
		}
		all = append(all, d)
	}
	return all
}

// declaredBy counts a method as its type too, since a suite runs methods that no code names.
func declaredBy(node ast.Decl) (names []string) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv.NumFields() > 0 {
			receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), "[")
			names = append(names, receiver)
		}
		return append(names, node.Name.Name)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				for _, name := range values.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// testsThatReach goes by names alone, so it may take an ordinary test too.
func testsThatReach(all []*declaration) []string {
	mentionedBy, reached := map[string][]*declaration{}, map[*declaration]bool{}
	for _, d := range all {
		for _, name := range d.mentions {
			mentionedBy[name] = append(mentionedBy[name], d)
		}
	}
	var tests []string
	queue := slices.DeleteFunc(slices.Clone(all), func(d *declaration) bool { return !d.hasProperty })
	for ; len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !reached[d] {
			if reached[d] = true; d.test != "" {
				tests = append(tests, d.test)
			}
			for _, name := range d.declares {
				queue = append(queue, mentionedBy[name]...)
			}
		}
	}
	return tests
}
