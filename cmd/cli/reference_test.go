package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"

	"github.com/cupel/cupel/cmd/internal/pipeline"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

const referenceCommand = "CUPEL_UPDATE=1 go test ./cmd/cli -run Reference"

func TestPolicyReference(t *testing.T) {
	t.Parallel()
	registry, err := engine.NewRegistry(plugins...)
	if err != nil {
		t.Fatal(err)
	}
	path, want := "../../docs/reference/blocks.md", policyReference(registry.Kinds())
	if os.Getenv("CUPEL_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("stale: run `%s`\n%s", referenceCommand, udiff.Unified(path, "the schema", string(got), want))
	}
}

func policyReference(kinds []schema.Kind) string {
	text := "# Policy reference\n\n<!-- Written by `" + referenceCommand + "`. -->\n\n" +
		"Every block and field. [The language](policy.md) explains expressions, `variable`, `locals` and `for_each`, and\n" +
		"[shared policies](../guides/shared-policy.md) explains `import` and `locked`. The last column says how a repository may change a locked field.\n\n" +
		"Every stage, verdict and report also takes:\n" + fieldTable(schema.StepFields())
	for _, kind := range append(kinds, schema.TriggerKind(kinds), pipeline.Kind) {
		header := kind.Type
		if kind.Name != "" {
			header += fmt.Sprintf(" %q", kind.Name)
		}
		text += fmt.Sprintf("\n## `%s \"NAME\"`\n\n%s\n%s", header, kind.Doc, fieldTable(kind.Fields))
		for _, section := range kind.Sections {
			header := section.Name
			if section.Label != "" {
				header += fmt.Sprintf(" %q", strings.ToUpper(section.Label))
			}
			text += fmt.Sprintf("\n### `%s`\n\n%s\n%s", header, section.Doc, fieldTable(section.Fields))
		}
		var outputs []string
		for _, name := range slices.Sorted(maps.Keys(kind.Outputs)) {
			outputs = append(outputs, fmt.Sprintf("`%s` (%s)", name, typeexpr.TypeString(kind.Outputs[name])))
		}
		if outputs != nil {
			text += "\nOutputs of the block: " + strings.Join(outputs, ", ") + ".\n"
		}
	}
	return text + "\n## Functions\n\n`" + strings.Join(schema.FunctionNames(), "`, `") + "`.\n"
}

func fieldTable(fields []schema.Field) string {
	if len(fields) == 0 {
		return ""
	}
	text := "\n| Field | Type | Default | Meaning | Tighter |\n|---|---|---|---|---|\n"
	for _, field := range fields {
		kind, fallback, meaning := typeexpr.TypeString(field.Type), "", field.Doc
		if field.RefersTo != nil {
			kind = strings.Replace(kind, "string", strings.ReplaceAll(strings.Join(field.RefersTo, " or "), "*", "block"), 1)
		}
		if field.Required {
			fallback = "required"
		} else if !field.Default.IsNull() {
			fallback = "`" + strings.Join(strings.Fields(schema.Literal(field.Default)), " ") + "`"
		}
		if field.OneOf != nil {
			meaning += " Choices: `" + strings.Join(field.OneOf, "`, `") + "`."
		}
		if field.Late {
			meaning += " It may read results."
		}
		text += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", field.Name, kind, fallback, strings.ReplaceAll(meaning, "|", `\|`), field.Tighter)
	}
	return text
}
