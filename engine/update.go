package engine

import (
	"cmp"
	"errors"

	"github.com/cupel/cupel/schema"
)

// update turns the results of a narrowed run into the last run's, with its own in their places.
// It comes after the verdicts, which never see such a mixture.
func (e *execution) update() error {
	if e.Last == nil || !e.results.Narrowed {
		return nil
	}
	own := e.known()
	own.HasMutants = own.Mutants != nil
	e.results.Own, e.results.Mutants = own, nil
	if e.results.Updates = e.Last.Updates; !e.Last.Narrowed && e.Last.Part == nil {
		e.results.Updates = &e.Last.Run.Started
	}
	var err error
	for _, block := range e.blocks(schema.RoleStage) {
		outcome, ran := e.outcomes[block.Address]
		if ran {
			outcome = *cmp.Or(outcome.Updated, &outcome)
		} else if outcome, err = e.carry(block); err != nil {
			return err
		}
		if err := e.keep(block, outcome); err != nil {
			return err
		}
	}
	return nil
}

// carry returns what the last run found of a block that this one has not measured.
func (e *execution) carry(block *schema.Block) (Outcome, error) {
	result, has := e.Last.Stages[block.Type][block.Name]
	switch stage := e.Plugins.Stage(block.Type); {
	case !has:
		return Outcome{}, nil
	case stage.Carry != nil:
		return Guarded(func() (Outcome, error) { return stage.Carry(&Call{e.Session, block}) })
	}
	return Outcome{Result: result}, nil
}

// ErrSuperseded is the cause with which to end a run's context when a newer run takes its place.
// The run then leaves the output folder as it was.
var ErrSuperseded = errors.New("a newer run has taken its place")
