package mutantview

import (
	"cmp"
	_ "embed"
	"html/template"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/page"
	"github.com/cupel/cupel/schema"
)

var (
	//go:embed report.html
	reportBody string
	//go:embed report.css
	reportStyle string
	//go:embed report.js
	reportScript string

	reportLayout = page.Layout{
		Body:   template.Must(template.New("report").Funcs(template.FuncMap{"place": FailedTestPlace}).Parse(reportBody)),
		Style:  reportStyle,
		Script: reportScript,
	}
)

// A filterChoice is a status that the page can show or hide.
type filterChoice struct {
	Status schema.MutantStatus
	Tone   string
	// On marks those that need the reader's attention.
	On bool
}

func (c filterChoice) Word() string { return StatusWords[c.Status] }

var filterChoices = []filterChoice{
	{schema.Survived, "bad", true},
	{schema.NoCoverage, "warn", true},
	{schema.RuntimeError, "other", true},
	{schema.Killed, "good", false},
	{schema.Timeout, "good", false},
	{schema.Pending, "quiet", false},
	{schema.Ignored, "quiet", false},
	{schema.CompileError, "quiet", false},
}

// reportPage gives report.html. Its script draws the sources from a copy of mutation.json.
func reportPage(results *engine.Results, blocks []*Block) ([]byte, error) {
	title := cmp.Or(results.Run.Repository, "Mutation report")
	layout := reportLayout
	layout.ScriptData = cmp.Or(results.Mutants, &schema.Mutants{})
	return layout.Render(title+" · cupel", map[string]any{
		"Title":           title,
		"Run":             results.Run,
		"Blocks":          blocks,
		"BaselineHeading": BaselineHeading,
		"Statuses":        filterChoices,
		"Classes":         schema.Classes(),
	})
}
