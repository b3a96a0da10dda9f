package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Format is the version of result.json that this release writes.
const Format = 1

// A Result is the content of result.json.
type Result struct {
	Format int `json:"format"`
	// Cupel is the version that wrote it.
	Cupel  string     `json:"cupel"`
	Run    Run        `json:"run"`
	Policy PolicyInfo `json:"policy"`
	// Part is set in the result of a single part.
	Part *Part `json:"part,omitempty"`
	// LostParts has, after a merge, a sentence for each part that is missing or unusable.
	LostParts []string `json:"lost_parts,omitempty"`
	// Narrowed says that the user picked the mutants, so that no verdict has judged them.
	Narrowed bool `json:"narrowed,omitempty"`
	// Updates is the start of the run whose results a narrowed one has kept beside its own.
	Updates *time.Time `json:"updates,omitempty"`
	// Isolation is left out if no test ran.
	Isolation *Isolation `json:"isolation,omitempty"`
	// HasMutants says that mutation.json belongs to this result.
	HasMutants bool   `json:"has_mutants,omitempty"`
	Steps      []Step `json:"steps"`
	// Verdicts are keyed by kind and name: "drop.score".
	Verdicts map[string]Verdict `json:"verdicts"`
	// Stages has each stage block's result, by type and name. In the file each
	// type is a key of the top level.
	Stages map[string]map[string]json.RawMessage `json:"-"`
}

// PolicyInfo identifies the policy of a run.
type PolicyInfo struct {
	Digest  string   `json:"digest"`
	Imports []Import `json:"imports,omitempty"`
	// Blocks are the addresses of its stages and verdicts, whether or not they ran.
	Blocks []string `json:"blocks,omitempty"`
}

// A Part is one of several jobs that share a run. Index starts at 1.
type Part struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// A StepStatus says how a step ended.
type StepStatus string

// The ways in which a step ends.
const (
	// StepPassed measured and found nothing wrong.
	StepPassed StepStatus = "passed"
	// StepFailed measured and found something: the run exits 1.
	StepFailed StepStatus = "failed"
	// StepErrored could not measure: the run exits 3.
	StepErrored StepStatus = "errored"
	// StepSkipped did not run.
	StepSkipped StepStatus = "skipped"
	// StepInterrupted was stopped by a signal.
	StepInterrupted StepStatus = "interrupted"
)

// A Step is the record of one step of the graph.
type Step struct {
	Address string     `json:"address"`
	Status  StepStatus `json:"status"`
	Reason  string     `json:"reason,omitempty"`
	// Cause is the address of the step whose error made this one skip.
	Cause   string  `json:"cause,omitempty"`
	Seconds float64 `json:"seconds"`
}

// A VerdictStatus is a verdict's answer.
type VerdictStatus string

// The answers of a verdict.
const (
	Pass    VerdictStatus = "pass"
	Warn    VerdictStatus = "warn"
	Fail    VerdictStatus = "fail"
	Skipped VerdictStatus = "skipped"
)

// A Verdict is the result of a verdict block.
type Verdict struct {
	Status  VerdictStatus `json:"status"`
	Message string        `json:"message,omitempty"`
	// State is what this kind of verdict carries from run to run.
	State json.RawMessage `json:"state,omitempty"`
}

// Names returns the sorted names of the blocks of a stage that have a result.
func (r *Result) Names(stage string) []string {
	return slices.Sorted(maps.Keys(r.Stages[stage]))
}

// Stage decodes one block's result, and reports whether there is one.
func (r *Result) Stage(stage, name string, into any) (bool, error) {
	data, ok := r.Stages[stage][name]
	if !ok {
		return false, nil
	}
	if err := json.Unmarshal(data, into); err != nil {
		return false, fmt.Errorf("the result of %s.%s is damaged: %w", stage, name, err)
	}
	return true, nil
}

// SetStage stores one block's result.
func (r *Result) SetStage(stage, name string, result any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	if r.Stages == nil {
		r.Stages = map[string]map[string]json.RawMessage{}
	}
	if r.Stages[stage] == nil {
		r.Stages[stage] = map[string]json.RawMessage{}
	}
	r.Stages[stage][name] = data
	return nil
}

// Step returns the record of the step at an address.
func (r *Result) Step(address string) (Step, bool) {
	index := slices.IndexFunc(r.Steps, func(step Step) bool { return step.Address == address })
	if index < 0 {
		return Step{}, false
	}
	return r.Steps[index], true
}

// fixedFields is a Result without its JSON methods.
type fixedFields Result

var fixedKeys = []string{"format", "cupel", "run", "policy", "lost_parts", "narrowed", "updates", "isolation", "has_mutants", "part", "steps", "verdicts"}

// MarshalJSON writes the stages beside the fixed fields.
func (r Result) MarshalJSON() ([]byte, error) {
	fixed, err := json.Marshal(fixedFields(r))
	if err != nil || len(r.Stages) == 0 {
		return fixed, err
	}
	stages, err := json.Marshal(r.Stages)
	if err != nil {
		return nil, err
	}
	return slices.Concat(fixed[:len(fixed)-1], []byte(","), stages[1:]), nil
}

// UnmarshalJSON reads a result of this or an earlier format.
func (r *Result) UnmarshalJSON(data []byte) error {
	var all map[string]json.RawMessage
	if err := json.Unmarshal(data, &all); err != nil {
		return err
	}
	format := 0
	if all["format"] != nil {
		if err := json.Unmarshal(all["format"], &format); err != nil {
			return fmt.Errorf("format: %w", err)
		}
	}
	switch {
	case format < 1:
		return fmt.Errorf(`it has no "format", so cupel did not write it`)
	case format > Format:
		return fmt.Errorf("it has format %d and this cupel reads up to %d: upgrade cupel", format, Format)
	}
	// The stages are most of the text, and are not read again for the fixed fields.
	var fixed [][]byte
	for _, key := range fixedKeys {
		if all[key] != nil {
			fixed = append(fixed, fmt.Appendf(nil, "%q:%s", key, all[key]))
		}
	}
	if err := json.Unmarshal(fmt.Appendf(nil, "{%s}", bytes.Join(fixed, []byte(","))), (*fixedFields)(r)); err != nil {
		return err
	}
	r.Stages = map[string]map[string]json.RawMessage{}
	for key, value := range all {
		var blocks map[string]json.RawMessage
		// A later release may add top-level fields that are not stages.
		if !slices.Contains(fixedKeys, key) && json.Unmarshal(value, &blocks) == nil {
			r.Stages[key] = blocks
		}
	}
	return nil
}
