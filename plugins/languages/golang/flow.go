package golang

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strconv"

	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// loggingCalls leaves out Fatal and Panic, which also end the program.
var loggingCalls = flow.LoggingCalls(
	"**.{log,*logger,slog,logrus,klog,glog,zap}.**.{Print,Trace,Debug,Info,Warn,Warning,Error,Log}{,f,ln,w,S,Context,Attrs}",
	"**.{log,*logger}.{Trace,Debug,Info,Warn,Error,Err}.**.{Msg,Msgf,Send}",
	"{print,println}", "log.Set{Flags,Prefix}",
	"fmt.Fprint(os.Stderr, $$$ARGS)", "fmt.Fprintf(os.Stderr, $$$ARGS)", "fmt.Fprintln(os.Stderr, $$$ARGS)",
)

var opaque = regexp.MustCompile(`\bgoto\b`)

// flowOf describes Go, with the types of a node's file.
func flowOf(file node) *flow.Language {
	return &flow.Language{
		Dialect:   dialect,
		Functions: []string{"FuncDecl", "FuncLit"},
		Loops:     []string{"ForStmt", "RangeStmt"},
		Blocks:    []string{"BlockStmt"},
		Clauses:   []string{"CaseClause", "CommClause"},
		Exits:     []string{"ReturnStmt"},
		Jumps:     []string{"BranchStmt"},
		Blanks:    []string{"EmptyStmt"},
		Choice:    choice,
		Opaque:    opaque,

		Operations: []string{"BinaryExpr", "UnaryExpr"},
		Unwrap: func(n *pattern.Node) *pattern.Node {
			if n.Is("ParenExpr") {
				return n.Child("X")
			}
			return nil
		},
		Calls:     []string{"CallExpr"},
		Arguments: []string{"Args"},
		Lengths:   []string{"len", "cap"},
		Effects:   []string{"<-"},
		Value:     func(n *pattern.Node) flow.Value { return valueOf(file.with(n)) },

		Names:    []string{"Ident"},
		Targets:  []string{"AssignStmt Lhs", "IncDecStmt", "RangeStmt Key", "RangeStmt Value", "ValueSpec Names", "TypeSpec Name"},
		Stores:   map[string][2]string{"AssignStmt": {"Lhs", "Rhs"}, "ValueSpec": {"Names", "Values"}, "IncDecStmt": {"X"}},
		Declares: func(n *pattern.Node) (*pattern.Node, flow.Sort) { return scopeOf(file.with(n)), flow.Unknown },
		Escapes:  func(n *pattern.Node) bool { return escapes(file.with(n)) },
	}
}

func choice(n *pattern.Node) *flow.Choice {
	switch n.Kind {
	case "IfStmt":
		found := flow.If(n.Child("Cond"), n.Child("Body"), n.Child("Else"))
		found.Head = flow.Fields(n, "Init")
		return found
	case "SwitchStmt":
		found := &flow.Choice{Switch: true, Conditions: n.Child("Tag") == nil, Head: slices.Concat(flow.Fields(n, "Init"), flow.Fields(n, "Tag"))}
		for _, clause := range n.Child("Body").Named() {
			arm := flow.Arm{Tests: flow.Fields(clause, "List"), Body: flow.Fields(clause, "Body")}
			found.Arms = append(found.Arms, arm)
			found.Conditions = found.Conditions && (len(arm.Body) == 0 || arm.Body[len(arm.Body)-1].Text != "fallthrough")
		}
		return found
	}
	return nil
}

func valueOf(n node) flow.Value {
	value := flow.Value{Type: n.typed().Type, Natural: n.has(types.IsUnsigned), Safe: isSafe(n)}
	if identifier, ok := n.cursor().Node().(*ast.Ident); ok && n.typed().Type == nil {
		// A name that is being declared has no type as an expression.
		return flow.Value{Safe: n.file.Package.Info.Defs[identifier] != nil}
	}
	for property, sort := range map[types.BasicInfo]flow.Sort{types.IsInteger: flow.Integer, types.IsFloat: flow.Real, types.IsString: flow.Text, types.IsBoolean: flow.Truth} {
		if n.has(property) {
			value.Sort = sort
		}
	}
	switch fixed := n.typed().Value; {
	case n.typed().IsNil():
		value.Constant = "nil"
	case fixed == nil:
	case fixed.Kind() == constant.Float:
		number, _ := constant.Float64Val(fixed)
		value.Constant = strconv.FormatFloat(number, 'g', -1, 64)
	default:
		value.Constant = fixed.ExactString()
	}
	return value
}

// isSafe reports whether reading an expression can't panic.
func isSafe(n node) bool {
	switch {
	case n.Is("SelectorExpr") && !n.isConstant():
		// An embedded field may lie behind a pointer.
		fields, isStruct := n.child("X").underlying().(*types.Struct)
		return isStruct && isSafe(n.child("X")) && slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool { return field.Name() == n.Child("Sel").Text })
	case n.callee() == "len":
		return isSafe(n.child("Args"))
	}
	return n.Is("Ident") || n.isConstant()
}

// scopeOf returns the function of which a name is a parameter or a variable. A named result outlives its function.
func scopeOf(n node) *pattern.Node {
	function := n.Inside("FuncDecl", "FuncLit")
	variable, ok := n.file.Package.Info.ObjectOf(n.cursor().Node().(*ast.Ident)).(*types.Var)
	if !ok || variable.IsField() || variable.Kind() == types.ResultVar {
		return nil
	}
	if declared := n.with(function).cursor().Node(); variable.Pos() < declared.Pos() || variable.Pos() >= declared.End() {
		return nil
	}
	return function
}

// escapes reports whether a mention may take its variable's address, as a method call or a slice of an array does.
func escapes(n node) bool {
	at := n.Node
	for at.Parent.Is("ParenExpr") {
		at = at.Parent
	}
	switch n.underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return at.Parent.Is("UnaryExpr") && at.Parent.Operator() == "&" || at.Parent.Is("SelectorExpr") && at.Field == "X"
}
