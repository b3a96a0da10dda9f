package junit

import (
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

func casesOf(block *schema.Block, results *engine.Results, classes []schema.Class) ([]testCase, error) {
	switch block.Type {
	case "mutation":
		return mutationCases(block, results, classes)
	case "prove":
		return proofCases(block, results)
	case "fuzz":
		return fuzzCases(block, results)
	case "property":
		return propertyCases(block, results)
	case "verdict":
		// JUnit has no warnings, and this is the nearest that fails nothing.
		if verdict := results.Verdicts[block.Kind+"."+block.Name]; verdict.Status == schema.Warn {
			return []testCase{{Name: block.Address, Class: block.Address, Problem: newProblem(skipped, "warning: "+verdict.Message)}}, nil
		}
	}
	return nil, nil
}

func mutationCases(at *schema.Block, results *engine.Results, classes []schema.Class) (cases []testCase, err error) {
	block, err := mutantview.BlockAt(results, at.Address)
	if block == nil {
		return nil, err
	}
	if block.Baseline != nil {
		for _, test := range block.Baseline.Tests {
			cases = append(cases, testCase{Name: test.Name, Class: at.Address, Problem: newProblem(errored, mutantview.BaselineHeading+"\n"+test.Message)})
		}
	}
	for _, mutant := range block.List {
		// The name has no line, so that CI services know the case after the code has moved.
		next := testCase{Name: fmt.Sprintf("%s: %s %s", mutant.Function, mutant.Mutator, mutant.ID), Class: mutant.File}
		counts := mutant.Accepted == "" && mutant.Change != schema.Inherited && slices.Contains(classes, mutant.Class)
		switch {
		case counts && mutant.Status == schema.Survived:
			next.Problem = newProblem(failed, finding.Survivor(block, mutant).Message+"\n"+block.Place(mutant))
		case counts && (mutant.Change == schema.Introduced || mutant.Change == schema.Lost):
			next.Problem = newProblem(failed, block.Outcome(mutant)+"\n"+block.Place(mutant))
		case !mutant.Status.Detected():
			next.Problem = newProblem(skipped, block.Outcome(mutant))
		}
		cases = append(cases, next)
	}
	return cases, nil
}

func proofCases(block *schema.Block, results *engine.Results) ([]testCase, error) {
	var proof schema.Proof
	if found, err := results.Stage(block.Type, block.Name, &proof); !found {
		return nil, err
	}
	only := testCase{Name: block.Address, Class: block.Address}
	if proof.Verdict != schema.Proven {
		// An advisory proof's step passes whatever its verdict.
		element := skipped
		if step, _ := results.Step(block.Address); step.Status == schema.StepFailed {
			element = failed
		} else if step.Status == schema.StepErrored {
			element = errored
		}
		only.Problem = newProblem(element, string(proof.Verdict)+": "+proof.Reason)
	}
	return []testCase{only}, nil
}

func fuzzCases(block *schema.Block, results *engine.Results) (cases []testCase, err error) {
	var fuzz schema.Fuzz
	_, err = results.Stage(block.Type, block.Name, &fuzz)
	for _, target := range fuzz.Targets {
		next := testCase{Name: target.Name, Class: block.Address}
		index := slices.IndexFunc(fuzz.Findings, func(found schema.FuzzFinding) bool {
			return found.Target == target.Name || slices.Contains(found.AlsoIn, target.Name)
		})
		if index >= 0 {
			next.Problem = newProblem(failed, finding.OfFuzz(block.Name, fuzz, fuzz.Findings[index]).Message)
		} else if target.Status != schema.StepPassed {
			next.Problem = newProblem(errored, string(target.Status)+": "+target.Problem)
		}
		cases = append(cases, next)
	}
	return cases, err
}

func propertyCases(block *schema.Block, results *engine.Results) (cases []testCase, err error) {
	var property schema.Property
	_, err = results.Stage(block.Type, block.Name, &property)
	for _, failure := range property.Failures {
		cases = append(cases, testCase{Name: failure.Test, Class: block.Address, Problem: newProblem(failed, finding.OfProperty(block.Name, property, failure).Message)})
	}
	for _, test := range property.Tests {
		if !slices.ContainsFunc(property.Failures, func(failure schema.PropertyFailure) bool { return failure.Test == test.Name }) {
			cases = append(cases, testCase{Name: test.Name, Class: block.Address})
		}
	}
	return cases, err
}
