package nodejs

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// inSourceMark is the text by which Vitest knows a file with in-source tests.
const inSourceMark = "import.meta.vitest"

var (
	// usesMark passes over comments and strings, as far as one line shows them.
	usesMark  = regexp.MustCompile("(?m)^[^/*'\"`\\n]*" + regexp.QuoteMeta(inSourceMark))
	isDefined = regexp.MustCompile(`^(!!|Boolean\()?` + regexp.QuoteMeta(inSourceMark) + `(\)|\s*!==?\s*undefined|\s*!=\s*null)?$`)
)

func hasInSourceTests(file string, text []byte) bool {
	return slices.Contains(Extensions, path.Ext(file)) && !dataFolder.MatchString(file) && !IsTestSide(file) &&
		bytes.Contains(text, []byte(inSourceMark)) && usesMark.Match(text)
}

// IsInSourceBlock reports whether a statement depends on `import.meta.vitest` to run.
func IsInSourceBlock(n *pattern.Node) bool {
	return n.Is("if_statement") && needsVitest(n.Child("condition")) || n.Is("expression_statement") && needsVitest(n.Children[0])
}

func needsVitest(condition *pattern.Node) bool {
	switch {
	case condition == nil:
		return false
	case condition.Is("parenthesized_expression"):
		return needsVitest(lo.FirstOrEmpty(condition.Named()))
	case condition.Is("binary_expression") && condition.Operator() == "&&":
		return needsVitest(condition.Child("left")) || condition.Parent.Is("parenthesized_expression", "binary_expression") && needsVitest(condition.Child("right"))
	}
	return strings.Contains(condition.Text, inSourceMark) && isDefined.MatchString(condition.Text)
}

// TestCode finds a file's in-source tests, with the declarations that only they use.
func TestCode(file *syntax.File) engine.TestCode {
	text, statements := file.Root.Text, file.Root.Named()
	code := engine.TestCode{Places: map[string]int{"end": len(text)}}
	servesTests := testStatements(statements)
	// later has the places at which the rest of the product's statements start.
	var later []string
	seen := map[string]int{}
	for _, statement := range statements {
		if !servesTests[statement] {
			name := statementName(statement)
			seen[name]++
			later = append(later, fmt.Sprint("before ", name, " ", seen[name]))
			code.Places[later[len(later)-1]] = statement.Start
		}
	}
	later = append(later, "end")
	for _, statement := range statements {
		if servesTests[statement] {
			code.Ranges = append(code.Ranges, engine.TestRange{Start: statement.Start, End: statement.End, Places: later})
			code.Support += support(statement)
		} else {
			code.Ranges, later = append(code.Ranges, hooks(statement)...), later[1:]
		}
	}
	return code
}

// testStatements picks among those of a module.
func testStatements(statements []*pattern.Node) map[*pattern.Node]bool {
	picked := lo.SliceToMap(statements, func(n *pattern.Node) (*pattern.Node, bool) {
		return n, IsInSourceBlock(n) && n.Child("alternative") == nil
	})
	blocks := lo.Filter(statements, func(n *pattern.Node, _ int) bool { return picked[n] })
	if len(blocks) == 0 {
		return picked
	}
	declaring := map[string][]*pattern.Node{}
	for _, statement := range statements {
		for _, name := range privateNames(statement) {
			declaring[name] = append(declaring[name], statement)
		}
	}
	usedBy := func(queue []*pattern.Node) map[*pattern.Node]bool {
		used := lo.SliceToMap(queue, func(n *pattern.Node) (*pattern.Node, bool) { return n, true })
		for ; len(queue) > 0; queue = queue[1:] {
			for n := range queue[0].All() {
				if len(n.Children) > 0 || n.Is("property_identifier", "string_fragment") {
					continue
				}
				for _, declaration := range declaring[n.Text] {
					if !used[declaration] {
						used[declaration], queue = true, append(queue, declaration)
					}
				}
			}
		}
		return used
	}
	ofTests := usedBy(blocks)
	ofProduct := usedBy(lo.Reject(statements, func(n *pattern.Node, _ int) bool { return ofTests[n] }))
	return lo.MapValues(picked, func(_ bool, n *pattern.Node) bool { return ofTests[n] && !ofProduct[n] })
}

// privateNames returns those that a statement declares, unless it exports them.
func privateNames(statement *pattern.Node) (names []string) {
	var holders []*pattern.Node
	switch {
	case statement.Is("lexical_declaration", "variable_declaration"):
		holders = lo.Map(statement.Named(), func(declarator *pattern.Node, _ int) *pattern.Node { return declarator.Child("name") })
	case statement.Is("import_statement"):
		holders = lo.Filter(statement.Named(), func(n *pattern.Node, _ int) bool { return n.Is("import_clause") })
	case strings.HasSuffix(statement.Kind, "_declaration"):
		holders = []*pattern.Node{statement.Child("name")}
	}
	for _, holder := range lo.Compact(holders) {
		for n := range holder.All() {
			if n.Is("identifier", "type_identifier", "shorthand_property_identifier_pattern") {
				names = append(names, n.Text)
			}
		}
	}
	return names
}

// statementName tells a statement from its neighbours.
func statementName(statement *pattern.Node) string {
	if exported := statement.Child("declaration"); exported != nil {
		statement = exported
	}
	if names := privateNames(statement); len(names) > 0 {
		return names[0]
	}
	first, _, _ := strings.Cut(statement.Text, "\n")
	return first
}

// hooks returns the innermost statements of the product that ask whether Vitest runs them. Those can't be moved.
func hooks(statement *pattern.Node) (ranges []engine.TestRange) {
	statement.Walk(func(n *pattern.Node) bool {
		if n.Text != inSourceMark || n.Is("string_fragment") {
			return strings.Contains(n.Text, inSourceMark)
		}
		for n != statement && !n.Parent.Is("statement_block") {
			n = n.Parent
		}
		ranges = slices.DeleteFunc(ranges, func(r engine.TestRange) bool { return r.Start >= n.Start })
		if len(ranges) == 0 || ranges[len(ranges)-1].End <= n.Start {
			ranges = append(ranges, engine.TestRange{Start: n.Start, End: n.End})
		}
		return false
	})
	return ranges
}

// support returns the words of some test code, without its single tests.
func support(statement *pattern.Node) string {
	var words []string
	statement.Walk(func(n *pattern.Node) bool {
		if n.Is("expression_statement") && singleTest.MatchString(n.Text) {
			return false
		}
		if len(n.Children) == 0 {
			words = append(words, n.Text)
		}
		return true
	})
	return strings.Join(words, " ")
}

var singleTest = regexp.MustCompile("^(it|test)(\\.\\w+)*\\s*[(`]")

// isInSourceTest reports whether a line of a file of the product serves only tests.
func isInSourceTest(name string, text []byte, line int) bool {
	if !hasInSourceTests(name, text) {
		return false
	}
	file, err := syntax.Parse(Grammar(name), name, text)
	return err == nil && slices.ContainsFunc(TestCode(file).Ranges, func(r engine.TestRange) bool {
		return file.Line(r.Start) <= line && line <= file.Line(r.End-1)
	})
}
