// Package sarif is the report for code scanning tools, in SARIF 2.1.0.
package sarif

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/reportfile"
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
	data, err := withinLimits(findings, results, codeScanning)
	return map[string][]byte{path: data}, err
}

// limits bound a file's number of results, and its size after gzip.
type limits struct{ results, bytes int }

// codeScanning is what GitHub takes. It refuses a file over either limit whole,
// and its 10 MB must hold the file in base64.
var codeScanning = limits{results: 25_000, bytes: 7_000_000}

// withinLimits writes the first findings, which are the gravest.
func withinLimits(findings []engine.Finding, results *engine.Results, most limits) ([]byte, error) {
	for count := min(len(findings), most.results); ; count = count * 3 / 4 {
		data, err := json.MarshalIndent(document(findings[:count], len(findings)-count, results), "", "  ")
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, writeErr := packer.Write(data)
		if err = errors.Join(err, writeErr, packer.Close()); err != nil || packed.Len() <= most.bytes || count == 0 {
			return data, err
		}
	}
}

func document(findings []engine.Finding, leftOut int, results *engine.Results) object {
	rules, entries, seen := []object{}, []object{}, map[engine.FindingRule]bool{}
	for _, found := range findings {
		if !seen[found.Rule] {
			rules, seen[found.Rule] = append(rules, rule(found.Rule)), true
		}
		entries = append(entries, result(found))
	}
	invocation := object{"executionSuccessful": !slices.ContainsFunc(results.Steps, func(step schema.Step) bool {
		return step.Status == schema.StepErrored || step.Status == schema.StepInterrupted
	})}
	if leftOut > 0 {
		text := fmt.Sprintf("The last %d of %d findings are left out, to fit the limits of code scanning. result.json and mutation.json have them all.", leftOut, leftOut+len(findings))
		invocation["toolExecutionNotifications"] = []object{{"level": "warning", "message": object{"text": text}}}
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "cupel", "version": results.Cupel, "rules": rules}},
			"invocations": []object{invocation},
			"columnKind":  "utf16CodeUnits",
			"results":     entries,
		}},
	}
}

func level(rule engine.FindingRule) string {
	if rule.Rank == 0 {
		return "error"
	}
	return "warning"
}

func rule(rule engine.FindingRule) object {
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

func location(found engine.Finding) object {
	region := object{"startLine": found.Start.Line}
	if found.End.Line != 0 {
		region["startColumn"], region["endLine"], region["endColumn"] = found.Start.Column, found.End.Line, found.End.Column
	}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: found.File}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           region,
	}}
}

func message(found engine.Finding) object {
	return object{"text": plainText.Replace(console.Visible(found.Message))}
}

// mostRelated is how many locations of a result GitHub shows.
const mostRelated = 100

func result(found engine.Finding) object {
	entry := object{
		"ruleId":    found.Rule.ID,
		"level":     level(found.Rule),
		"message":   message(found),
		"locations": []object{location(found)},
		// GitHub reads only the second.
		"partialFingerprints": object{"cupel/v1": finding.Fingerprint(found), "primaryLocationLineHash": finding.Fingerprint(found)[:32] + ":1"},
	}
	var related []object
	for i, folded := range found.Folded[:min(len(found.Folded), mostRelated)] {
		related = append(related, location(folded))
		related[i]["id"], related[i]["message"] = i+1, message(folded)
	}
	if related != nil {
		entry["relatedLocations"] = related
	}
	return entry
}
