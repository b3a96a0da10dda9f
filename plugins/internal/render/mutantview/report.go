package mutantview

import (
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/page"
	"github.com/cupel/cupel/schema"
)

//go:embed report
var reportFiles embed.FS

func reportFile(name string) string { return string(lo.Must(fs.ReadFile(reportFiles, "report/"+name))) }

var moduleSyntax = regexp.MustCompile(`(?m)^(import .*\n|export )`)

// bundle makes one script of some modules, each of which comes after those that it imports. They share one scope.
func bundle(modules ...string) string {
	script := "'use strict';\n"
	for _, module := range modules {
		script += moduleSyntax.ReplaceAllString(reportFile(module+".mjs"), "")
	}
	return script
}

var reportLayout = sync.OnceValue(func() page.Layout {
	return page.Layout{
		Body:   template.Must(template.New("report").Funcs(template.FuncMap{"place": FailedTestPlace}).Parse(reportFile("report.html"))),
		Style:  reportFile("report.css"),
		Script: bundle("dom", "data", "address", "filters", "highlight", "mutant", "source", "overview", "view", "main"),
	}
})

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
	layout := reportLayout()
	layout.ScriptData = map[string]any{"report": cmp.Or(results.Mutants, &schema.Mutants{}), "findings": pageFindings(blocks)}
	return layout.Render(title+" · cupel", map[string]any{
		"Title":           title,
		"Run":             results.Run,
		"Blocks":          blocks,
		"BaselineHeading": BaselineHeading,
		"Verdicts":        pageVerdicts(results),
		"Statuses":        filterChoices,
		"Classes":         schema.Classes(),
	})
}

type pageVerdict struct {
	schema.Verdict
	Name, Tone string
	Alarming   bool
}

func pageVerdicts(results *engine.Results) (verdicts []pageVerdict) {
	for _, name := range slices.Sorted(maps.Keys(results.Verdicts)) {
		verdict := results.Verdicts[name]
		tone := cmp.Or(map[schema.VerdictStatus]string{schema.Pass: "good", schema.Warn: "warn", schema.Fail: "bad"}[verdict.Status], "quiet")
		verdicts = append(verdicts, pageVerdict{verdict, name, tone, verdict.Status == schema.Warn || verdict.Status == schema.Fail})
	}
	return verdicts
}

type pageFinding struct {
	Block     string       `json:"block"`
	Mutants   []pageAdvice `json:"mutants"`
	Unchecked bool         `json:"unchecked,omitempty"`
	Why       string       `json:"why,omitempty"`
}

// A pageAdvice has a Next only where that is not the one of its finding's first.
type pageAdvice struct {
	ID       string   `json:"id"`
	Next     string   `json:"next,omitempty"`
	Insights []string `json:"insights,omitempty"`
}

// pageFindings gives the findings of all blocks, by rank.
func pageFindings(blocks []*Block) []pageFinding {
	var ranked []Finding
	// Looking only at a mutant's own file keeps a large run quick.
	byFile := map[[2]string]*Block{}
	for _, block := range blocks {
		ranked = append(ranked, block.Findings(block.Missed())...)
		for file, mutants := range lo.GroupBy(block.List, func(mutant schema.Mutant) string { return mutant.File }) {
			byFile[[2]string{block.Name, file}] = &Block{Mutation: block.Mutation, All: block.All, List: mutants}
		}
	}
	slices.SortStableFunc(ranked, compareFindings)
	return lo.Map(ranked, func(finding Finding, _ int) pageFinding {
		shown := pageFinding{Block: finding.Block, Unchecked: finding.Unchecked}
		if finding.Status == schema.NoCoverage {
			shown.Why = byFile[[2]string{finding.Block, finding.File}].WhyUncovered(finding.Mutant)
		}
		for i, mutant := range finding.All() {
			own := Finding{Mutant: mutant, Unchecked: finding.Unchecked}
			advice := pageAdvice{ID: mutant.ID, Insights: own.Insights()}
			if i == 0 || own.NextStep() != finding.NextStep() {
				advice.Next = own.NextStep()
			}
			shown.Mutants = append(shown.Mutants, advice)
		}
		return shown
	})
}
