package weave

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// canDefine reports whether a statement is a := whose values can be chosen
// first, into variables of their own, with the mutant as without.
func (p placer) canDefine(at inspector.Cursor) bool {
	statement, ok := at.Node().(*ast.AssignStmt)
	switch kind := at.ParentEdgeKind(); {
	case !ok || statement.Tok != token.DEFINE || kind != edge.BlockStmt_List && kind != edge.CaseClause_Body && kind != edge.CommClause_Body:
		return false
	case p.Start < p.File.Offset(statement.Rhs[0].Pos()):
		return false
	case strings.Contains(p.File.Text[p.File.Offset(statement.Pos()):p.File.Offset(statement.Rhs[0].Pos())], "\n"):
		return false
	}
	for _, value := range statement.Rhs {
		before := p.File.TypeOf(value).Type
		if !program.SameType(before, p.effect.TypeOf(value).Type) || !canSpell(p.File, statement.Pos(), before) {
			return false
		}
	}
	return true
}

// define writes a definition. Its replacements are whole statements.
func (r *renderer) define(k *knot, isOriginal string) {
	statement := k.at.Node().(*ast.AssignStmt)
	var temporaries []string
	declare := func(t types.Type) {
		temporaries = append(temporaries, fmt.Sprintf("%s%d_%d", board, k.start, len(temporaries)))
		fmt.Fprintf(r, "var %s %s; ", temporaries[len(temporaries)-1], r.imports.spell(r.file, t))
	}
	for _, value := range statement.Rhs {
		if results, ok := r.file.TypeOf(value).Type.(*types.Tuple); ok {
			for result := range results.Variables() {
				declare(result.Type())
			}
		} else {
			declare(r.file.TypeOf(value).Type)
		}
	}
	values, list := *k, strings.Join(temporaries, ", ")
	values.start, values.replacements = r.file.Offset(statement.Rhs[0].Pos()), nil
	for _, replacement := range k.replacements {
		values.replacements = append(values.replacements, replacement[values.start-k.start:])
	}
	assign := " " + list + " = "
	r.choose(&values, "if "+isOriginal+" {"+assign, "} else if %s {"+assign, "} else {"+assign, "}; "+r.file.Text[k.start:values.start]+list)
}
