package pipeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/cupel/cupel/schema"
)

// A step is one that the ci block adds to the jobs that plan and test.
type step struct {
	Run, Uses   string
	With        map[string]any
	BeforeSetup bool `json:"before_setup"`
}

// A container is a service of the ci block.
type container struct {
	Image, Ready string
	Env          map[string]string
	Ports        []int
}

// HealthOptions make Docker wait two minutes for it to be ready.
func (c container) HealthOptions() string {
	if c.Ready == "" {
		return ""
	}
	// GitHub splits the options at spaces outside double quotes.
	return `--health-cmd "` + strings.ReplaceAll(c.Ready, `"`, `\"`) + `" --health-interval 2s --health-retries 60`
}

// StepsBefore are the steps that go before the setup.
func (s settings) StepsBefore() []step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(s step) bool { return !s.BeforeSetup })
}

// StepsAfter are the others.
func (s settings) StepsAfter() []step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(s step) bool { return s.BeforeSetup })
}

// Script is the setup between its steps, as shell lines.
func (s settings) Script() []string {
	lines := func(steps []step) (lines []string) {
		for _, step := range steps {
			lines = append(lines, step.Run)
		}
		return lines
	}
	return slices.Concat(lines(s.StepsBefore()), s.Setup, lines(s.StepsAfter()))
}

var variableName = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

func areVariables(value cty.Value) error {
	for _, name := range slices.Sorted(maps.Keys(value.AsValueMap())) {
		if !variableName.MatchString(name) {
			return fmt.Errorf("%q is not the name of a variable", name)
		}
	}
	return nil
}

// areSteps does what a type would, but a type drops a misspelt attribute in silence.
func areSteps(value cty.Value) error {
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if decoder.Decode(new([]step)) != nil {
		return errors.New(`it takes a list such as [{ run = "make", before_setup = true }, { uses = "owner/action@v1", with = { input = "text" } }], with no other attributes`)
	}
	return nil
}

func arePorts(value cty.Value) error {
	for _, port := range value.AsValueSlice() {
		if schema.IsCount(port) != nil || port.GreaterThan(cty.NumberIntVal(65535)).True() {
			return errors.New("a port is a whole number from 1 to 65535")
		}
	}
	return nil
}

// reserved are the variables that the files set themselves.
var reserved = []string{"CUPEL_CACHE_DIR", "GIT_DEPTH", "MUTATION_PARTS"}

func checkAdditions(block *schema.Block) error {
	var given settings
	if err := block.Decode(&given); err != nil {
		return err
	}
	for _, name := range reserved {
		if _, set := given.Env[name]; set {
			return &schema.FieldError{Field: "env", Problem: "the CI files set " + name + " themselves", Hint: "Remove it."}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given.Containers)) {
		if err := isResourceName(cty.StringVal(name)); err != nil {
			return fmt.Errorf("rename the service: %w", err)
		}
	}
	for i, step := range given.Steps {
		problem := ""
		switch {
		case (step.Run == "") == (step.Uses == ""):
			problem = "needs either `run` or `uses`"
		case step.Uses != "" && block.Name != "github":
			problem = "has `uses`, which is only for github"
		case step.With != nil && step.Uses == "":
			problem = "has `with`, which goes with `uses`"
		}
		if problem != "" {
			return &schema.FieldError{Field: "steps", Problem: fmt.Sprintf("step %d %s", i+1, problem)}
		}
	}
	return nil
}
