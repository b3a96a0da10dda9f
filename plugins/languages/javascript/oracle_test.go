package javascript

import (
	"os"
	"os/exec"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
)

func TestTreesAgreeWithTheLanguagesOwnParser(t *testing.T) {
	t.Parallel()
	for name, extensions := range map[string][]string{"JavaScript": {".js", ".jsx", ".cjs", ".mjs"}, "TypeScript": {".ts", ".tsx", ".cts", ".mts"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command := exec.CommandContext(t.Context(), "node", "testdata/oracle.cjs")
			command.Env = append(os.Environ(), "NODE_PATH="+cases.Tool("js/lint/node_modules"))
			cases.Oracle{Grammar: grammar, Extensions: extensions, Command: command, Spans: spansOf}.Compare(t, "testdata/awkward.txtar")
		})
	}
}

func spansOf(n *node) (spans []cases.Span) {
	if body := n.Child("body"); isFunction(n) && body != nil {
		spans = append(spans, cases.Span{Kind: "function", Start: body.Start, End: body.End})
	}
	switch {
	case n.Field == "initializer" && n.Is("lexical_declaration", "variable_declaration", "expression_statement"):
	case n.Token, n.Field == "value" && n.Parent.Is("export_statement") && n.Is("function_expression", "generator_function", "class"):
	case n.Child("declaration").Is("function_signature"):
	case n.Field == "condition" && isStatement(n), n.Field == "declaration", n.Parent.Is("ambient_declaration"):
	case isStatement(n), n.Is("import_alias", "module"):
		spans = append(spans, cases.Span{Kind: "statement", Start: n.Start, End: n.End})
	case n.Is("identifier", "this", "undefined", "meta_property", "parenthesized_expression") || n.Text == "import.meta":
	case isExpression(n):
		spans = append(spans, cases.Span{Kind: "expression", Start: n.Start, End: n.End})
	}
	return spans
}
