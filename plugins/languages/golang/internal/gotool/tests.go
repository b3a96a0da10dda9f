package gotool

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Test is the declaration of a test, fuzz target or example.
type Test struct {
	Name, File    string
	Line, EndLine int
}

// Tests returns those of a file, as far as it parses.
func Tests(file string, text []byte) []Test {
	positions := token.NewFileSet()
	syntax, _ := parser.ParseFile(positions, file, text, parser.SkipObjectResolution)
	var tests []Test
	for _, declaration := range syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && IsTest(function) {
			first, last := positions.PositionFor(function.Pos(), false), positions.PositionFor(function.End(), false)
			tests = append(tests, Test{function.Name.Name, file, first.Line, last.Line})
		}
	}
	return tests
}

// IsTest reports whether go test takes a function of a test file for a test,
// a fuzz target or an example.
func IsTest(function *ast.FuncDecl) bool {
	if function.Recv != nil || function.Body == nil || function.Type.Results.NumFields() > 0 {
		return false
	}
	named := func(prefix string) bool {
		rest, ok := strings.CutPrefix(function.Name.Name, prefix)
		next, _ := utf8.DecodeRuneInString(rest)
		return ok && !unicode.IsLower(next)
	}
	switch function.Type.Params.NumFields() {
	case 0:
		return named("Example")
	case 1:
		takes := pointee(function.Type.Params.List[0].Type)
		return named("Test") && takes == "T" || named("Fuzz") && takes == "F"
	}
	return false
}

func pointee(parameter ast.Expr) string {
	if pointer, ok := parameter.(*ast.StarExpr); ok {
		switch name := pointer.X.(type) {
		case *ast.Ident:
			return name.Name
		case *ast.SelectorExpr:
			return name.Sel.Name
		}
	}
	return ""
}
