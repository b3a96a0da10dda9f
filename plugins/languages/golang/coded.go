package golang

import (
	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// coded has the built-in mutators that no pattern can say. Each sees every node.
var coded = map[pattern.Name]func(node) []pattern.Change{
	pattern.Condition:       conditions,
	pattern.Number:          numbers,
	pattern.ReturnValue:     returnValues,
	pattern.RemoveStatement: removals,
	pattern.LoopControl:     shortLoops,
	pattern.ErrorCheck:      errorChecks,
	pattern.Collection:      collections,
	pattern.String:          texts,
}

func becomes(n node, texts ...string) []pattern.Change {
	var changes []pattern.Change
	for _, text := range texts {
		changes = append(changes, dialect.Replace(n.Node, text)...)
	}
	return changes
}

func conditions(n node) []pattern.Change {
	switch parent := n.Parent; {
	case n.isConstant() || isErrorCheck(n):
	case n.Field == "Cond" && parent.Is("ForStmt"):
		return becomes(n, "false")
	case n.Field == "Cond" && onlyGuards(n):
		return becomes(n, "true")
	case n.Field == "Cond", n.Field == "List" && parent.Is("CaseClause") && parent.Parent.Parent.Is("SwitchStmt") && parent.Parent.Parent.Child("Tag") == nil:
		return becomes(n, "true", "false")
	}
	return nil
}

// onlyGuards reports whether making a comparison false is the same as removing
// the one statement that it guards.
func onlyGuards(condition node) bool {
	body := condition.parent().child("Body").children("List")
	if !condition.Is("BinaryExpr") || condition.Parent.Child("Else") != nil || len(body) != 1 || !isRemovable(body[0]) {
		return false
	}
	for below := range condition.All() {
		if below.Is("CallExpr") && condition.with(below).callee() != "len" {
			return false
		}
	}
	return true
}

// isErrorCheck reports whether a node is the err != nil of an if.
func isErrorCheck(n node) bool {
	return n.Field == "Cond" && n.Parent.Is("IfStmt") && n.Is("BinaryExpr") && n.Operator() == "!=" && n.child("X").isError() && n.child("Y").typed().IsNil()
}
