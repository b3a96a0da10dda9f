// Package junit is the report for the test tab of any CI service, in JUnit XML.
package junit

import (
	"context"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/reportfile"
	"github.com/cupel/cupel/schema"
)

// Report is `report "junit" "NAME"`.
var Report = &engine.Report{
	Kind: schema.Kind{
		Name:   "junit",
		Doc:    "Writes JUnit XML: a suite for each stage and verdict, and a case for each mutant, proof, fuzz target and property.",
		Fields: []schema.Field{reportfile.Field("The file, in the output folder.", "junit.xml"), finding.ClassesField},
	},
	Write: write,
}

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	Suites  []suite  `xml:"testsuite"`
}

type suite struct {
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr"`
	Time     string     `xml:"time,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Name  string `xml:"name,attr"`
	Class string `xml:"classname,attr"`
	// Problem is nil for a case that passed.
	Problem *problem
}

// A problem is a failure, error or skipped element.
type problem struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

const failed, errored, skipped = "failure", "error", "skipped"

var elements = map[schema.StepStatus]string{
	schema.StepFailed: failed, schema.StepErrored: errored, schema.StepInterrupted: errored, schema.StepSkipped: skipped,
}

func newProblem(element, text string) *problem {
	text = console.Visible(text)
	first, _, _ := strings.Cut(text, "\n")
	return &problem{XMLName: xml.Name{Local: element}, Message: first, Text: text}
}

func write(_ context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	var config struct {
		Path    string         `json:"path"`
		Classes []schema.Class `json:"classes"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return nil, err
	}
	report := suites{Name: "cupel"}
	for _, block := range call.Policy.Blocks {
		step, ran := results.Step(block.Address)
		if !ran || block.Role != schema.RoleStage && block.Role != schema.RoleVerdict {
			continue
		}
		cases, err := casesOf(call.Plugins.Stage(block.Type), block, results, config.Classes)
		if err != nil {
			return nil, err
		}
		report.Suites = append(report.Suites, newSuite(step, cases))
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	return map[string][]byte{config.Path: fmt.Appendf(nil, "%s%s\n", xml.Header, data)}, err
}

// casesOf takes a nil stage for a verdict.
func casesOf(stage *engine.Stage, block *schema.Block, results *engine.Results, classes []schema.Class) (cases []testCase, err error) {
	// JUnit has no warnings, and this is the nearest that fails nothing.
	if verdict := results.Verdicts[block.Kind+"."+block.Name]; stage == nil && verdict.Status == schema.Warn {
		return []testCase{{Name: block.Address, Class: block.Address, Problem: newProblem(skipped, "warning: "+verdict.Message)}}, nil
	}
	if stage == nil || stage.Cases == nil || !slices.Contains(results.Names(block.Type), block.Name) {
		return nil, nil
	}
	checked, err := stage.Cases(results, block.Name, classes)
	for _, each := range checked {
		next := testCase{Name: each.Name, Class: each.Group}
		if element := elements[each.Status]; element != "" {
			next.Problem = newProblem(element, each.Message)
		}
		cases = append(cases, next)
	}
	return cases, err
}

// newSuite gives the step a case of its own where the others don't tell how it ended.
func newSuite(step schema.Step, cases []testCase) suite {
	counts := map[string]int{}
	for _, each := range cases {
		if each.Problem != nil {
			counts[each.Problem.XMLName.Local]++
		}
	}
	own := testCase{Name: step.Address, Class: step.Address}
	if element := elements[step.Status]; element != "" && counts[element] == 0 {
		own.Problem = newProblem(element, step.Reason)
		counts[element]++
	}
	if own.Problem != nil || len(cases) == 0 {
		cases = append(cases, own)
	}
	return suite{
		Name: step.Address, Time: fmt.Sprintf("%.3f", step.Seconds), Cases: cases,
		Tests: len(cases), Failures: counts[failed], Errors: counts[errored], Skipped: counts[skipped],
	}
}
