package finding

import (
	"fmt"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

func failures(results *engine.Results, blocks []*mutantview.Block) ([]Finding, error) {
	var findings []Finding
	for _, block := range blocks {
		if block.Baseline == nil {
			continue
		}
		for _, test := range block.Baseline.Tests {
			findings = append(findings, Finding{
				Rule: Baseline, Block: "mutation." + block.Name, Key: test.Name, File: test.File, Start: line(test.Line),
				Message: fmt.Sprintf("%s fails without any mutant.\n%.2000s", test.Name, test.Message),
			})
		}
	}
	for _, name := range results.Names("fuzz") {
		var fuzz schema.Fuzz
		if _, err := results.Stage("fuzz", name, &fuzz); err != nil {
			return nil, err
		}
		for _, found := range fuzz.Findings {
			findings = append(findings, OfFuzz(name, fuzz, found))
		}
	}
	for _, name := range results.Names("property") {
		var property schema.Property
		if _, err := results.Stage("property", name, &property); err != nil {
			return nil, err
		}
		for _, failure := range property.Failures {
			findings = append(findings, OfProperty(name, property, failure))
		}
	}
	return findings, nil
}

// OfFuzz describes a fuzzer's finding. One with no place of its own is put at its target.
func OfFuzz(name string, fuzz schema.Fuzz, found schema.FuzzFinding) Finding {
	for _, target := range fuzz.Targets {
		if found.File == "" && target.Name == found.Target {
			found.File = target.File
		}
	}
	return Finding{
		Rule: Fuzz, Block: "fuzz." + name, Key: found.Target + " " + found.ID, File: found.File, Start: line(found.Line),
		Message: fmt.Sprintf("%s in %s: %s\nInput: %.300q\nReplay: %s", found.Kind, found.Target, found.Error, found.Input, found.Replay),
	}
}

// OfProperty describes a property that did not hold.
func OfProperty(name string, property schema.Property, failure schema.PropertyFailure) Finding {
	return Finding{
		Rule: Property, Block: "property." + name, Key: failure.Test, File: failure.File, Start: line(failure.Line),
		Message: fmt.Sprintf("%s fails: %.1000s\nExample: %.1000s\nRepeat: %s", failure.Test, failure.Error, failure.Example, property.Repeat),
	}
}

// line stands for the top of the file where the line is unknown.
func line(number int) schema.Position { return schema.Position{Line: max(number, 1)} }
