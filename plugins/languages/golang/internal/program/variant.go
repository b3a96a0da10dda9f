package program

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// An Edit puts Text between two byte offsets of a file.
type Edit struct {
	Start, End int
	Text       string
}

// A Variant is a unit with some edits, checked in the place of the original.
type Variant struct {
	// Errors have offsets into the unit's new text.
	Errors []Error

	unit  Unit
	edits []Edit
	// source is a file that has the unit alone, from the offset head on.
	source string
	head   int
	syntax *ast.File
	info   *types.Info
	// spans is filled on demand.
	spans map[[2]int]ast.Expr
}

// Check checks a unit with some edits, which are in order and don't overlap.
// The new text may use further imports, by the names given. The unit is checked
// under a blank name as one more file of its package, which costs no more than
// the unit's own size.
func (u Unit) Check(imports map[string]*types.Package, edits ...Edit) *Variant {
	v := &Variant{unit: u, edits: edits, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	text := u.edited(edits)
	head := u.header(text, imports)
	v.source, v.head = head+text, len(head)

	positions := u.File.program.positions
	var err error
	v.syntax, err = parser.ParseFile(positions, "", v.source, parser.SkipObjectResolution)
	defer positions.RemoveFile(positions.File(v.syntax.FileStart))
	if err != nil {
		v.Errors = []Error{{0, err.Error()}}
		return v
	}
	v.syntax.GoVersion = u.File.Syntax.GoVersion
	for _, name := range v.names() {
		name.Name = "_"
	}
	config := u.File.program.config(u.File.Package, func(failure types.Error) {
		// The header may well have an import too many.
		if offset := v.offset(failure.Pos) - v.head; offset >= 0 {
			v.Errors = append(v.Errors, Error{offset, failure.Msg})
		}
	})
	config.Importer = importer(func(path string) (*types.Package, error) {
		for _, further := range imports {
			if further.Path() == path {
				return further, nil
			}
		}
		return u.File.Package.importPackage(path)
	})
	_ = types.NewChecker(config, positions, u.File.Types, v.info).Files([]*ast.File{v.syntax})
	// The package keeps each file's scope for ever, and with it all that was declared there.
	if scope := v.info.Scopes[v.syntax]; scope != nil {
		*scope = types.Scope{}
	}
	return v
}

func (u Unit) edited(edits []Edit) string {
	var text strings.Builder
	from, end := u.File.Span(u.Node())
	for _, edit := range edits {
		text.WriteString(u.File.Text[from:edit.Start])
		text.WriteString(edit.Text)
		from = edit.End
	}
	return text.String() + u.File.Text[from:end]
}

// header returns what makes a file of a unit's text.
func (u Unit) header(text string, further map[string]*types.Package) string {
	head := "package " + u.File.Types.Name() + ";"
	scope := u.File.Package.Info.Scopes[u.File.Syntax]
	for _, name := range scope.Names() {
		if imported, ok := scope.Lookup(name).(*types.PkgName); ok && strings.Contains(text, name) {
			head += importLine(name, imported.Imported().Path())
		}
	}
	for _, spec := range u.File.Syntax.Imports {
		if spec.Name != nil && spec.Name.Name == "." {
			head += "import . " + spec.Path.Value + ";"
		}
	}
	for name, imported := range further {
		head += importLine(name, imported.Path())
	}
	if _, ok := u.Node().(ast.Spec); ok {
		head += u.keyword().String() + " "
	}
	return head
}

func importLine(name, path string) string {
	if path == "C" {
		return `import "C";`
	}
	return "import " + name + " " + strconv.Quote(path) + ";"
}

func (v *Variant) names() []*ast.Ident {
	return declaredNames(v.syntax.Decls[len(v.syntax.Decls)-1])
}

func (v *Variant) offset(position token.Pos) int { return int(position - v.syntax.FileStart) }

// span returns the offsets in source of what became of a span of the file,
// which has each edit either wholly or not at all.
func (v *Variant) span(start, end int) (from, to int) {
	shift := v.head - v.unit.File.Offset(v.unit.Node().Pos())
	from, to = start+shift, end+shift
	for _, edit := range v.edits {
		growth := len(edit.Text) - (edit.End - edit.Start)
		if edit.Start < start {
			from += growth
		}
		if edit.End <= end {
			to += growth
		}
	}
	return from, to
}

// TypeOf returns the type and value of what became of an expression.
func (v *Variant) TypeOf(original ast.Node) types.TypeAndValue {
	if v.spans == nil {
		v.spans = make(map[[2]int]ast.Expr, len(v.info.Types))
		for expression := range v.info.Types {
			v.spans[[2]int{v.offset(expression.Pos()), v.offset(expression.End())}] = expression
		}
	}
	from, to := v.span(v.unit.File.Span(original))
	if from < 0 || from > to || to > len(v.source) {
		return types.TypeAndValue{}
	}
	text := strings.TrimLeft(v.source[from:to], " ")
	from = to - len(text)
	return v.info.Types[v.spans[[2]int{from, from + len(strings.TrimRight(text, " "))}]]
}

// Declares reports whether what became of a span declares a name for the code after it.
func (v *Variant) Declares(start, end int) bool {
	from, to := v.span(start, end)
	for name, object := range v.info.Defs {
		if at := v.offset(name.Pos()); from <= at && at < to && object != nil && object.Parent() != nil && v.offset(object.Parent().End()) > to {
			return true
		}
	}
	return false
}

// SameType is types.Identical for a type of the program and one of a variant,
// which has its own copies of the types that the unit declares.
func SameType(a, b types.Type) bool {
	return a != nil && b != nil && (types.Identical(a, b) || a.String() == b.String())
}
