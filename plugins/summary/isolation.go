package summary

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/schema"
)

// describeIsolation has no headline if no test ran.
func describeIsolation(got *schema.Isolation) (headline string, notes []string) {
	if got == nil {
		return "", nil
	}
	notes = slices.Clone(got.Notes)
	if len(got.Writable) > 0 {
		notes = append(notes, "Tests, and so mutants, could really change "+strings.Join(got.Writable, ", ")+".")
	}
	if got.Level == schema.NoIsolation {
		return "Isolation: none. Tests ran in a copy of the project, and could change anything that you can.", notes
	}
	network := "the host's network."
	if got.Network == "private" {
		network = "a private network."
	}
	return "Isolation: " + string(got.Level) + ", with " + network, notes
}
