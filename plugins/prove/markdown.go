package prove

import (
	"fmt"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/clip"
	"github.com/cupel/cupel/plugins/internal/markdown"
	"github.com/cupel/cupel/schema"
)

func markdownOf(results *engine.Results, name string) (string, error) {
	var proof schema.Proof
	if found, err := results.Stage("prove", name, &proof); !found {
		return "", err
	}
	parts := []string{
		"## Proof " + markdown.Code(name) + "\n",
		markdown.Block("text", fmt.Sprintf("CUPEL: %s\n%s", proof.Verdict, worldLines(proof))),
		markdown.Text(proof.Reason) + "\n",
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
		parts = append(parts, markdown.Table([]string{"Test", "Where", "Before", "After", "Finding", "Failure"}, rows))
	}
	for _, list := range changeLists(proof) {
		parts = append(parts, "### "+list.heading()+"\n")
		for _, change := range list.changes {
			if change.Status != schema.Noticed {
				parts = append(parts, markdown.Code(place(change.File, change.Line))+": "+markdown.Text(list.says(change))+"\n", markdown.Block("diff", clip.Text(change.Diff, shownLines)))
			}
		}
	}
	for _, note := range footnotes(proof, leftOut) {
		parts = append(parts, markdown.Text(note)+"\n")
	}
	return strings.Join(parts, "\n"), nil
}
