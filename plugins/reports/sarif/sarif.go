// Package sarif is the report for code scanning tools, in SARIF 2.1.0.
package sarif

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/console"
	"github.com/cupel/cupel/plugins/internal/finding"
	"github.com/cupel/cupel/plugins/internal/reportfile"
	"github.com/cupel/cupel/schema"
)

// Report is `report "sarif" "NAME"`.
var Report = &engine.Report{
	Kind: schema.Kind{
		Name:   "sarif",
		Doc:    "Writes survivors, fuzz findings, failed properties and tests that fail without any mutant as SARIF 2.1.0.",
		Fields: []schema.Field{reportfile.Field("The file, in the output folder.", "cupel.sarif"), finding.ClassesField},
	},
	Write: write,
}

type object = map[string]any

func write(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	findings, path, err := finding.ForFile(ctx, call, results)
	if err != nil {
		return nil, err
	}
	rules, entries, seen := []object{}, []object{}, map[finding.Rule]bool{}
	for _, found := range findings {
		if !seen[found.Rule] {
			rules, seen[found.Rule] = append(rules, rule(found.Rule)), true
		}
		entries = append(entries, result(found))
	}
	measured := !slices.ContainsFunc(results.Steps, func(step schema.Step) bool {
		return step.Status == schema.StepErrored || step.Status == schema.StepInterrupted
	})
	data, err := json.MarshalIndent(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "cupel", "version": results.Cupel, "rules": rules}},
			"invocations": []object{{"executionSuccessful": measured}},
			"columnKind":  "utf16CodeUnits",
			"results":     entries,
		}},
	}, "", "  ")
	return map[string][]byte{path: data}, err
}

func level(rule finding.Rule) string {
	if rule.Error {
		return "error"
	}
	return "warning"
}

func rule(rule finding.Rule) object {
	return object{
		"id":                   rule.ID,
		"shortDescription":     object{"text": rule.Title},
		"fullDescription":      object{"text": rule.Help},
		"help":                 object{"text": rule.Help},
		"defaultConfiguration": object{"level": level(rule)},
	}
}

// In a SARIF message, braces mark placeholders and brackets mark links.
var plainText = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

func result(found finding.Finding) object {
	region := object{"startLine": found.Start.Line}
	if found.End.Line != 0 {
		region["startColumn"], region["endLine"], region["endColumn"] = found.Start.Column, found.End.Line, found.End.Column
	}
	return object{
		"ruleId":  found.Rule.ID,
		"level":   level(found.Rule),
		"message": object{"text": plainText.Replace(console.Visible(found.Message))},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: found.File}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           region,
		}}},
		"partialFingerprints": object{"cupel/v1": found.Fingerprint()},
	}
}
