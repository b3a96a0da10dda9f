package mutate

import (
	"context"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/schema"
)

// A MatrixRequest says which part of the kill matrix is wanted.
type MatrixRequest struct {
	// Rows picks the mutants of which every killer is wanted.
	Rows func(*Mutant) bool
	// Added picks the tests to try on every mutant that they reach.
	Added func(file string, line int) bool
}

// A Matrix says which tests kill which mutants.
type Matrix struct {
	Tests []schema.TestWorth
	// Killers has the rows that were asked for, by the mutant's ID.
	Killers map[string][]schema.TestName
}

// KillMatrix runs tests on past the first failure. The mutants must be Pending, and their statuses mean nothing afterwards.
func (a *Analysis) KillMatrix(ctx context.Context, mutants []*Mutant, method Method, request MatrixRequest) (*Matrix, error) {
	var mutex sync.Mutex
	found := map[*target]*matrix{}
	method.pick = func(ctx context.Context, x *execution) (_ func(*Mutant) bool, err error) {
		if x.coverage != nil && !x.fast.Opaque {
			m := &matrix{execution: x, MatrixRequest: request, rows: map[*Mutant]coverage.Batch{}}
			err = m.fill(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			found[x.target] = m
		}
		return func(*Mutant) bool { return false }, err
	}
	if err := a.Test(ctx, mutants, method); err != nil {
		return nil, err
	}
	whole := &Matrix{Killers: map[string][]schema.TestName{}}
	for _, target := range a.targets {
		if m := found[target]; m != nil {
			m.addTo(whole)
		}
	}
	return whole, nil
}

// trustedAfter is how many of a test's kills are repeated, to see that it does not fail by chance.
const trustedAfter = 4

// A matrix is that of one traced suite.
type matrix struct {
	*execution
	MatrixRequest
	// facts are by a test's Place.
	facts []matrixFacts
	// rowMutex guards rows, and the facts that trials change.
	rowMutex sync.Mutex
	rows     map[*Mutant]coverage.Batch
}

type matrixFacts struct {
	line  int
	added bool
	// fewest is the test after those that fill its caches. It is nil if the test can't run apart from its group.
	fewest   coverage.Batch
	repeated int
	unsteady bool
}

func (m *matrix) fill(ctx context.Context) error {
	m.facts = make([]matrixFacts, len(m.coverage.Tests))
	var running coverage.Batch
	for _, traced := range m.coverage.Traced {
		if test := m.coverage.ByID[traced.ID]; test != nil && traced.Status == engine.TestPassed {
			m.facts[test.Place] = matrixFacts{line: traced.Line, added: m.Added(traced.File, traced.Line)}
			running = append(running, test)
		}
	}
	err := inWorkers(ctx, m.execution, running, func(ctx context.Context, job *job, test *coverage.Test) (err error) {
		m.facts[test.Place].fewest, err = m.order.withPrerequisites(ctx, &job.woven, test)
		return err
	})
	if err != nil {
		return err
	}
	written := lo.KeyBy(m.fallbacks, func(next fallback) *Mutant { return next.mutant })
	open := where(m.mutants, func(mutant *Mutant) bool { return mutant.Status == schema.Pending })
	// The execution counts these again when it drops them.
	defer m.progress.add(-len(open))
	return inWorkers(ctx, m.execution, open, func(ctx context.Context, job *job, mutant *Mutant) error {
		defer m.progress.add(1)
		row := matrixRow{matrix: m, job: job, mutant: mutant, written: lo.HasKey(written, mutant)}
		return row.fill(ctx)
	})
}

// inWorkers does some work for each item. Nothing here checks for collisions, so only sealed jobs share it.
func inWorkers[T any](ctx context.Context, x *execution, items []T, work func(context.Context, *job, T) error) error {
	return share(ctx, x, lo.Ternary(x.sealed, lo.Chunk(items, 1), [][]T{items}), func(ctx context.Context, job *job, some []T) error {
		return job.inSlot(ctx, func() error {
			err := x.startWorker(job)
			for i := 0; i < len(some) && err == nil; i++ {
				err = work(ctx, job, some[i])
			}
			return err
		})
	})
}

// candidates returns the tests that a mutant can fail: by its code, or by a cache that its code filled.
func (m *matrix) candidates(mutant *Mutant) coverage.Batch {
	covering := lo.Keyify(m.coverage.Covering(mutant.mark))
	return where(m.coverage.Tests, func(test *coverage.Test) bool {
		fewest := m.facts[test.Place].fewest
		return fewest != nil && m.coverage.AtStartup(mutant.mark, test.Group) ||
			slices.ContainsFunc(fewest, func(earlier *coverage.Test) bool { return lo.HasKey(covering, earlier) })
	})
}

func (m *matrix) isAdded(test *coverage.Test) bool { return m.facts[test.Place].added }

func (m *matrix) addTo(whole *Matrix) {
	worths := lo.Map(m.coverage.Tests, func(test *coverage.Test, _ int) schema.TestWorth {
		facts := m.facts[test.Place]
		return schema.TestWorth{File: test.File, Name: test.Name, Line: facts.line, Added: facts.added, Unsure: facts.unsteady || facts.fewest == nil}
	})
	for _, mutant := range m.mutants {
		for _, test := range m.coverage.Covering(mutant.number) {
			worths[test.Place].Reaches++
		}
		killers := where(m.rows[mutant], func(test *coverage.Test) bool { return !m.facts[test.Place].unsteady })
		isNew := lo.EveryBy(killers, m.isAdded)
		for _, test := range killers {
			worths[test.Place].Kills++
			worths[test.Place].NewKills += lo.Ternary(isNew, 1, 0)
			if m.Rows(mutant) {
				whole.Killers[mutant.ID] = append(whole.Killers[mutant.ID], schema.TestName{File: test.File, Name: test.Name})
			}
		}
	}
	whole.Tests = append(whole.Tests, where(worths, func(test schema.TestWorth) bool { return test.Reaches+test.Kills > 0 || test.Added })...)
}
