package schema_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cupel/cupel/schema"
)

const wantMarker = "-- want --\n"

// Each archive ends with the errors that it gives, or else with the fields that it sets.
func TestPolicies(t *testing.T) {
	t.Parallel()
	for path, archive := range policyArchives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, want, _ := strings.Cut(archive, wantMarker)
			policy, diagnostics := load(text)
			got := describeFaults(diagnostics)
			if got == "" {
				got = describePolicy(policy)
			}
			if os.Getenv("CUPEL_UPDATE") != "" {
				if err := os.WriteFile(path, []byte(text+wantMarker+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func policyArchives(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/policies/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no policies")
	}
	archives := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[path] = string(text)
	}
	return archives
}

func describePolicy(policy *schema.Policy) (text string) {
	for _, imported := range policy.Imports {
		text += fmt.Sprintf("import %s %s\n", imported.Name, oneLine(imported.Source+" "+imported.Version+" "+imported.SHA256[:8]))
	}
	for _, variable := range policy.Variables {
		text += fmt.Sprintf("var.%s = %s\n", variable.Name, oneLine(schema.Literal(variable.Value)+" "+variable.Description))
	}
	for _, block := range policy.Blocks {
		text += fmt.Sprintf("%s needs %v%s\n", block.Address, block.Needs, map[bool]string{true: " locked"}[block.Locked])
		for _, name := range slices.Sorted(maps.Keys(block.Ranges)) {
			if value, ok := block.Values[name]; ok && value.IsWhollyKnown() {
				text += fmt.Sprintf("  %s = %s  %s %v\n", name, oneLine(schema.Literal(value)), schema.Place(block.Ranges[name]), block.Inputs[name])
			} else if ok {
				text += fmt.Sprintf("  %s is late\n", name)
			}
		}
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
