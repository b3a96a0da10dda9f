package cases

import (
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// Marks returns a source without the « and » around the code that CheckLabels looks at.
func Marks(source string) (plain string, start, end int) {
	start, end = strings.Index(source, "«"), strings.Index(source, "»")-len("«")
	return strings.NewReplacer("«", "", "»", "").Replace(source), start, end
}

// CheckLabels takes a row of mutators, a source with «marks», and a word for each mutant that starts
// between those: "equivalent", "doubted", "logging" or "kept". One word stands for them all.
func CheckLabels(t *testing.T, row []string, head string, found *engine.Findings) {
	t.Helper()
	_, start, end := Marks(row[1])
	var got []string
	for i, mutant := range found.Mutants {
		switch at := mutant.Start - len(head); {
		case at < start || at >= end:
		case slices.Contains(found.Equivalent, i+1):
			got = append(got, "equivalent")
		case mutant.Class == schema.Logging:
			got = append(got, "logging")
		case mutant.Doubt != "":
			got = append(got, "doubted")
		default:
			got = append(got, "kept")
		}
	}
	if words := strings.Join(got, " "); words != row[2] && strings.Join(slices.Compact(got), " ") != row[2] || len(found.Notes) > 0 {
		t.Errorf("%s of %q: got %q, want %q; the notes are %q", row[0], row[1], words, row[2], found.Notes)
	}
}
