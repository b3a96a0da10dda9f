package weave

import (
	"go/constant"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// placeConstants weaves a mutant at every constant expression that it changes.
func placeConstants(changed []program.Constant) Placement {
	placement := Placement{woven: true}
	for _, use := range changed {
		file, before := use.File, use.File.TypeOf(use.At.Node())
		if file.Path == "" || file.Embedded || use.Becomes.Value == nil || file.ShapesArray(use.At) || !program.SameType(before.Type, use.Becomes.Type) {
			return Placement{}
		}
		kind, via := constantType(file, use.At)
		position := use.At.Node().Pos()
		text, ok := via.encode(use.Becomes.Value)
		if !ok || !canSpell(file, position, kind) || !canSpell(file, position, types.Typ[via.kind]) {
			return Placement{}
		}
		start, end := file.Span(use.At.Node())
		placement.choices = append(placement.choices, choice{site{file.UnitOf(use.At), start, end, constantValue, use.At}, text})
	}
	return placement
}

// A carrier is the switchboard's function for one sort of constant.
type carrier struct {
	function string
	kind     types.BasicKind
}

// constantType returns the type that a constant takes where it stands.
func constantType(file *program.File, at inspector.Cursor) (types.Type, carrier) {
	typed := file.TypeOf(at.Node())
	kind := types.Default(typed.Type)
	if parent := at.ParentEdgeKind(); kind != typed.Type && !isBoolean(kind) && typed.Value.Kind() != constant.String &&
		(parent == edge.BinaryExpr_Y || parent == edge.AssignStmt_Rhs) {
		// Only the count of a shift stays untyped here, and before Go 1.13 it is unsigned.
		kind = types.Typ[types.Uint]
	}
	var info types.BasicInfo
	if basic, ok := kind.Underlying().(*types.Basic); ok {
		info = basic.Info()
	}
	// Where the type is a parameter, the value decides.
	switch sort := typed.Value.Kind(); {
	case sort == constant.Bool:
		return kind, carrier{"Bool", types.Bool}
	case sort == constant.String:
		return kind, carrier{"String", types.String}
	case info&types.IsUnsigned != 0:
		return kind, carrier{"Uint", types.Uint64}
	case info&types.IsInteger != 0 || info == 0 && sort == constant.Int:
		return kind, carrier{"Int", types.Int64}
	case info&types.IsComplex != 0:
		return kind, carrier{}
	}
	return kind, carrier{"Float", types.Float64}
}

// encode writes a value as the switchboard reads it.
func (c carrier) encode(value constant.Value) (text string, ok bool) {
	switch c.kind {
	case types.Bool:
		return "", true
	case types.String:
		return constant.StringVal(value), true
	case types.Int64:
		number, exact := constant.Int64Val(constant.ToInt(value))
		return strconv.FormatUint(uint64(number), 10), exact
	case types.Uint64:
		number, exact := constant.Uint64Val(constant.ToInt(value))
		return strconv.FormatUint(number, 10), exact
	case types.Float64:
		number, _ := constant.Float64Val(constant.ToFloat(value))
		return strconv.FormatFloat(number, 'g', -1, 64), true
	}
	return "", false
}
