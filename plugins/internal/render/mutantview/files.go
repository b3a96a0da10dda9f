package mutantview

import (
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// Files gives survivors.md and report.html, which cover all mutation blocks.
func Files(results *engine.Results) (map[string][]byte, error) {
	blocks, err := ReadBlocks(results)
	if err != nil {
		return nil, err
	}
	report, err := reportPage(results, blocks)
	return map[string][]byte{"survivors.md": []byte(survivorsPage(blocks)), "report.html": report}, err
}

func survivorsPage(blocks []*Block) string {
	var page document
	page.Add("# Survivors")
	for _, block := range blocks {
		page.Add("## " + markdown.Text("mutation."+block.Name))
		if block.Baseline != nil {
			page.Add(BaselineHeading + ", so no mutant ran.")
			continue
		}
		page.Add(block.ScoresMarkdown())
		if block.Change != nil {
			page.Add("### This change", markdown.Text(block.Headline()))
			page.harms(block, len(block.List))
		}
		page.everyDiff("Logic survivors", block, block.unaccepted(schema.Logic))
		page.everyDiff("Argument survivors", block, block.unaccepted(schema.Argument))
		page.everyDiff("Text survivors", block, block.unaccepted(schema.Text))
		page.everyDiff("Logging survivors", block, block.unaccepted(schema.Logging))
		page.everyDiff("Accepted survivors", block, block.accepted())
	}
	return page.String()
}

func (d *document) everyDiff(title string, block *Block, mutants []schema.Mutant) {
	if len(mutants) > 0 {
		d.Add("### " + title)
	}
	for _, run := range inRuns(block.Findings(mutants)) {
		d.function(run)
		for _, finding := range run {
			d.mutant(block, finding, NewDiff(block.All, finding.Mutant, 1))
			if len(finding.Folded) == 0 {
				continue
			}
			d.Add("<details><summary>" + finding.FoldedHeading() + "</summary>")
			for _, mutant := range finding.Folded {
				d.mutant(block, Finding{Mutant: mutant}, NewDiff(block.All, mutant, 1))
			}
			d.Add("</details>")
		}
	}
}
