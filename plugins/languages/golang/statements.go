package golang

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// run is the kind of a node that stands for all the statements of a branch.
const run = "Statements"

// removals remove one statement, or all of a branch or a range loop.
func removals(n node) []pattern.Change {
	if isRemovable(n) {
		return []pattern.Change{{Node: n.Node}}
	}
	var body []node
	switch {
	case n.Is("CaseClause", "CommClause"):
		body = n.children("Body")
	case n.Is("BlockStmt") && (n.Parent.Is("RangeStmt") || n.Parent.Is("IfStmt") && n.Parent.Child("Else") != nil):
		// Without an else, a false condition does the same.
		body = n.children("List")
	}
	if len(body) == 0 || len(body) == 1 && (isRemovable(body[0]) || body[0].Text == "break") || body[len(body)-1].Text == "fallthrough" {
		return nil
	}
	start, end := body[0].Start, body[len(body)-1].End
	return []pattern.Change{{Node: &pattern.Node{Kind: run, Start: start, End: end, Text: n.Slice(start, end), Parent: n.Node}}}
}

func isRemovable(n node) bool {
	if !n.Parent.Is("BlockStmt", "CaseClause", "CommClause") || n.Field == "Comm" {
		return false
	}
	switch n.Kind {
	case "ExprStmt", "IncDecStmt", "SendStmt", "GoStmt", "DeferStmt":
		return true
	case "AssignStmt":
		discards := !slices.ContainsFunc(n.children("Lhs"), func(target node) bool { return target.Text != "_" })
		return n.Operator() != ":=" && (!discards || n.Child("Rhs").Is("CallExpr"))
	case "BranchStmt", "ReturnStmt":
		// Alone in an if, it goes with a false condition.
		alone := len(n.Parent.Named()) == 1 && n.Parent.Parent.Is("IfStmt")
		return !alone && !changesNothing(n) && (n.Text == "return" || n.Operator() == "break" || n.Operator() == "continue")
	}
	return false
}

// changesNothing reports whether a return, break or continue leads where the code would go anyway.
func changesNothing(jump node) bool {
	for at := jump.Node; ; at = at.Parent {
		switch parent := at.Parent; {
		case parent.Is("FuncDecl", "FuncLit"):
			return jump.Text == "return"
		case parent.Is("ForStmt", "RangeStmt"):
			return jump.Text == "continue"
		case parent.Is("SwitchStmt", "TypeSwitchStmt", "SelectStmt") && jump.Text == "break":
			return true
		case parent.Is("BlockStmt", "CaseClause", "CommClause") && !at.Is("CaseClause", "CommClause"):
			if siblings := parent.Named(); siblings[len(siblings)-1] != at {
				return false
			}
		}
	}
}

// shortLoops end a range loop after its first turn.
func shortLoops(n node) []pattern.Change {
	if !n.Is("BlockStmt") || !n.Parent.Is("RangeStmt") {
		return nil
	}
	if body := n.Named(); len(body) == 0 || body[len(body)-1].Is("ReturnStmt", "BranchStmt") {
		return nil
	}
	brace := n.with(n.Children[len(n.Children)-1])
	text := "; break }"
	if indent := indentation(brace); strings.HasSuffix(n.Slice(n.Start, brace.Start), "\n"+indent) {
		text = "\tbreak\n" + indent + "}"
	}
	return []pattern.Change{{Node: brace.Node, Text: text}}
}
