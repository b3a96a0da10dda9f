package fuzz

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cupel/cupel/schema"
)

// replays is how often an input may pass before its failure counts as unconfirmed.
const replays = 3

// A hunt is the fuzzing of one target, over one or more rounds.
type hunt struct {
	target
	corpus  corpus
	result  schema.FuzzTarget
	finding *schema.FuzzFinding
	spent   time.Duration
}

func newHunt(one target, corpus corpus) *hunt {
	return &hunt{target: one, corpus: corpus, result: schema.FuzzTarget{
		Name: one.Name, Engine: one.engine.Name, File: one.File,
		Status: schema.StepSkipped, Problem: "it did not start",
	}}
}

func (h *hunt) round(ctx context.Context, fuzzer Fuzzer, limit time.Duration) error {
	if err := h.corpus.open(); err != nil {
		return err
	}
	if err := h.retryKnown(ctx, fuzzer); err != nil || h.finding != nil {
		return err
	}
	before := h.corpus.size()
	round, err := fuzzer.Fuzz(ctx, h.corpus.inputs, limit)
	h.count(round, h.corpus.size()-before)
	switch {
	case err != nil:
		return err
	case round.Failure != nil:
		return h.confirm(ctx, fuzzer, round)
	case round.Runs == 0:
		return errors.New("it ran no input")
	}
	return nil
}

// retryKnown keeps an unfixed finding from passing by luck.
func (h *hunt) retryKnown(ctx context.Context, fuzzer Fuzzer) error {
	input, found := h.corpus.known()
	if !found {
		return nil
	}
	failure, err := fuzzer.Replay(ctx, input)
	switch {
	case err != nil:
		// The input no longer fits the target, or fuzzing will meet the same error.
		return ctx.Err()
	case failure == nil:
		return h.corpus.fixed(input)
	}
	h.finding = h.describe(input, *failure)
	h.finding.Known = true
	h.result.Runs++
	h.result.Corpus = h.corpus.size()
	return nil
}

func (h *hunt) count(round Round, added int) {
	h.spent += round.Time
	h.result.Runs += round.Runs
	h.result.Seconds = h.spent.Seconds()
	h.result.RunsPerSecond = float64(h.result.Runs) / max(h.result.Seconds, 0.001)
	h.result.Coverage = max(h.result.Coverage, round.Coverage)
	h.result.NewCoverage += max(round.Coverage-round.StartCoverage, 0)
	h.result.Corpus = h.corpus.size()
	h.result.NewInputs += max(added, 0)
}

// confirm makes a finding of an input that fails alone, in a new process.
func (h *hunt) confirm(ctx context.Context, fuzzer Fuzzer, round Round) error {
	var failure *Failure
	var err error
	for try := 0; try < replays && failure == nil && err == nil; try++ {
		failure, err = fuzzer.Replay(ctx, round.Input)
	}
	if failure == nil {
		h.result.Unconfirmed = h.describe(round.Input, *round.Failure)
		if err != nil {
			return fmt.Errorf("an input failed, and could not be replayed: %w", err)
		}
		return fmt.Errorf("an input failed, and passed %d replays: the target keeps state between inputs, or depends on time or chance", replays)
	}
	input := round.Input
	h.finding = h.describe(input, *failure)
	if failure.Kind != schema.FindingCrash {
		return h.corpus.remember(input) // Each try at a smaller one would take the whole limit.
	}
	// If anything goes wrong from here on, the finding stands as it is.
	if smaller, err := fuzzer.Minimize(ctx, input, *failure); err == nil && smaller != nil {
		if again, err := fuzzer.Replay(ctx, smaller); err == nil && again != nil && again.Like(*failure) {
			input = smaller
			h.finding = h.describe(input, *again)
			h.finding.Minimized = true
		}
	}
	return h.corpus.remember(input)
}

// settle records how a round ended.
func (h *hunt) settle(ctx context.Context, err error) {
	h.result.Problem = ""
	switch {
	case h.finding != nil:
		h.result.Status = schema.StepFailed
	case err == nil:
		h.result.Status = schema.StepPassed
	case ctx.Err() != nil:
		h.result.Status, h.result.Problem = schema.StepInterrupted, "it was interrupted"
	default:
		h.result.Status, h.result.Problem = schema.StepErrored, err.Error()
	}
}
