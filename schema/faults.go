package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
)

// faults collects errors, so that all are shown at once.
type faults struct{ hcl.Diagnostics }

func (f *faults) fail(at hcl.Range, summary, hint string, args ...any) {
	f.add(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: strings.TrimSpace(fmt.Sprintf(hint, args...)), Subject: &at})
}

// failOutside records an error that has no place in a file.
func (f *faults) failOutside(summary, hint string, args ...any) {
	f.add(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(hint, args...)})
}

func (f *faults) add(diagnostics ...*hcl.Diagnostic) {
	for _, diagnostic := range diagnostics {
		// With these HCL would print values, which may come from the environment.
		diagnostic.Expression, diagnostic.EvalContext = nil, nil
		f.Diagnostics = append(f.Diagnostics, diagnostic)
	}
}

// sorted returns the errors in reading order. One that every instance of a
// block repeats is given once.
func (f *faults) sorted() hcl.Diagnostics {
	compare := func(a, b *hcl.Diagnostic) int {
		x, y := cmp.Or(a.Subject, &hcl.Range{}), cmp.Or(b.Subject, &hcl.Range{})
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Start.Byte, y.Start.Byte),
			cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
	}
	slices.SortFunc(f.Diagnostics, compare)
	return slices.CompactFunc(f.Diagnostics, func(a, b *hcl.Diagnostic) bool { return compare(a, b) == 0 })
}

// suggest names the choice that is closest to a wrong name, or else the choices.
func suggest(wrong string, choices []string) string {
	const listed, longest = 30, 100
	choices = slices.Compact(slices.Sorted(slices.Values(choices)))
	best, least := "", min(3, len(wrong))
	for _, choice := range choices {
		if max(len(wrong), len(choice)) > longest {
			continue
		}
		if distance := levenshtein.Distance(strings.ToLower(wrong), strings.ToLower(choice), nil); distance < least {
			best, least = choice, distance
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("Did you mean %q?", best)
	case len(choices) == 0:
		return "There are none to choose from."
	case len(choices) > listed:
		return "Choose from " + strings.Join(choices[:listed], ", ") + " and others."
	}
	return "Choose from: " + strings.Join(choices, ", ") + "."
}

// sentence turns the text of a Go error into a sentence.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Place names the line that a range starts on, as "policy.hcl:12".
func Place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }
