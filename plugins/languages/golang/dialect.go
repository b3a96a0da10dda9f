package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// A node's kind is the name of its type in go/ast, and its field that of the
// field that holds it.
var dialect = &pattern.Dialect{
	Parse: parseSnippet,
	Expression: func(n *pattern.Node) bool {
		return strings.HasSuffix(n.Kind, "Expr") || strings.HasSuffix(n.Kind, "Lit") || strings.HasSuffix(n.Kind, "Type") || n.Is("Ident")
	},
	Statement: func(n *pattern.Node) bool { return strings.HasSuffix(n.Kind, "Stmt") },
	Levels: []pattern.Level{
		binary("||"),
		binary("&&"),
		binary("==", "!=", "<", "<=", ">", ">="),
		binary("+", "-", "|", "^"),
		binary("*", "/", "%", "<<", ">>", "&", "&^"),
		{Side: pattern.Right, Of: []string{"UnaryExpr", "StarExpr"}},
		{Side: pattern.Left, Of: []string{"CallExpr", "SelectorExpr", "IndexExpr", "IndexListExpr", "SliceExpr", "TypeAssertExpr"}},
	},
}

func binary(operators ...string) pattern.Level {
	level := pattern.Level{Side: pattern.Left}
	for _, operator := range operators {
		level.Of = append(level.Of, "BinaryExpr "+operator)
	}
	return level
}

func parseSnippet(code string) (*pattern.Node, error) {
	source := "package p; func _() {\n" + code + "\n}"
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
	if list := scanner.ErrorList(nil); errors.As(err, &list) {
		return nil, errors.New(list[0].Msg)
	}
	root, _ := inspector.New([]*ast.File{file}).Root().FirstChild()
	top := newTree(root, source).root.Named()
	statements := top[1].Child("Body").Named()
	if len(top) != 2 || len(statements) != 1 {
		return nil, errors.New("it is not one expression or one statement")
	}
	only := statements[0]
	if only.Is("ExprStmt") {
		only = only.Children[0]
	}
	only.Parent, only.Field = nil, ""
	return only, nil
}

// A tree is a file as patterns see it.
type tree struct {
	root    *pattern.Node
	cursors map[*pattern.Node]inspector.Cursor

	source string
	base   token.Pos
	// tokens are those that have yet to be given to a node.
	tokens []*pattern.Node
}

func newTree(file inspector.Cursor, source string) *tree {
	t := &tree{cursors: map[*pattern.Node]inspector.Cursor{}, source: source, base: file.Node().(*ast.File).FileStart, tokens: scan(source)}
	t.root = t.convert(file, 0, len(source))
	return t
}

// scan returns the keywords, operators and punctuation of some source.
func scan(source string) []*pattern.Node {
	var (
		tokens []*pattern.Node
		lexer  scanner.Scanner
	)
	file := token.NewFileSet().AddFile("", -1, len(source))
	lexer.Init(file, []byte(source), nil, 0)
	for position, kind, _ := lexer.Scan(); kind != token.EOF; position, kind, _ = lexer.Scan() {
		if !kind.IsLiteral() && kind != token.COMMA && (kind != token.SEMICOLON || strings.HasPrefix(source[file.Offset(position):], ";")) {
			start, text := file.Offset(position), kind.String()
			tokens = append(tokens, &pattern.Node{Kind: text, Text: text, Start: start, End: start + len(text), Token: true})
		}
	}
	return tokens
}

func (t *tree) convert(at inspector.Cursor, start, end int) *pattern.Node {
	n := &pattern.Node{Kind: reflect.TypeOf(at.Node()).Elem().Name(), Start: start, End: end, Text: t.source[start:end]}
	t.cursors[n] = at
	for _, child := range children(at) {
		from, to := int(child.Node().Pos()-t.base), int(child.Node().End()-t.base)
		t.addTokens(n, from)
		converted := t.convert(child, from, to)
		converted.Field = child.ParentEdgeKind().FieldName()
		n.Add(converted)
	}
	t.addTokens(n, end)
	return n
}

// children leaves out comments, and the signature of a declared function, whose
// span overlaps that of its name.
func children(at inspector.Cursor) []inspector.Cursor {
	_, isFunction := at.Node().(*ast.FuncDecl)
	return slices.DeleteFunc(slices.Collect(at.Children()), func(child inspector.Cursor) bool {
		switch child.Node().(type) {
		case *ast.CommentGroup:
			return true
		case *ast.FuncType:
			return isFunction
		}
		return false
	})
}

func (t *tree) addTokens(n *pattern.Node, before int) {
	for ; len(t.tokens) > 0 && t.tokens[0].Start < before; t.tokens = t.tokens[1:] {
		// Between statements a semicolon means no more than a line break.
		if t.tokens[0].Kind != ";" || !n.Is("BlockStmt", "CaseClause", "CommClause") {
			n.Add(t.tokens[0])
		}
	}
}
