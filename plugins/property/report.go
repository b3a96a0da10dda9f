package property

import (
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/schema"
)

var rule = engine.FindingRule{ID: stageType, Title: "A property does not hold", Help: "A property test found an example for which it fails."}

func findings(results *engine.Results, name string, _ []schema.Class) (all []engine.Finding, err error) {
	var result schema.Property
	_, err = results.Stage(stageType, name, &result)
	for _, failure := range result.Failures {
		all = append(all, engine.Finding{
			Rule: rule, Block: stageType + "." + name, Key: failure.Test, File: failure.File, Start: finding.Line(failure.Line), Message: reportText(result, failure),
		})
	}
	return all, err
}

func reportText(result schema.Property, failure schema.PropertyFailure) string {
	return fmt.Sprintf("%s fails: %.1000s\nExample: %.1000s\nRepeat: %s", failure.Test, failure.Error, failure.Example, result.Repeat)
}

func cases(results *engine.Results, name string, _ []schema.Class) (all []engine.Case, err error) {
	var result schema.Property
	_, err = results.Stage(stageType, name, &result)
	for _, failure := range result.Failures {
		all = append(all, engine.Case{Name: failure.Test, Group: stageType + "." + name, Status: schema.StepFailed, Message: reportText(result, failure)})
	}
	for _, test := range result.Tests {
		if !slices.ContainsFunc(result.Failures, func(failure schema.PropertyFailure) bool { return failure.Test == test.Name }) {
			all = append(all, engine.Case{Name: test.Name, Group: stageType + "." + name, Status: schema.StepPassed})
		}
	}
	return all, err
}
