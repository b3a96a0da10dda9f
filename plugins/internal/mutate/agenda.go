package mutate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/schema"
)

const (
	// chunkSize bounds the mutants of one function that a job takes at a time.
	chunkSize = 24
	// slowMutant is the time for each mutant above which idle jobs join a chunk.
	slowMutant = 250 * time.Millisecond
)

// A chunk is mutants of one function. What is learnt about killers stays within it, so unless
// it is slow, the tests that run for a mutant do not depend on the number of jobs or parts.
type chunk struct {
	mutex   sync.Mutex
	waiting []*Mutant
	kills   []coverage.Kill
	taken   int
	began   time.Time
	// cost and findings are rough guesses, of its time and of the survivors that it has.
	cost, findings float64
}

// take returns the next mutant, or nil, with the kills so far.
func (c *chunk) take() (next *Mutant, kills []coverage.Kill) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.taken == len(c.waiting) {
		return nil, nil
	}
	if c.taken++; c.taken == 1 {
		c.began = time.Now()
	}
	return c.waiting[c.taken-1], slices.Clip(c.kills)
}

func (c *chunk) addKill(kill coverage.Kill) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.kills = append(c.kills, kill)
}

// backlog counts the mutants that wait, if it is slow.
func (c *chunk) backlog() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Helpers take mutants without ending any, so the first few tell.
	if c.taken == 0 || time.Since(c.began) < slowMutant*time.Duration(min(c.taken, 4)) {
		return 0
	}
	return len(c.waiting) - c.taken
}

// chunksOf puts the costliest first, so that the jobs end together. A run that may be cut
// short starts instead with those that promise the most findings for their time.
func (x *execution) chunksOf(mutants []*Mutant, mayBeCut bool) (chunks []*chunk) {
	for _, function := range ByFunction(mutants) {
		for some := range slices.Chunk(function, chunkSize) {
			next := &chunk{waiting: some}
			for _, mutant := range some {
				tests := x.coverage.Covering(mutant.mark)
				// The fewer tests see a mutant, the likelier it is to survive them.
				survives := 1 / math.Log2(float64(2+len(tests)))
				next.cost += x.coverage.Expected(nil).Seconds() + 0.001 + survives*coverage.Batch(tests).Duration().Seconds()
				next.findings += survives * lo.Ternary(mutant.Class == schema.Logic, 1, 0.1)
			}
			chunks = append(chunks, next)
		}
	}
	slices.SortStableFunc(chunks, func(a, b *chunk) int {
		if mayBeCut {
			return cmp.Compare(b.findings/b.cost, a.findings/a.cost)
		}
		return cmp.Compare(b.cost, a.cost)
	})
	return chunks
}

// jobsFor is the number of jobs at which one more saves less than the start of its worker costs the cores.
func (x *execution) jobsFor(chunks []*chunk) int {
	if len(chunks) == 0 || x.written < len(x.fallbacks) {
		return 0
	}
	// With the repeats of kills, a mutant takes about three trials.
	work, start := 3*lo.SumBy(chunks, func(c *chunk) float64 { return c.cost }), max(x.coverage.Expected(nil).Seconds(), 0.05)
	return 1 + int(math.Sqrt(work*float64(x.target.session.Jobs)/start))
}

// An agenda is the one queue of an execution: chunks for the fast path, and mutants for the reference path.
type agenda struct {
	*execution
	// The execution's mutex guards these.
	chunks, open []*chunk
	// mixes lets the reference path run beside the fast path, which nothing checks for collisions.
	mixes bool
}

func (a *agenda) next() task {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	falls := a.mixes && a.written < len(a.fallbacks)
	switch {
	case falls && a.fallbacks[a.written].readersOnly:
		// These are quick, and are all that a survivor still waits for.
		a.written++
		return a.judgeFallback(a.fallbacks[a.written-1])
	case falls && a.reference == unopened:
		a.reference = opening
		return a.openReferencePath
	case len(a.chunks) > 0:
		first := a.chunks[0]
		a.chunks, a.open = a.chunks[1:], append(a.open, first)
		return a.judgeChunk(first)
	case falls && a.reference == open:
		a.written++
		return a.judgeFallback(a.fallbacks[a.written-1])
	}
	if slowest := lo.MaxBy(a.open, func(a, b *chunk) bool { return a.backlog() > b.backlog() }); slowest != nil && slowest.backlog() > 0 {
		return a.judgeChunk(slowest)
	}
	return nil
}

func (a *agenda) judgeChunk(c *chunk) task {
	mutant, kills := c.take()
	return func(ctx context.Context, job *job) error {
		for ; mutant != nil; mutant, kills = c.take() {
			err := job.inSlot(ctx, func() error {
				if err := a.startWorker(job); err != nil {
					return err
				}
				return a.judge(ctx, job, mutant, kills, c.addKill)
			})
			if err != nil {
				return err
			}
			if err := a.checkKillers(ctx, false); err != nil {
				return err
			}
		}
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.open = lo.Without(a.open, c)
		return nil
	}
}

// judgeAll judges some woven mutants and all fallbacks, and again those whose killers turn out flaky.
func (x *execution) judgeAll(ctx context.Context, woven []*Mutant) error {
	defer x.analysis.judging.start()()
	_, mayBeCut := ctx.Deadline()
	for len(woven) > 0 || x.written < len(x.fallbacks) {
		mixes := len(woven) == 0 || x.sealed && len(x.jobs) > 1
		chunks := x.chunksOf(woven, mayBeCut)
		x.worthStarting = x.jobsFor(chunks)
		if err := x.dispatch(ctx, (&agenda{execution: x, chunks: chunks, mixes: mixes}).next); err != nil {
			return err
		}
		if err := x.checkKillers(ctx, true); err != nil {
			return err
		}
		woven = x.retests()
	}
	return nil
}

// retests takes back the kills of tests that have turned out flaky. It returns the woven ones, and queues the others.
func (x *execution) retests() (woven []*Mutant) {
	byNumber := lo.KeyBy(x.mutants, func(mutant *Mutant) int { return mutant.number })
	for _, number := range x.flaky.TakeRetests() {
		mutant := byNumber[number]
		x.takeBack(mutant)
		if x.coverage == nil || mutant.FellBack || x.fast.Opaque {
			x.addFallback(x.fallbackOf(mutant))
		} else {
			woven = append(woven, mutant)
		}
	}
	return woven
}
