// Package finding lists what a run found, in the one shape that SARIF, code quality
// reports and annotations all need.
package finding

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// A Rule is a kind of finding.
type Rule struct {
	ID, Title, Help string
	// Error is false for a weakness of the tests, and true for something broken.
	Error bool
}

// The rules that are not about survivors.
var (
	Baseline = Rule{"baseline", mutantview.BaselineHeading, "No mutant can be judged until this test passes on the unchanged code.", true}
	Fuzz     = Rule{"fuzz", "An input breaks the code", "A fuzzer found an input that makes the code crash, hang or run out of memory.", true}
	Property = Rule{"property", "A property does not hold", "A property test found an example for which it fails.", true}
)

func survivorRule(class schema.Class) Rule {
	return Rule{
		ID: string(class) + "-survivor", Title: "Surviving " + string(class) + " mutant",
		Help: "Every test still passes after this change to the code. Add a test that fails with it, or accept the survivor in the policy.",
	}
}

// A Finding is one thing that a person should look at.
type Finding struct {
	Rule Rule
	// Block is the address of the block that found it.
	Block string
	// Key tells it from the block's other findings, and stays when lines move.
	Key string
	// File is relative to the project, and empty where unknown. Of the positions, only
	// a survivor has more than the first line.
	File       string
	Start, End schema.Position
	// Message is users' text, of several lines.
	Message string
	// ByChange says that a comparison has put it down to the change, on whatever line it is.
	ByChange bool
}

// Fingerprint identifies the finding from run to run.
func (f Finding) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Rule.ID, f.Block, f.File, f.Key})))
}

// ClassesField is the field that says which survivors a report lists.
var ClassesField = schema.Field{
	Name: "classes", Doc: "The classes of survivor to list. Accepted survivors are never listed.",
	Type: schema.Strings, OneOf: []string{string(schema.Logic), string(schema.Argument), string(schema.Text)},
	Default: cty.ListVal([]cty.Value{cty.StringVal(string(schema.Logic))}), Tighter: schema.More,
}

// List returns the findings of every stage: errors first, then what a change did, then the survivors of the classes.
func List(results *engine.Results, classes []schema.Class) ([]Finding, error) {
	blocks, err := mutantview.ReadBlocks(results)
	if err != nil {
		return nil, err
	}
	findings, err := failures(results, blocks)
	if slices.Contains(classes, schema.Logic) {
		for _, block := range blocks {
			findings = append(findings, ofChange(block)...)
		}
	}
	for _, class := range []schema.Class{schema.Logic, schema.Argument, schema.Text} {
		if !slices.Contains(classes, class) {
			continue
		}
		for _, block := range blocks {
			for _, mutant := range slices.DeleteFunc(block.Survivors(class), isLost) {
				findings = append(findings, Survivor(block, mutant))
			}
		}
	}
	return findings, err
}

// ForFile returns what a report with the fields `classes` and `path` writes, and
// where: the findings that have a place, with paths from the repository's root.
func ForFile(ctx context.Context, call *engine.Call, results *engine.Results) (findings []Finding, path string, err error) {
	var config struct {
		Path    string         `json:"path"`
		Classes []schema.Class `json:"classes"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return nil, "", err
	}
	findings, err = List(results, config.Classes)
	findings = slices.DeleteFunc(findings, func(found Finding) bool { return found.File == "" })
	prefix := RepositoryPrefix(ctx, call.Root)
	for i := range findings {
		findings[i].File = prefix + findings[i].File
	}
	return findings, config.Path, err
}

// Survivor describes a mutant that survived.
func Survivor(block *mutantview.Block, mutant schema.Mutant) Finding {
	source := block.All.Sources[mutant.File]
	return Finding{
		Rule: survivorRule(mutant.Class), Block: "mutation." + block.Name, Key: mutant.ID, ByChange: mutant.Change == schema.Introduced,
		File: mutant.File, Start: source.Position(mutant.Start), End: source.Position(mutant.End),
		Message: fmt.Sprintf("No test notices this change to %s:\n%s\nMutant %s (%s) %s",
			mutant.Function, mutantview.NewDiff(block.All, mutant, 0).Short(4), mutant.ID, mutant.Mutator, block.Outcome(mutant)),
	}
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
