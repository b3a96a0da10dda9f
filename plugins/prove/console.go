package prove

import (
	"fmt"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/schema"
)

func consoleOf(results *engine.Results, name string, colored bool) (string, error) {
	var proof schema.Proof
	if found, err := results.Stage("prove", name, &proof); !found {
		return "", err
	}
	color := console.Color(colored)
	if proof.NotAFix != "" {
		return color.Dim(console.Line("prove."+name+" has no fix to prove: "+proof.NotAFix+".")) + "\n", nil
	}
	paint := color.Yellow
	switch proof.Verdict {
	case schema.Proven:
		paint = color.Green
	case schema.NotProven:
		paint = color.Red
	}
	var out strings.Builder
	out.WriteString(paint("CUPEL: "+console.Line(string(proof.Verdict))) + "\n" + console.Text(worldLines(proof)) + "\n")
	tests, leftOut := listed(proof)
	for _, test := range tests {
		fmt.Fprintf(&out, "  %s  %s\n", color.Bold(console.Line(test.Name)), color.Dim(console.Line(place(test.File, test.Line))))
		out.WriteString(console.Indent("    ", test.Reason))
		if test.Finding != string(passesBefore) {
			out.WriteString(console.Indent("    ", fmt.Sprintf("before: %s; after: %s", strings.Join(test.Before, ", "), strings.Join(test.After, ", "))))
		}
		if test.Message != "" {
			out.WriteString(console.Indent("    | ", strings.TrimSpace(clip.Text(test.Message, shownLines)+"\n"+test.At)))
		}
		out.WriteString("\n")
	}
	for _, list := range changeLists(proof) {
		out.WriteString(color.Bold(list.heading()) + "\n")
		for _, change := range list.changes {
			out.WriteString(console.Indent("  ", place(change.File, change.Line)+"  "+list.says(change)))
			if change.Status == schema.Unnoticed && change.Diff != "" {
				out.WriteString(console.Indent("    ", clip.Text(change.Diff, shownLines)))
			}
		}
		out.WriteString("\n")
	}
	// A test's name must not be able to start a line, where it could pass for the verdict.
	out.WriteString("Reason: " + strings.TrimPrefix(console.Indent("  ", proof.Reason), "  "))
	if line := fixLine(proof, console.Line); line != "" {
		out.WriteString(line + "\n")
	}
	for _, note := range footnotes(proof, leftOut) {
		out.WriteString(color.Dim("Note: "+console.Line(note)) + "\n")
	}
	return out.String(), nil
}
