package javascript

import (
	"fmt"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/nodejs"
	"github.com/cupel/cupel/plugins/internal/pattern"
	"github.com/cupel/cupel/plugins/internal/syntax"
)

// A branch is a site's text with one mutant in it.
type branch struct {
	number int
	text   string
}

// weave puts each mutant behind a switch. An expression becomes
//
//	(__cupel(7) ? (a - b) : (a + b))
//
// and a statement the same with `if`. No function is added, so `this`, `await`
// and `yield` keep their meaning, and no line moves.
func weave(sites []syntax.Site, numbers []int) *engine.Weaving {
	weaving := &engine.Weaving{Files: map[string][]byte{}, Plan: nodejs.Plan{Numbers: numbers}}
	branches := map[*syntax.File]map[*node][]branch{}
	for _, number := range numbers {
		site := sites[number-1]
		at := siteOf(site.Change)
		text, ok := branchText(site, at)
		if !ok {
			weaving.Alone = append(weaving.Alone, number)
			continue
		}
		if branches[site.File] == nil {
			branches[site.File] = map[*node][]branch{}
		}
		branches[site.File][at] = append(branches[site.File][at], branch{number, text})
	}
	for file, own := range branches {
		w := writer{branches: own}
		w.write(file.Root)
		weaving.Files[file.Path] = []byte(w.String())
	}
	return weaving
}

// branchText returns a site with its mutant in place, on one line.
func branchText(site syntax.Site, at *node) (string, bool) {
	if at == nil {
		return "", false
	}
	text := at.Slice(at.Start, site.Node.Start) + site.Text + at.Slice(site.Node.End, at.End)
	if isPlain(site, text) {
		return text, true
	}
	open, shut := "(", "\n)"
	if isStatement(at) {
		open, shut = "{", "\n}"
	}
	parsed, err := syntax.Parse(nodejs.Grammar(site.File.Path), "", []byte(open+text+shut))
	if err != nil || len(parsed.Errors) > 0 || !isContained(site.Change, at, parsed.Root) {
		return "", false
	}
	w := writer{oneLine: true}
	w.write(parsed.Root)
	return strings.TrimSuffix(w.String(), ";"), true
}

// isPlain spares the parser a built-in's text that has no line break, comment or loop.
func isPlain(site syntax.Site, text string) bool {
	return pattern.IsBuiltin(site.Mutator) && !strings.ContainsAny(text, "\r\n") &&
		!strings.Contains(text, "//") && !strings.Contains(text, "for") && !strings.Contains(text, "while")
}

// A writer writes a tree out with its branches, and with a count in each loop.
type writer struct {
	strings.Builder
	branches map[*node][]branch
	// oneLine drops comments and line breaks.
	oneLine bool
	// switches counts the expressions that were put behind a switch.
	switches int
}

func (w *writer) write(n *node) {
	counted := n.Field == "body" && isLoop(n.Parent)
	if counted {
		w.WriteString("{" + nodejs.StepCounter + "();")
	}
	switch branches := w.branches[n]; {
	case len(branches) == 0:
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

func (w *writer) writeExpression(n *node, branches []branch) {
	open, shut := "(", ")"
	if n.Parent.Is("jsx_attribute") {
		open, shut = "{", "}"
	}
	w.WriteString(open)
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
	for i, child := range n.Children {
		w.WriteString(w.gap(n, n.Slice(end, child.Start)))
		w.write(child)
		if end = child.End; i == len(n.Children)-1 {
			w.WriteString(w.gap(n, n.Slice(end, n.End)))
		}
	}
	// Where a semicolon was inserted for it, a new last token may not have one inserted.
	if (w.oneLine || w.switches > switches) && lacksSemicolon(n) {
		w.WriteString(";")
	}
}

func (w *writer) startsWithSwitch(statement *node) bool {
	for n := statement.Children[0]; n.Start == statement.Start; n = n.Children[0] {
		if len(w.branches[n]) > 0 {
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
	case strings.HasSuffix(n.Text, ";") || n.Field == "initializer" || n.Field == "condition":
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
