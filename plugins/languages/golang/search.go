package golang

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
	"github.com/cupel/cupel/plugins/languages/golang/internal/weave"
	"github.com/cupel/cupel/schema"
)

func (f *finder) searchFile(ctx context.Context, file *program.File) error {
	if len(file.Syntax.Decls) == 0 {
		// That includes a file that does not parse, whose positions mean nothing.
		return nil
	}
	tree := newTree(file.Cursor, file.Text)
	if err := tree.root.CheckDepth(); err != nil {
		f.Notes = append(f.Notes, fmt.Sprintf("%s: %v.", file.Path, err))
		return nil
	}
	f.Comments[file.Path], f.loom.Searched = comments(file), append(f.loom.Searched, file)
	made, analysis := map[program.Edit]bool{}, flowOf(node{tree.root, tree, file}).Analyze(f.logging)
	tree.root.Walk(func(visited *pattern.Node) bool {
		n := node{visited, tree, file}
		if ctx.Err() != nil || n.Token || !isCode(n) || f.rules.Spares(visited) {
			return false
		}
		for _, change := range f.changes(n) {
			if f.try(n.with(change.Node), change, made) {
				analysis.Label(&f.Findings, change)
			}
		}
		return true
	})
	return ctx.Err()
}

// isCode is false for types, imports, and declarations that do not compile.
func isCode(n node) bool {
	switch {
	case n.Is("File"):
		return true
	case n.Is("ImportSpec", "TypeSpec", "FieldList") || n.typed().IsType():
		return false
	case n.Is("FuncDecl", "ValueSpec"):
		return n.file.UnitOf(n.cursor()).IsSound()
	}
	return n.Parent.Parent != nil || n.Is("GenDecl")
}

func (f *finder) changes(n node) []pattern.Change {
	changes := f.rules.At(n.Node)
	for _, mutator := range f.builtins {
		if code := coded[pattern.Name(mutator.Name)]; code != nil {
			for _, change := range code(n) {
				if change.Mutator = mutator; !f.spares(change.Node) {
					changes = append(changes, change)
				}
			}
		}
	}
	return changes
}

// spares also looks into a run of statements, which is spared if each one is.
func (f *finder) spares(n *pattern.Node) bool {
	if !n.Is(run) {
		return f.rules.Spares(n)
	}
	for _, statement := range n.Parent.Named() {
		if statement.Start >= n.Start && !f.rules.Spares(statement) {
			return false
		}
	}
	return true
}

// watchable are the mutators that add nothing to a condition that could panic,
// and whose mutants may well leave its value as it is.
var watchable = []pattern.Name{pattern.Boundary, pattern.Logical, pattern.Condition, pattern.Number, pattern.ReturnValue, pattern.ErrorCheck, pattern.String}

// try makes a mutant of a change, or else of its repair, if that compiles. It reports whether it did.
func (f *finder) try(n node, change pattern.Change, made map[program.Edit]bool) bool {
	builtin := !change.Mutator.Custom()
	if builtin && isNoise(n, change) {
		return false
	}
	for _, text := range []string{change.Text, repair(n, change, builtin)} {
		change.Text = text
		edit := program.Edit{Start: n.Start, End: n.End, Text: text}
		if text == n.Text || made[edit] {
			return false
		}
		whole := edit
		if n.Token {
			// The change adds a statement before a closing brace.
			whole = program.Edit{Start: n.Start, End: n.Start, Text: strings.TrimSuffix(text, n.Text)}
		}
		located := program.Change{File: n.file, At: n.cursor(), Edit: whole}
		if placement, ok := weave.Place(located); ok {
			if builtin && slices.Contains(watchable, pattern.Name(change.Mutator.Name)) {
				placement = placement.Watched(located)
			}
			start, end, replacement := change.Edit()
			made[edit], f.loom.Placements = true, append(f.loom.Placements, placement)
			f.Mutants = append(f.Mutants, schema.Mutant{
				File: n.file.Path, Start: start, End: end, Replacement: replacement,
				Mutator: change.Mutator.Name, Class: change.Mutator.Class, Function: declaredName(n),
			})
			return true
		}
	}
	return false
}

// repair returns a text that does what the change does, but keeps the code that
// it drops: that may have the last use of a variable, an import or a label.
// Where there is none, it returns the node's own text.
func repair(n node, change pattern.Change, builtin bool) string {
	operand := func(of *pattern.Node) string {
		if of.Is("BinaryExpr") && (of.Operator() == "&&" || of.Operator() == "||") {
			return "(" + of.Text + ")"
		}
		return of.Text
	}
	switch text := strings.TrimSpace(change.Text); {
	case text == "" && n.Parent.Is("BlockStmt", "CaseClause", "CommClause"):
		if strings.Contains(n.Text, "\n") {
			return "if false {\n" + indentation(n) + n.Text + "\n" + indentation(n) + "}"
		}
		return "if false { " + n.Text + " }"
	case !builtin || n.isConstant():
	case text == "true":
		return "true || " + operand(n.Node)
	case text == "false":
		return "false && " + operand(n.Node)
	case change.Mutator.Name == string(pattern.Logical) && len(change.Rule.Replace) == len("$A"):
		dropped := change.Capture(map[string]string{"$A": "B", "$B": "A"}[change.Rule.Replace])
		neutral := map[string]string{"&&": "(true || ", "||": "(false && "}[n.Operator()]
		return pattern.Splice(n.Node, dropped.Start, dropped.End, neutral+operand(dropped)+")").Text
	}
	return n.Text
}

// indentation returns that of the line on which a node starts.
func indentation(n node) string {
	line := n.file.Text[strings.LastIndexByte(n.file.Text[:n.Start], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
