package mutate

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// saveEvery bounds the work that is lost when cupel is killed.
const saveEvery = 5 * time.Second

// A cache keeps each mutant's result with what it depended on: the tests that decided
// it, and the function bodies that they ran. A later run compares its inputs with
// those of the record, and keeps the results that no change can have reached.
// A nil cache keeps nothing.
type cache struct {
	*campaign
	name string
	// places has each body's bit in entry.Ran, by mark.
	places map[int]int
	// startup has the bodies that each group runs outside its tests.
	startup map[*group]*big.Int
	// testPlaces has each test's place in inputs.Tests, by ID.
	testPlaces map[string]int32
	// earlier has the entries of earlier runs that still hold, and lastKillers the killers of those that may not.
	earlier     map[string]entry
	lastKillers map[string]string

	mutex   sync.Mutex
	entries map[string]entry
	saved   time.Time
}

// A cacheRecord is what one run found.
type cacheRecord struct {
	Inputs  *inputs
	Entries map[string]entry
}

type entry struct {
	Status   schema.MutantStatus
	Reason   string
	FellBack bool
	Killer   *schema.TestName
	// Suspect is the ID of the killer, or of what stood for it, and Flaky says that it was known as flaky.
	Suspect string
	Flaky   bool
	// Unchecked says that other jobs ran beside it, and the run ended before it could rule out a collision.
	Unchecked bool

	// Tests are the places of the tests that decided it, and Groups those that ran whole.
	Tests  []int32
	Groups []string
	// Coverage identifies the tests that could have noticed it.
	Coverage digest
	// Ran has a bit for each body that those tests ran.
	Ran *big.Int
	// AllTests and AllBodies say that any of them may matter.
	AllTests, AllBodies bool
}

// evidence is what a result on the fast path rests on.
type evidence struct {
	tests batch
	// whole are the groups that ran as a whole and missed the mutant.
	whole []*group
	// entered has the marks of the bodies that ran, unless a trial could not be followed.
	entered map[int]bool
	lost    bool
}

func (e *evidence) add(run *engine.TestRun) {
	if e == nil {
		return
	}
	if e.entered == nil {
		e.entered = map[int]bool{}
	}
	e.lost = e.lost || !run.Followed
	for _, mark := range run.Entered {
		e.entered[mark] = true
	}
}

func (c *campaign) openCache(ctx context.Context, mutants []*Mutant) *cache {
	if c.setting == nil || c.inputs == nil {
		return nil
	}
	kept := &cache{
		campaign: c, name: c.recordName("record", mutants), places: map[int]int{}, startup: map[*group]*big.Int{}, testPlaces: map[string]int32{},
		earlier: map[string]entry{}, lastKillers: map[string]string{}, entries: map[string]entry{}, saved: time.Now(),
	}
	for place, body := range sortedBodies(c.weaving.Bodies) {
		kept.places[body.Mark] = place
		for _, group := range c.atlas.starting[body.Mark] {
			if kept.startup[group] == nil {
				kept.startup[group] = new(big.Int)
			}
			kept.startup[group].SetBit(kept.startup[group], place, 1)
		}
	}
	for place, test := range c.inputs.Tests {
		kept.testPlaces[test.ID] = int32(place)
	}
	kept.load(ctx, mutants)
	return kept
}

func (c *cache) follows() bool { return c != nil && len(c.places) > 0 }

func entryKey(mutant *Mutant) string { return mutant.ID + mutant.Replacement }

// coverage changes when an edit elsewhere leads other tests to a mutant, or a test
// is added to a group that has to run as a whole.
func (c *cache) coverage(mutant *Mutant, kept entry) digest {
	var parts []any
	detected := kept.Status.Detected()
	for _, test := range c.atlas.covering(mutant.mark) {
		if !detected || slices.Contains(kept.Tests, c.testPlaces[test.ID]) {
			parts = append(parts, test.ID)
		}
	}
	for _, group := range c.atlas.starting[mutant.mark] {
		if !detected || len(kept.Tests) > 0 && c.inputs.Tests[kept.Tests[0]].Group == group.name {
			parts = append(parts, group.name)
		}
	}
	for _, group := range c.atlas.groups {
		if kept.AllTests || slices.Contains(kept.Groups, group.name) {
			parts = append(parts, group.roll[:])
		}
	}
	return digestOf(parts...)
}

// keep records a settled mutant. Without evidence, its result depends on everything.
func (c *cache) keep(mutant *Mutant, why *evidence) {
	if c == nil {
		return
	}
	kept := entry{
		Status: mutant.Status, Reason: mutant.Reason, FellBack: mutant.FellBack, Unchecked: len(c.benches) > 1,
		Suspect: mutant.suspect, Flaky: c.doubts.isFlaky(mutant.suspect), AllTests: why == nil, AllBodies: why == nil || why.lost, Ran: new(big.Int),
	}
	if len(mutant.KilledBy) > 0 {
		kept.Killer = new(c.tests.at(mutant.KilledBy[0]))
	}
	if why != nil {
		c.addEvidence(&kept, mutant, why)
	}
	kept.Coverage = c.coverage(mutant, kept)
	c.put(mutant, kept)
}

func (c *cache) addEvidence(kept *entry, mutant *Mutant, why *evidence) {
	groups := c.atlas.groupsOf(mutant.mark)
	if mutant.Status.Detected() {
		groups = []*group{why.tests[0].group}
	}
	for _, group := range groups {
		if started := c.startup[group]; started != nil {
			kept.Ran.Or(kept.Ran, started)
		}
	}
	for mark := range why.entered {
		if place, isBody := c.places[mark]; isBody {
			kept.Ran.SetBit(kept.Ran, place, 1)
		}
	}
	for _, group := range why.whole {
		kept.Groups = append(kept.Groups, group.name)
	}
	for _, test := range why.tests {
		if !slices.Contains(why.whole, test.group) {
			kept.Tests = append(kept.Tests, c.testPlaces[test.ID])
		}
	}
}

func (c *cache) put(mutant *Mutant, kept entry) {
	c.mutex.Lock()
	c.entries[entryKey(mutant)] = kept
	due := time.Since(c.saved) > saveEvery
	c.mutex.Unlock()
	if due {
		c.save()
	}
}

func (c *cache) forget(mutant *Mutant) {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		delete(c.entries, entryKey(mutant))
		delete(c.earlier, entryKey(mutant))
	}
}

// finish saves the record of a run that ended with err.
func (c *cache) finish(err error) {
	if c == nil {
		return
	}
	for key, kept := range c.entries {
		kept.Unchecked = kept.Unchecked && err != nil
		c.entries[key] = kept
	}
	c.save()
}

func (c *cache) save() {
	described := *c.inputs
	// A recalled result also rests on what was opened when it was found.
	if described.Opened = c.area.opened.Counts(); described.Opened != nil && c.inputs.Opened != nil {
		maps.Copy(described.Opened, c.inputs.Opened)
	} else {
		described.Opened = nil
	}
	c.mutex.Lock()
	record := cacheRecord{&described, maps.Clone(c.entries)}
	c.saved = time.Now()
	c.mutex.Unlock()
	c.store().save(c.name, record)
}
