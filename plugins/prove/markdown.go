package prove

import (
	"fmt"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

func markdownOf(results *engine.Results, name string) (string, error) {
	var proof schema.Proof
	if found, err := results.Stage("prove", name, &proof); !found {
		return "", err
	}
	if proof.NotAFix != "" {
		return markdown.Document{markdown.Code("prove."+name) + " has no fix to prove: " + markdown.Text(proof.NotAFix) + "."}.String(), nil
	}
	page := markdown.Document{
		"## Proof " + markdown.Code(name),
		markdown.Block("text", fmt.Sprintf("CUPEL: %s\n%s", proof.Verdict, worldLines(proof))),
		markdown.Text(proof.Reason),
	}
	if line := fixLine(proof, markdown.Code); line != "" {
		page.Add(line)
	}
	tests, leftOut := listed(proof)
	var rows [][]string
	for _, test := range tests {
		message, _, _ := strings.Cut(test.Message, "\n")
		rows = append(rows, []string{
			markdown.Code(test.Name), markdown.Code(place(test.File, test.Line)),
			markdown.Text(strings.Join(test.Before, ", ")), markdown.Text(strings.Join(test.After, ", ")),
			markdown.Text(test.Reason), markdown.Code(clip.Line(message)),
		})
	}
	if len(rows) > 0 {
		page.Add(markdown.Table([]string{"Test", "Where", "Before", "After", "Finding", "Failure"}, rows))
	}
	for _, list := range changeLists(proof) {
		page.Add("### " + list.heading())
		for _, change := range list.changes {
			if change.Status == schema.Noticed {
				continue
			}
			page.Add(markdown.Code(place(change.File, change.Line)) + ": " + markdown.Text(list.says(change)))
			// A binary file, or a change of mode, has no lines to show.
			if change.Diff != "" {
				page.Add(markdown.Block("diff", clip.Text(change.Diff, shownLines)))
			}
		}
	}
	for _, note := range footnotes(proof, leftOut) {
		page.Add(markdown.Text(note))
	}
	return page.String(), nil
}

func casesOf(results *engine.Results, name string, _ []schema.Class) ([]engine.Case, error) {
	var proof schema.Proof
	if found, err := results.Stage("prove", name, &proof); !found {
		return nil, err
	}
	only := engine.Case{Name: "prove." + name, Group: "prove." + name, Status: schema.StepPassed}
	if proof.Verdict != schema.Proven {
		// An advisory proof's step passes whatever its verdict.
		only.Status, only.Message = schema.StepSkipped, string(proof.Verdict)+": "+proof.Reason
		if step, _ := results.Step(only.Name); step.Status == schema.StepFailed || step.Status == schema.StepErrored {
			only.Status = step.Status
		}
	}
	return []engine.Case{only}, nil
}
