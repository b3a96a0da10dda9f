// Package cache keeps each mutant's result with what it depended on: the tests that decided
// it, and the function bodies that they ran. A later run compares its inputs with those of
// the record, and keeps the results that no change can have reached.
package cache

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/coverage"
	"github.com/cupel/cupel/plugins/internal/mutate/impact"
	"github.com/cupel/cupel/schema"
)

// saveEvery bounds the work that is lost when cupel is killed.
const saveEvery = 5 * time.Second

// A Run is what the cache must know of the run that uses it.
type Run struct {
	Store *Store
	// Key is the same for the same mutants of the same project.
	Key      string
	Coverage *coverage.Map
	Impact   *impact.Analyzer
	// Bodies are sorted by file and place.
	Bodies []engine.Body
	// Parallel says that it has several jobs.
	Parallel bool
	// Opened returns the files that its processes have opened so far.
	Opened func() map[string]int
}

// Results are one run's, with those of earlier runs that still hold. Mutants go by a key that
// stays when code moves, and by the mark that is reached where they make a difference.
// A nil *Results keeps nothing.
type Results struct {
	run    Run
	inputs *impact.Inputs
	// bits has each body's bit in entry.Ran, by mark.
	bits map[int]int
	// startup has the bodies that each group runs outside its tests.
	startup map[*coverage.Group]*big.Int
	// testPlaces has each test's place in inputs.Tests, by ID.
	testPlaces map[string]int32
	// earlier has the entries of earlier runs that still hold, and lastKillers the killers of those that may not.
	earlier     map[string]entry
	lastKillers map[string]string

	mutex   sync.Mutex
	entries map[string]entry
	saved   time.Time
}

// A Result is how one mutant ended.
type Result struct {
	Status   schema.MutantStatus
	Reason   string
	FellBack bool
	Took     time.Duration
	Killer   *schema.TestName
	// KillerID is that of the outermost test, or of what stood for it. Flaky says that it was known as flaky.
	KillerID string
	Flaky    bool
	// Unchecked says that other jobs ran beside it, and the run ended before it could rule out a collision.
	Unchecked bool
}

// A record is what one run found.
type record struct {
	Inputs  *impact.Inputs
	Entries map[string]entry
}

type entry struct {
	Result Result
	// Tests are the places of the tests that decided it, and Groups those that ran whole.
	Tests  []int32
	Groups []string
	// Coverage identifies the tests that could have noticed it.
	Coverage impact.Digest
	// Ran has a bit for each body that those tests ran.
	Ran *big.Int
	// AllTests and AllBodies say that any of them may matter.
	AllTests, AllBodies bool
}

// Evidence is what a result on the fast path rests on.
type Evidence struct {
	Tests coverage.Batch
	// Whole are the groups that ran as a whole and missed the mutant.
	Whole []*coverage.Group

	// entered has the marks of the bodies that ran. It is of no use once a trial could not be followed.
	entered    []int
	unfollowed bool
}

// Add notes the function bodies that a trial ran.
func (e *Evidence) Add(run *engine.TestRun) {
	e.entered = append(e.entered, run.Entered...)
	e.unfollowed = e.unfollowed || !run.Followed
}

// Open reads what earlier runs found of some mutants.
func Open(ctx context.Context, run Run, keys []string) *Results {
	r := &Results{
		run: run, inputs: run.Impact.Now, bits: map[int]int{}, startup: map[*coverage.Group]*big.Int{}, testPlaces: map[string]int32{},
		earlier: map[string]entry{}, lastKillers: map[string]string{}, entries: map[string]entry{}, saved: time.Now(),
	}
	for bit, body := range run.Bodies {
		r.bits[body.Mark] = bit
		for _, group := range run.Coverage.Starting(body.Mark) {
			ran := orZero(r.startup[group])
			r.startup[group] = ran.SetBit(ran, bit, 1)
		}
	}
	for place, test := range r.inputs.Tests {
		r.testPlaces[test.ID] = int32(place)
	}
	r.load(ctx, keys)
	return r
}

// FollowsBodies reports whether trials should tell which function bodies they ran.
func (r *Results) FollowsBodies() bool { return r != nil && len(r.bits) > 0 }

// coverageOf changes when an edit elsewhere leads other tests to a mutant, or a test
// is added to a group that has to run as a whole.
func (r *Results) coverageOf(mark int, kept entry) impact.Digest {
	var parts []any
	detected := kept.Result.Status.Detected()
	for _, test := range r.run.Coverage.Covering(mark) {
		if !detected || slices.Contains(kept.Tests, r.testPlaces[test.ID]) {
			parts = append(parts, test.ID)
		}
	}
	for _, group := range r.run.Coverage.Starting(mark) {
		if !detected || len(kept.Tests) > 0 && r.inputs.Tests[kept.Tests[0]].Group == group.Name {
			parts = append(parts, group.Name)
		}
	}
	for _, group := range r.run.Coverage.Groups {
		if kept.AllTests || slices.Contains(kept.Groups, group.Name) {
			parts = append(parts, group.Digest[:])
		}
	}
	return impact.DigestOf(parts...)
}

// Keep records a result. Without evidence, it depends on everything.
func (r *Results) Keep(key string, mark int, result Result, why *Evidence) {
	if r == nil {
		return
	}
	result.Unchecked = r.run.Parallel
	kept := entry{Result: result, AllTests: why == nil, AllBodies: why == nil || why.unfollowed, Ran: new(big.Int)}
	if why != nil {
		r.addEvidence(&kept, mark, why)
	}
	kept.Coverage = r.coverageOf(mark, kept)

	r.mutex.Lock()
	r.entries[key] = kept
	due := time.Since(r.saved) > saveEvery
	r.mutex.Unlock()
	if due {
		r.save()
	}
}

func (r *Results) addEvidence(kept *entry, mark int, why *Evidence) {
	groups := r.run.Coverage.GroupsOf(mark)
	if kept.Result.Status.Detected() {
		groups = []*coverage.Group{why.Tests.Group()}
	}
	for _, group := range groups {
		kept.Ran.Or(kept.Ran, orZero(r.startup[group]))
	}
	for _, entered := range why.entered {
		if bit, isBody := r.bits[entered]; isBody {
			kept.Ran.SetBit(kept.Ran, bit, 1)
		}
	}
	for _, group := range why.Whole {
		kept.Groups = append(kept.Groups, group.Name)
	}
	for _, test := range why.Tests {
		if !slices.Contains(why.Whole, test.Group) {
			kept.Tests = append(kept.Tests, r.testPlaces[test.ID])
		}
	}
}

// Forget drops a result that has been taken back.
func (r *Results) Forget(key string) {
	if r != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		delete(r.entries, key)
		delete(r.earlier, key)
	}
}

// Close saves the record. finished says that the run came to its end, and so has ruled out collisions.
func (r *Results) Close(finished bool) {
	if r == nil {
		return
	}
	for key, kept := range r.entries {
		kept.Result.Unchecked = kept.Result.Unchecked && !finished
		r.entries[key] = kept
	}
	r.save()
}

func (r *Results) save() {
	inputs := *r.inputs
	// A recalled result also rests on what was opened when it was found.
	inputs.Opened = bothOpened(r.run.Opened(), r.inputs.Opened)
	r.mutex.Lock()
	found := record{&inputs, maps.Clone(r.entries)}
	r.saved = time.Now()
	r.mutex.Unlock()
	r.run.Store.Save(recordKind, r.run.Key, found)
}

// bothOpened adds one run's opened files to another's. nil stands for all files.
func bothOpened(opened, more map[string]int) map[string]int {
	if opened == nil || more == nil {
		return nil
	}
	maps.Copy(opened, more)
	return opened
}
