package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cupel/cupel/cmd/internal/pipeline"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// released returns what a listing had at the latest release. CUPEL_RELEASE=1 makes today's the release.
func released(t *testing.T, file, today string) string {
	if os.Getenv("CUPEL_RELEASE") != "" {
		must(t, os.WriteFile(file, []byte(today), 0o644))
	}
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryReleasedNameIsKept(t *testing.T) {
	t.Parallel()
	registry, err := engine.NewRegistry(plugins...)
	must(t, err)
	var results map[string]any
	text, err := os.ReadFile("../../schema/result.schema.json")
	must(t, err)
	must(t, json.Unmarshal(text, &results))
	today := slices.Concat(commandNames(newRootCommand(&app{plugins: registry})), policyNames(registry), resultNames("result", results))
	slices.Sort(today)
	for name := range strings.Lines(released(t, "testdata/release/names.txt", strings.Join(slices.Compact(today), "\n")+"\n")) {
		if !slices.Contains(today, strings.TrimSpace(name)) {
			t.Errorf("the release had this: %s", name)
		}
	}
}

func commandNames(command *cobra.Command) []string {
	names := []string{"command " + command.CommandPath()}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		names = append(names, fmt.Sprintf("flag %s --%s %s", command.CommandPath(), flag.Name, flag.Value.Type()))
		if flag.Shorthand != "" {
			names = append(names, fmt.Sprintf("flag %s -%s is --%s", command.CommandPath(), flag.Shorthand, flag.Name))
		}
	})
	for _, child := range command.Commands() {
		names = append(names, commandNames(child)...)
	}
	return names
}

func policyNames(registry *engine.Registry) (names []string) {
	addFields := func(block string, fields []schema.Field) {
		names = append(names, "block "+block)
		for _, field := range fields {
			names = append(names, fmt.Sprintf("field %s %s %s", block, field.Name, typeexpr.TypeString(field.Type)))
			if !field.Required {
				names = append(names, fmt.Sprintf("field %s %s is optional", block, field.Name))
			}
			for _, choice := range field.OneOf {
				names = append(names, fmt.Sprintf("field %s %s takes %s", block, field.Name, choice))
			}
		}
	}
	addFields("step", schema.StepFields())
	kinds := registry.Kinds()
	for _, kind := range append(kinds, schema.TriggerKind(kinds), pipeline.Kind) {
		block := strings.TrimSuffix(kind.Type+"."+kind.Name, ".")
		addFields(block, kind.Fields)
		for _, section := range kind.Sections {
			addFields(block+"."+section.Name, section.Fields)
		}
		for output := range kind.Outputs {
			names = append(names, "output "+block+" "+output)
		}
	}
	for _, function := range schema.FunctionNames() {
		names = append(names, "function "+function)
	}
	for _, language := range registry.Languages {
		for _, mutator := range language.Mutators {
			names = append(names, "mutator "+language.Name+" "+mutator.Address())
		}
	}
	return names
}

// resultNames lists the fields and the constants of a JSON schema.
func resultNames(path string, node any) (names []string) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			names = append(names, resultNames(path, child)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			members, _ := node[key].(map[string]any)
			switch key {
			case "properties", "$defs":
				for name, child := range members {
					names = append(append(names, path+" "+name), resultNames(path+" "+name, child)...)
				}
			case "enum":
				for _, choice := range node[key].([]any) {
					names = append(names, fmt.Sprint(path, " takes ", choice))
				}
			default:
				names = append(names, resultNames(path, node[key])...)
			}
		}
	}
	return names
}
