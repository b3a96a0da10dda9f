package schema_test

import (
	"strings"
	"testing"
)

// Any text gives errors that explain themselves, or blocks that are in order and decode.
func FuzzLoad(f *testing.F) {
	for _, archive := range policyArchives(f) {
		text, _, _ := strings.Cut(archive, wantMarker)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		policy, diagnostics := load(text)
		for _, diagnostic := range diagnostics {
			if diagnostic.Summary == "" || strings.Contains(diagnostic.Detail, "panic in function") {
				t.Errorf("unhelpful error: %v", diagnostic)
			}
		}
		if diagnostics.HasErrors() {
			return
		}
		seen := map[string]bool{}
		for _, block := range policy.Blocks {
			for _, need := range block.Needs {
				if !seen[need] {
					t.Errorf("%s stands before %s, which it needs", block.Address, need)
				}
			}
			seen[block.Address] = true
			resolved, _ := policy.Resolve(block, nil)
			if err := resolved.Decode(new(map[string]any)); err != nil {
				t.Error(err)
			}
		}
	})
}
