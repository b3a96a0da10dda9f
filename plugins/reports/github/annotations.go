package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// Annotations is `report "github_annotations" "NAME"`.
var Annotations = &engine.Report{
	Kind: schema.Kind{
		Name: "github_annotations",
		Doc: "Annotates a GitHub Actions run with the first test that fails without any mutant, survivors on changed lines, what a change did, " +
			"other findings and failed verdicts. Elsewhere it does nothing.",
		Fields: []schema.Field{
			finding.ClassesField,
			{Name: "base", Doc: "The ref that lines count as changed from. By default --since, else the pull request's base.", Type: cty.String},
		},
	},
	Sends: true,
	Write: writeAnnotations,
}

// maxPerLevel is how many annotations of one level GitHub shows for a step.
const maxPerLevel = 10

type annotation struct {
	level, title, message string
	file                  string
	line, endLine         int
}

func writeAnnotations(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	if results.Run.CI != forge.GitHub.Name && !call.DryRun && !call.Publish {
		return nil, nil
	}
	var config struct {
		Classes []schema.Class `json:"classes"`
		Base    string         `json:"base"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return nil, err
	}
	findings, err := finding.List(call.Plugins.Stages, results, config.Classes)
	if err != nil {
		return nil, err
	}
	changes, err := changedLines(ctx, call, results, config.Base)
	if err != nil {
		call.Observer.Say(call.Block.Address, "survivors are not annotated, as the changed lines are unknown: "+err.Error())
	}

	annotations := append(ofVerdicts(results), ofFindings(findings, changes, finding.RepositoryPrefix(ctx, call.Root))...)
	var out strings.Builder
	for _, annotation := range withinLimits(annotations) {
		out.WriteString(annotation.command())
	}
	text := out.String()
	if call.DryRun {
		text = console.Indent("", fmt.Sprintf("%s would print %s:\n%s", call.Block.Address, english.Plural(strings.Count(text, "\n"), "annotation", ""), text))
	}
	_, err = fmt.Fprint(call.Stdout, text)
	return nil, err
}

// changedLines returns nil for a run that has no survivor, or is about no change.
func changedLines(ctx context.Context, call *engine.Call, results *engine.Results, base string) (*world.Changes, error) {
	blocks, err := mutantview.ReadBlocks(results)
	if err != nil {
		return nil, err
	}
	survivors := 0
	for _, block := range blocks {
		base, survivors = cmp.Or(base, block.Since), survivors+block.Survived
	}
	if base = cmp.Or(base, results.Run.BaseRef); base == "" || survivors == 0 {
		return nil, nil
	}
	tree, err := call.World(ctx, "")
	if err != nil {
		return nil, err
	}
	return tree.Snapshot.SinceRef(ctx, base)
}

func ofVerdicts(results *engine.Results) []annotation {
	var annotations []annotation
	for _, name := range slices.Sorted(maps.Keys(results.Verdicts)) {
		verdict := results.Verdicts[name]
		if level := map[schema.VerdictStatus]string{schema.Warn: "warning", schema.Fail: "error"}[verdict.Status]; level != "" {
			annotations = append(annotations, annotation{level: level, title: "verdict." + name, message: verdict.Message})
		}
	}
	return annotations
}

func ofFindings(findings []engine.Finding, changes *world.Changes, prefix string) []annotation {
	var annotations []annotation
	redBaselines := map[string]bool{}
	isInChange := func(found engine.Finding) bool {
		return found.ByChange || changes != nil && changes.Touches(found.File, found.Start.Line, max(found.Start.Line, found.End.Line))
	}
	for _, found := range findings {
		next := annotation{level: "error", title: found.Rule.Title, message: found.Message}
		switch {
		case found.Rule.ID == mutantview.BaselineRule:
			if redBaselines[found.Block] {
				continue
			}
			redBaselines[found.Block] = true
		case found.Rule.Rank > 0:
			// The annotation goes where the change is, which may be at a folded finding.
			var inChange bool
			if found, inChange = lo.Find(append([]engine.Finding{found}, found.Folded...), isInChange); !inChange {
				continue
			}
			next.level = "warning"
		}
		if found.File != "" {
			next.file, next.line, next.endLine = prefix+found.File, found.Start.Line, max(found.Start.Line, found.End.Line)
		}
		annotations = append(annotations, next)
	}
	return annotations
}

// withinLimits keeps what GitHub would show, and says how much else there is.
func withinLimits(annotations []annotation) []annotation {
	var kept []annotation
	counts := map[string]int{}
	for _, annotation := range annotations {
		if counts[annotation.level]++; counts[annotation.level] <= maxPerLevel {
			kept = append(kept, annotation)
		}
	}
	if more := len(annotations) - len(kept); more > 0 {
		kept = append(kept, annotation{level: "notice", title: "cupel", message: fmt.Sprintf("%d more did not fit here. The summary and report.html have them.", more)})
	}
	return kept
}

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// command gives the workflow command, as one line.
func (a annotation) command() string {
	properties := "title=" + propertyEscapes.Replace(console.Visible(a.title))
	if a.file != "" {
		properties += fmt.Sprintf(",file=%s,line=%d,endLine=%d", propertyEscapes.Replace(console.Visible(a.file)), a.line, a.endLine)
	}
	return fmt.Sprintf("::%s %s::%s\n", a.level, properties, messageEscapes.Replace(console.Visible(strings.TrimSpace(a.message))))
}
