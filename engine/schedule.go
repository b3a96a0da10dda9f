package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// An execution is one pass over a graph.
type execution struct {
	*compiler

	mutex   sync.Mutex
	results Results
	records map[string]schema.Step
	outputs map[string]cty.Value
	files   map[string][]byte
	usage   error
	// outcomes are by address, and met has all their Met.
	outcomes map[string]Outcome
	met      []string
}

// Execute runs the stage blocks at the addresses, or all of the trigger's when
// there are none, then their verdicts and reports. It writes the output folder
// unless Out is empty, also when the context ends early.
func (s *Session) Execute(ctx context.Context, addresses []string) (*Results, error) {
	compiled, err := s.compile(ctx, addresses)
	if err != nil {
		return nil, err
	}
	return compiled.execute(ctx, nil)
}

func (c *compiler) execute(ctx context.Context, lost []string) (*Results, error) {
	e := &execution{compiler: c, records: map[string]schema.Step{}, outputs: map[string]cty.Value{}, files: map[string][]byte{}}
	e.outcomes = map[string]Outcome{}
	run, policy := c.describeRun()
	e.results = Results{Dir: c.Out, Result: schema.Result{
		Format: schema.Format, Cupel: c.Version, Run: run, Part: c.Part, LostParts: lost, Narrowed: c.narrowed,
		Policy:   policy,
		Verdicts: map[string]schema.Verdict{},
	}}
	// An hour's work must not end in a folder that can't be written.
	if err := prepareOutput(c.Out); err != nil {
		return nil, err
	}
	e.runSteps(ctx, func(step Step) bool { return step.Sort != ReportStep })
	if cause := context.Cause(ctx); errors.Is(cause, ErrSuperseded) {
		return nil, cause
	}
	if err := cmp.Or(e.usage, e.checkAsked()); err != nil {
		return nil, err
	}
	if err := e.update(); err != nil {
		return nil, err
	}
	// The results are safe on disk before any report can hang or fail.
	if err := e.save(true); err != nil || len(e.addresses(ReportStep)) == 0 {
		return &e.results, err
	}
	e.runSteps(ctx, func(step Step) bool { return step.Sort == ReportStep })
	return &e.results, e.save(false)
}

// runSteps starts each chosen step when those before it have ended. The job
// slots, not the steps, limit how much runs at once.
func (e *execution) runSteps(ctx context.Context, chosen func(Step) bool) {
	ended := map[string]chan struct{}{}
	var running sync.WaitGroup
	for _, step := range e.graph.Steps {
		if !chosen(step) {
			continue
		}
		var earlier []chan struct{}
		for address, signal := range ended {
			// Reports take turns, so that what they print does not mix.
			if step.Sort == ReportStep || slices.Contains(step.Needs, address) || slices.Contains(step.After, address) {
				earlier = append(earlier, signal)
			}
		}
		done := make(chan struct{})
		ended[step.Address] = done
		running.Go(func() {
			defer close(done)
			for _, signal := range earlier {
				<-signal
			}
			e.record(step, e.runStep(ctx, step))
		})
	}
	running.Wait()
}

func (e *execution) runStep(ctx context.Context, step Step) schema.Step {
	if skipped, skip := e.skipped(ctx, step); skip {
		return skipped
	}
	began := time.Now()
	record := schema.Step{Status: schema.StepPassed}
	failure, err := Guarded(func() (string, error) { return e.perform(ctx, step) })
	record.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	var skip skipError
	switch {
	case errors.As(err, &skip):
		record.Status, record.Reason = schema.StepSkipped, string(skip)
	case ctx.Err() != nil && step.Sort != ReportStep:
		record.Status, record.Reason = schema.StepInterrupted, "the run was interrupted"
	case failure != "":
		record.Status, record.Reason = schema.StepFailed, failure
	case err != nil:
		record.Status, record.Reason = schema.StepErrored, err.Error()
	}
	if errors.As(err, new(*UsageError)) {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.usage = errors.Join(e.usage, err)
	}
	return record
}

// A skipError is the reason of a step that finds, once started, that it should not run.
type skipError string

func (e skipError) Error() string { return string(e) }

func (e *execution) skipped(ctx context.Context, step Step) (schema.Step, bool) {
	if step.Skip != "" {
		return schema.Step{Status: schema.StepSkipped, Reason: step.Skip}, true
	}
	if ctx.Err() != nil && step.Sort == ReportStep && e.Plugins.report(e.Policy.Block(step.Address)).Sends {
		return schema.Step{Status: schema.StepSkipped, Reason: "the run was interrupted"}, true
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, address := range step.Needs {
		switch need := e.records[address]; {
		case need.Status == schema.StepErrored || need.Cause != "":
			cause := cmp.Or(need.Cause, address)
			return schema.Step{Status: schema.StepSkipped, Cause: cause, Reason: cause + " could not finish"}, true
		case need.Status != schema.StepPassed && need.Status != schema.StepFailed:
			return schema.Step{Status: schema.StepSkipped, Reason: address + " did not run to its end"}, true
		}
	}
	return schema.Step{}, false
}

func (e *execution) record(step Step, record schema.Step) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	record.Address, record.Reason = step.Address, e.Secrets.Text(record.Reason)
	e.records[step.Address] = record
	e.results.Steps = nil
	for _, each := range e.graph.Steps {
		if ended, found := e.records[each.Address]; found {
			e.results.Steps = append(e.results.Steps, ended)
		}
	}
	if _, judged := e.outputs[step.Address]; step.Sort == VerdictStep && !judged {
		e.setVerdict(e.Policy.Block(step.Address), schema.Verdict{Status: schema.Skipped, Message: record.Reason})
	}
}

// resolve gives a block the values that depend on the steps before it.
func (e *execution) resolve(block *schema.Block) (*Call, error) {
	e.mutex.Lock()
	outputs := maps.Clone(e.outputs)
	e.mutex.Unlock()
	resolved, diagnostics := e.Policy.Resolve(block, outputs)
	switch {
	case diagnostics.HasErrors():
		return nil, fmt.Errorf("can't evaluate it: %w", diagnostics)
	case whyNot(resolved) != "":
		return nil, skipError(whyNot(resolved))
	case !resolved.Values["when"].IsKnown():
		return nil, skipError("its `when` needs a result that this run does not have")
	}
	return &Call{e.Session, resolved}, nil
}
