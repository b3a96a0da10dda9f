// Package finding gathers what the stages found, for SARIF, code quality reports and annotations.
package finding

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// Fingerprint identifies a finding from run to run.
func Fingerprint(f engine.Finding) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Rule.ID, f.Block, f.File, f.Key})))
}

// Line is the position of a finding that has no column. It is the top of the file where the line is unknown.
func Line(number int) schema.Position { return schema.Position{Line: max(number, 1)} }

// ClassesField is the field that says which survivors a report lists.
var ClassesField = schema.Field{
	Name: "classes", Doc: "The classes of survivor to list. Accepted survivors are never listed.",
	Type: schema.Strings, OneOf: []string{string(schema.Logic), string(schema.Argument), string(schema.Text), string(schema.Logging)},
	Default: cty.ListVal([]cty.Value{cty.StringVal(string(schema.Logic))}), Tighter: schema.More,
}

// List returns the findings of some stages, by rank.
func List(stages []*engine.Stage, results *engine.Results, classes []schema.Class) (findings []engine.Finding, err error) {
	for _, stage := range stages {
		if stage.Findings == nil {
			continue
		}
		for _, name := range results.Names(stage.Kind.Type) {
			more, err := stage.Findings(results, name, classes)
			if err != nil {
				return nil, err
			}
			findings = append(findings, more...)
		}
	}
	slices.SortStableFunc(findings, func(a, b engine.Finding) int { return a.Rule.Rank - b.Rule.Rank })
	return findings, nil
}

// ForFile returns what a report with the fields `classes` and `path` writes, and
// where: the findings that have a place, with paths from the repository's root.
func ForFile(ctx context.Context, call *engine.Call, results *engine.Results) (findings []engine.Finding, path string, err error) {
	var config struct {
		Path    string         `json:"path"`
		Classes []schema.Class `json:"classes"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return nil, "", err
	}
	findings, err = List(call.Plugins.Stages, results, config.Classes)
	findings = slices.DeleteFunc(findings, func(found engine.Finding) bool { return found.File == "" })
	prefix := RepositoryPrefix(ctx, call.Root)
	for i := range findings {
		findings[i].File = prefix + findings[i].File
		for j, folded := range findings[i].Folded {
			findings[i].Folded[j].File = prefix + folded.File
		}
	}
	return findings, config.Path, err
}

// RepositoryPrefix returns the project's folder within its git repository, with a
// slash after it. Forges want paths from the repository's root.
func RepositoryPrefix(ctx context.Context, root string) string {
	prefix, err := world.Git(ctx, root, "rev-parse", "--show-prefix")
	if err != nil {
		// Without git, the project is the root.
		return ""
	}
	return prefix
}
