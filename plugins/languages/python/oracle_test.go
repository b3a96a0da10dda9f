package python

import (
	"os/exec"
	"testing"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

func TestTreesAgreeWithTheLanguagesOwnParser(t *testing.T) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), cases.Tool("newest-python/bin/python"), "testdata/oracle.py")
	cases.Oracle{Grammar: &grammar, Extensions: Language.Extensions, Command: command, Spans: spansOf}.Compare(t, "testdata/awkward.txtar")
}

func spansOf(n *pattern.Node) (spans []cases.Span) {
	if n.Is("function_definition") {
		spans = append(spans, cases.Span{Kind: "function", Start: n.Start, End: n.End})
	}
	switch {
	case n.Is("decorated_definition", "identifier", "parenthesized_expression", "tuple", "expression_list"):
	case n.Parent.Is("concatenated_string"), n.Inside("case_pattern") != nil:
	case isStatement(n):
		spans = append(spans, cases.Span{Kind: "statement", Start: n.Start, End: n.End})
	case isExpression(n):
		spans = append(spans, cases.Span{Kind: "expression", Start: n.Start, End: n.End})
	}
	return spans
}
