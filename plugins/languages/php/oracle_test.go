package php

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpweave"
)

func TestTreesAgreeWithTheLanguagesOwnParser(t *testing.T) {
	t.Parallel()
	loader := cmp.Or(os.Getenv("CUPEL_TEST_PHP_PARSER"), cases.Tool("php/phpunit-11/usr/share/php/PhpParser/autoload.php"))
	command := exec.CommandContext(t.Context(), "php", "-d", "memory_limit=-1", "-d", "display_errors=stderr", "testdata/oracle.php", loader)
	cases.Oracle{Grammar: grammar, Extensions: Language.Extensions, Command: command, Spans: spansOf}.Compare(t, "testdata/awkward.txtar")
}

func spansOf(n *pattern.Node) (spans []cases.Span) {
	if n.Is(phpweave.Functions...) {
		spans = append(spans, cases.Span{Kind: "function", Start: n.Start, End: n.End})
	}
	switch {
	case n.Is("name") && (n.Text == "die" || n.Text == "exit") && n.Field != "name" && n.Field != "function":
		spans = append(spans, cases.Span{Kind: "expression", Start: n.Start, End: n.End})
	case n.Is("variable_name", "dynamic_variable_name", "name", "qualified_name", "relative_scope", "boolean", "null"):
	case n.Is("parenthesized_expression", "empty_statement"):
	case n.Parent.Is("use_as_clause", "use_instead_of_clause"):
	case n.Is("exit_statement"):
		spans = append(spans, cases.Span{Kind: "statement", Start: n.Start, End: n.End}, cases.Span{Kind: "expression", Start: n.Start, End: n.End})
	case phpweave.IsStatement(n):
		spans = append(spans, cases.Span{Kind: "statement", Start: n.Start, End: n.End})
	case isExpression(n):
		spans = append(spans, cases.Span{Kind: "expression", Start: n.Start, End: n.End})
	}
	return spans
}
