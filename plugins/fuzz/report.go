package fuzz

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/schema"
)

var rule = engine.FindingRule{ID: stageType, Title: "An input breaks the code", Help: "A fuzzer found an input that makes the code crash, hang or run out of memory."}

func findings(results *engine.Results, name string, _ []schema.Class) (all []engine.Finding, err error) {
	var result schema.Fuzz
	_, err = results.Stage(stageType, name, &result)
	for _, found := range result.Findings {
		// One with no place of its own is put at its target.
		target, _ := lo.Find(result.Targets, func(target schema.FuzzTarget) bool { return target.Name == found.Target })
		all = append(all, engine.Finding{
			Rule: rule, Block: stageType + "." + name, Key: found.Target + " " + found.ID,
			File: cmp.Or(found.File, target.File), Start: finding.Line(found.Line), Message: reportText(found),
		})
	}
	return all, err
}

func reportText(found schema.FuzzFinding) string {
	return fmt.Sprintf("%s in %s: %s\nInput: %.300q\nReplay: %s", found.Kind, found.Target, found.Error, found.Input, found.Replay)
}

func cases(results *engine.Results, name string, _ []schema.Class) (all []engine.Case, err error) {
	var result schema.Fuzz
	_, err = results.Stage(stageType, name, &result)
	for _, target := range result.Targets {
		next := engine.Case{Name: target.Name, Group: stageType + "." + name, Status: schema.StepPassed}
		found, failed := lo.Find(result.Findings, func(found schema.FuzzFinding) bool {
			return found.Target == target.Name || slices.Contains(found.AlsoIn, target.Name)
		})
		if failed {
			next.Status, next.Message = schema.StepFailed, reportText(found)
		} else if target.Status != schema.StepPassed {
			next.Status, next.Message = schema.StepErrored, string(target.Status)+": "+target.Problem
		}
		all = append(all, next)
	}
	return all, err
}
