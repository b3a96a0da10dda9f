package javascript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// A writer writes a tree out with its branches, and with a count in each loop.
type writer struct {
	strings.Builder
	branches map[*node][]branch
	watchers map[*node][]watcher
	// entries has the mark of each outermost function, by its body.
	entries map[*node]int
	// static are the nodes that must stay as they are.
	static []*node
	// oneLine drops comments and line breaks.
	oneLine bool
	// switches counts the expressions that were put behind a switch.
	switches int
}

func (w *writer) write(n *node) {
	if slices.Contains(w.static, n) {
		w.WriteString(n.Slice(n.Start, lastToken(n).End))
		return
	}
	counted := n.Field == "body" && isLoop(n.Parent)
	if counted {
		w.WriteString("{" + nodejs.Runtime + ".step();")
	}
	entry := w.entries[n]
	if entry != 0 && !n.Is("statement_block") {
		fmt.Fprintf(w, "(%s.enter(%d),", nodejs.Runtime, entry)
		w.switches++
		defer w.WriteString(")")
	}
	switch branches := w.branches[n]; {
	case !w.wraps(n):
		w.writeOriginal(n)
	case isStatement(n):
		w.WriteString("{")
		for _, b := range branches {
			fmt.Fprintf(w, "if(%s(%d)){%s}else ", nodejs.Switch, b.number, b.text)
		}
		w.WriteString("{")
		w.writeOriginal(n)
		w.WriteString("}}")
	default:
		w.writeExpression(n, branches)
	}
	if counted {
		w.WriteString("}")
	}
}

func (w *writer) wraps(n *node) bool { return len(w.branches[n])+len(w.watchers[n]) > 0 }

func (w *writer) writeExpression(n *node, branches []branch) {
	open, shut := "(", ")"
	if n.Parent.Is("jsx_attribute") {
		open, shut = "{", "}"
	}
	w.WriteString(open + watchCall(n, w.watchers[n]))
	for _, b := range branches {
		fmt.Fprintf(w, "%s(%d)?(%s):", nodejs.Switch, b.number, b.text)
	}
	w.WriteString("(")
	w.writeOriginal(n)
	w.WriteString(")" + shut)
	w.switches++
}

func (w *writer) writeOriginal(n *node) {
	if n.Is("expression_statement") && w.startsWithSwitch(n) {
		// A bracket would continue a line before it that has no semicolon.
		w.WriteString("0,")
	}
	if len(n.Children) == 0 {
		w.WriteString(w.literal(n, n.Text))
	}
	end, switches := n.Start, w.switches
	for _, child := range n.Children {
		w.WriteString(w.gap(n, n.Slice(end, child.Start)))
		if w.entries[n] != 0 && child == afterDirectives(n) {
			fmt.Fprintf(w, ";%s.enter(%d);", nodejs.Runtime, w.entries[n])
		}
		w.write(child)
		end = lastToken(child).End
	}
	if n.Parent == nil && len(n.Children) > 0 {
		w.WriteString(w.gap(n, n.Slice(end, n.End)))
	}
	// Where a semicolon was inserted for it, a new last token may not have one inserted.
	if (w.oneLine || w.switches > switches) && lacksSemicolon(n) {
		w.WriteString(";")
	}
}

func (w *writer) startsWithSwitch(statement *node) bool {
	for n := statement.Children[0]; n.Start == statement.Start; n = n.Children[0] {
		if w.wraps(n) {
			return true
		}
		if len(n.Children) == 0 {
			break
		}
	}
	return false
}

func lacksSemicolon(n *node) bool {
	switch {
	case lastToken(n).Is(";") || n.Field == "initializer" || n.Field == "condition":
		return false
	case n.Is("export_statement"):
		return n.Child("declaration") == nil
	}
	return n.Is("expression_statement", "return_statement", "throw_statement", "break_statement", "continue_statement", "do_statement",
		"debugger_statement", "lexical_declaration", "variable_declaration", "public_field_definition", "type_alias_declaration", "function_signature")
}

// gap returns what stands between a node's children: space and comments, or a string's own text.
func (w *writer) gap(parent *node, text string) string {
	if w.oneLine && text != "" && !parent.Is("string", "template_string", "jsx_element") {
		return " "
	}
	return text
}

var escapeBreaks = strings.NewReplacer("\r\n", `\n`, "\n", `\n`)

// literal escapes the line breaks of a template. A tag would see that, and JSX has no such escape.
func (w *writer) literal(leaf *node, text string) string {
	if w.oneLine && leaf.Is("string_fragment") && leaf.Parent.Is("template_string") && leaf.Parent.Field != "arguments" {
		return escapeBreaks.Replace(text)
	}
	return text
}
