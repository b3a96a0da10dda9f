// Package starter writes a project's first policy.
package starter

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/schema"
)

// Options say what the policy is for.
type Options struct {
	Project   afero.Fs
	Plugins   *engine.Registry
	Fuzzers   []*fuzz.Engine
	Libraries []*property.Engine
	// Tests are the suites that were detected.
	Tests []engine.Test
	// Forge is "github" or "gitlab". Without one the policy has no schedule.
	Forge string
	// File is the policy's path in the project.
	File    string
	Version string
}

type suite struct {
	engine.Test
	// Name names its test block, and Suffix its stages if there are several suites.
	Name, Suffix     string
	Fuzzed, Property bool
}

//go:embed policy.tmpl
var policyTemplate string

// Policy returns the text of a policy.
func Policy(options Options) ([]byte, error) {
	view := struct {
		Options
		Suites                         []suite
		Settings                       []string
		Mutation, Proofs, Fuzz, Checks []string
	}{Options: options, Suites: suites(options), Settings: settingsFiles(options)}
	for _, s := range view.Suites {
		view.Mutation, view.Proofs = append(view.Mutation, "mutation.code"+s.Suffix), append(view.Proofs, "prove.regression"+s.Suffix)
		if s.Fuzzed {
			view.Fuzz = append(view.Fuzz, "fuzz.targets"+s.Suffix)
		}
		if s.Property {
			view.Checks = append(view.Checks, "property.invariants"+s.Suffix)
		}
	}
	parsed, err := template.New("").Funcs(template.FuncMap{
		"quote": func(text string) string { return schema.Literal(cty.StringVal(text)) },
		"list":  func(groups ...[]string) string { return "[" + strings.Join(slices.Concat(groups...), ", ") + "]" },
	}).Parse(policyTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, view)
	return hclwrite.Format(out.Bytes()), err
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func suites(options Options) []suite {
	if len(options.Tests) == 0 {
		return []suite{{}}
	}
	var all []suite
	for i, test := range options.Tests {
		s := suite{Test: test, Name: "unit"}
		if len(options.Tests) > 1 {
			s.Name = strings.Trim(notInName.ReplaceAllString(test.Runner+"_"+test.Dir, "_"), "_")
			if slices.ContainsFunc(all, func(other suite) bool { return other.Name == s.Name }) {
				s.Name += fmt.Sprint("_", i+1)
			}
			s.Suffix = "_" + s.Name
		}
		s.Fuzzed, s.Property = search(options, test)
		all = append(all, s)
	}
	return all
}
