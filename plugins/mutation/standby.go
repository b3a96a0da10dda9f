package mutation

import (
	"context"
	"errors"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

// A Standby keeps the missed mutants of a session's blocks built, to try a test on them as soon as it
// is saved. What it finds is a preview, and never a result. It is not safe for concurrent use.
type Standby struct {
	session *engine.Session
	byBlock map[string]*mutate.Standby
	// failed has the blocks whose last Try came to no end.
	failed map[string]bool
}

// NewStandby returns one that holds nothing yet. Close it before the session.
func NewStandby(session *engine.Session) *Standby {
	return &Standby{session: session, byBlock: map[string]*mutate.Standby{}, failed: map[string]bool{}}
}

// Prepare gets ready for the mutants that some results miss, in the session's worlds. It does nothing where it is ready.
func (s *Standby) Prepare(ctx context.Context, known *schema.Mutants) error {
	var err error
	for name := range s.failed {
		// The tests may have needed what only a new weaving has.
		err = errors.Join(err, s.drop(name))
	}
	return errors.Join(err, s.eachBlock(ctx, known, func(*mutate.Standby, string, *engine.World, *schema.Mutants) error { return nil }))
}

// Try runs the tests that were edited since a snapshot on the mutants that some results miss, and
// calls killed for each that one of them fails with, and passes without.
func (s *Standby) Try(ctx context.Context, before *world.Snapshot, known *schema.Mutants, killed func(schema.Mutant, schema.TestName)) error {
	return s.eachBlock(ctx, known, func(standby *mutate.Standby, name string, now *engine.World, own *schema.Mutants) error {
		err := standby.Try(ctx, before, now, own, func(id string, killer schema.TestName) {
			if mutant := &own.List[slices.IndexFunc(own.List, func(mutant schema.Mutant) bool { return mutant.ID == id })]; mutant.Status.Missed() {
				mutant.Status = schema.Killed
				killed(*mutant, killer)
			}
		})
		if err != nil && ctx.Err() == nil {
			s.failed[name] = true
		} else if err == nil {
			delete(s.failed, name)
		}
		return err
	})
}

// eachBlock visits the blocks that have a missed mutant, each with a standby that serves it.
func (s *Standby) eachBlock(ctx context.Context, known *schema.Mutants, visit func(*mutate.Standby, string, *engine.World, *schema.Mutants) error) (failures error) {
	missed := lo.Filter(known.List, func(mutant schema.Mutant, _ int) bool { return mutant.Status.Missed() })
	for _, list := range lo.PartitionBy(missed, func(mutant schema.Mutant) string { return mutant.Block }) {
		name, own := list[0].Block, &schema.Mutants{Sources: known.Sources, Tests: known.Tests, List: list}
		standby, now, err := s.ready(ctx, name, own)
		if standby != nil {
			err = visit(standby, name, now, own)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// ready returns no standby for a block that can have none.
func (s *Standby) ready(ctx context.Context, name string, own *schema.Mutants) (*mutate.Standby, *engine.World, error) {
	declared := s.session.Policy.Block(kind.Type + "." + name)
	if declared == nil {
		return nil, nil, nil
	}
	b, err := decode(&engine.Call{Session: s.session, Block: declared})
	if err != nil || b.Engine != native {
		return nil, nil, err
	}
	request, err := b.request(ctx)
	if err != nil {
		return nil, nil, err
	}
	if standby := s.byBlock[name]; standby != nil && standby.Serves(request.World, own) {
		return standby, request.World, nil
	}
	if err := s.drop(name); err != nil {
		return nil, nil, err
	}
	standby, err := mutate.NewStandby(ctx, request, own)
	if err == nil {
		s.byBlock[name] = standby
	}
	return standby, request.World, err
}

func (s *Standby) drop(name string) error {
	standby := s.byBlock[name]
	delete(s.byBlock, name)
	delete(s.failed, name)
	if standby == nil {
		return nil
	}
	return standby.Close()
}

// Close gives back its workspaces.
func (s *Standby) Close() (err error) {
	for name := range s.byBlock {
		err = errors.Join(err, s.drop(name))
	}
	return err
}
