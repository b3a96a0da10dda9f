package mutate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// saveEvery bounds the work that is lost when cupel is killed.
const saveEvery = 5 * time.Second

// A journal keeps each mutant's result with the function bodies that its trials
// ran. Its key is everything else: the setting, and the project without those
// bodies. So a result outlives exactly the edits that its tests can't have seen.
// A nil journal keeps nothing.
type journal struct {
	shelf shelf
	key   []byte
	atlas *atlas
	// places has each body's place in pages.Bodies, by mark.
	places map[int]int
	// startup has the bodies that each group runs outside its tests.
	startup map[*group]*big.Int

	mutex sync.Mutex
	pages pages
	saved time.Time
}

type pages struct {
	Bodies  [][sha256.Size]byte
	Entries map[string]entry
}

type entry struct {
	Status schema.MutantStatus
	Reason string
	Killer *schema.TestName
	// Witnesses identifies the tests that could have noticed the mutant.
	Witnesses [8]byte
	// Ran has a bit for each body that the result depends on. nil means all.
	Ran      *big.Int
	FellBack bool
}

func (c *campaign) openJournal() *journal {
	if c.setting == nil {
		return nil
	}
	bodies := slices.SortedFunc(slices.Values(c.weaving.Bodies), func(a, b engine.Body) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start)
	})
	key, hashes := c.splitProject(bodies)
	if key == nil {
		return nil
	}
	j := &journal{shelf: c.shelf(), key: key, atlas: c.atlas, places: map[int]int{}, startup: map[*group]*big.Int{}, saved: time.Now()}
	for place, body := range bodies {
		j.places[body.Mark] = place
		for _, group := range c.atlas.starting[body.Mark] {
			j.startup[group] = cmp.Or(j.startup[group], new(big.Int))
			j.startup[group].SetBit(j.startup[group], place, 1)
		}
	}
	j.read(hashes)
	return j
}

// splitProject hashes each body, and all the rest as one key. The key is nil if the
// bodies do not fit the snapshot, as when a setup command rewrote their files.
func (c *campaign) splitProject(bodies []engine.Body) (key []byte, hashes [][sha256.Size]byte) {
	rest := sha256.New()
	fmt.Fprintf(rest, "journal %x", c.setting)
	for _, file := range c.World.Snapshot.Entries {
		if file.Installed {
			continue
		}
		fmt.Fprintf(rest, "%q %v %q", file.Path, file.Mode, file.Link)
		if len(bodies) == 0 || bodies[0].File != file.Path {
			fmt.Fprint(rest, file.Hash)
			continue
		}
		text, err := c.World.Snapshot.ReadFile(file.Path)
		if source, known := c.Sources[file.Path]; err != nil || known && source.Text != string(text) {
			return nil, nil
		}
		from := 0
		for ; len(bodies) > 0 && bodies[0].File == file.Path; bodies = bodies[1:] {
			body := bodies[0]
			if body.Start < from || body.End < body.Start || body.End > len(text) {
				return nil, nil
			}
			fmt.Fprintf(rest, "%q", text[from:body.Start])
			hashes, from = append(hashes, sha256.Sum256(text[body.Start:body.End])), body.End
		}
		fmt.Fprintf(rest, "%q", text[from:])
	}
	if len(bodies) > 0 {
		return nil, nil
	}
	return rest.Sum(nil), hashes
}

// read takes up the earlier entries that ran no body which has changed since.
func (j *journal) read(current [][sha256.Size]byte) {
	var earlier pages
	j.pages = pages{Bodies: current, Entries: map[string]entry{}}
	if !j.shelf.load(j.key, &earlier) || len(earlier.Bodies) != len(current) {
		return
	}
	changed := new(big.Int)
	for place := range current {
		if current[place] != earlier.Bodies[place] {
			changed.SetBit(changed, place, 1)
		}
	}
	for id, entry := range earlier.Entries {
		if new(big.Int).And(changed, cmp.Or(entry.Ran, changed)).Sign() == 0 {
			j.pages.Entries[id] = entry
		}
	}
}

func (j *journal) follows() bool { return j != nil && len(j.places) > 0 }

func entryKey(mutant *Mutant) string { return mutant.ID + mutant.Replacement }

// witnesses changes when an edit elsewhere leads other tests to the mutant, or
// switches one on or off.
func (j *journal) witnesses(mutant *Mutant, fellBack bool) [8]byte {
	sum := sha256.New()
	tests := j.atlas.covering(mutant.mark)
	for _, group := range j.atlas.groupsOf(mutant.mark) {
		fmt.Fprintf(sum, "%q %t %x", group.name, slices.Contains(j.atlas.starting[mutant.mark], group), group.roll)
	}
	if fellBack {
		tests = j.atlas.tests
	}
	for _, test := range tests {
		fmt.Fprint(sum, test.ID, test.Status)
	}
	return [8]byte(sum.Sum(nil))
}

// record keeps a settled mutant. killer may be nil, and so may trail, for a result
// that depends on all the code.
func (j *journal) record(mutant *Mutant, killer *engine.TestResult, trail *trail) {
	if j == nil {
		return
	}
	kept := entry{Status: mutant.Status, Reason: mutant.Reason, FellBack: mutant.FellBack, Witnesses: j.witnesses(mutant, mutant.FellBack)}
	if killer != nil {
		kept.Killer = &schema.TestName{File: killer.File, Name: nameOf(killer)}
	}
	if trail != nil && !trail.broken {
		kept.Ran = new(big.Int).Set(&trail.ran)
		for _, group := range j.atlas.groupsOf(mutant.mark) {
			kept.Ran.Or(kept.Ran, cmp.Or(j.startup[group], kept.Ran))
		}
		// Gob drops a pointer to zero, which would read as all; this bit is no body's.
		kept.Ran.SetBit(kept.Ran, len(j.places), 1)
	}
	j.mutex.Lock()
	j.pages.Entries[entryKey(mutant)] = kept
	due := time.Since(j.saved) > saveEvery
	j.mutex.Unlock()
	if due {
		j.save()
	}
}

func (j *journal) forget(mutant *Mutant) {
	if j != nil {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		delete(j.pages.Entries, entryKey(mutant))
	}
}

func (j *journal) save() {
	if j == nil {
		return
	}
	j.mutex.Lock()
	copied := pages{j.pages.Bodies, maps.Clone(j.pages.Entries)}
	j.saved = time.Now()
	j.mutex.Unlock()
	j.shelf.save(j.key, copied)
}

// recall settles a mutant as an earlier run did, if that still holds.
func (c *campaign) recall(mutant *Mutant) bool {
	if c.journal == nil {
		return false
	}
	kept, found := c.journal.pages.Entries[entryKey(mutant)]
	if !found || kept.Witnesses != c.journal.witnesses(mutant, kept.FellBack) {
		return false
	}
	c.settle(mutant, kept.Status, kept.Reason, nil)
	mutant.Cached, mutant.FellBack = true, kept.FellBack
	if kept.Killer != nil {
		mutant.KilledBy = []int32{c.tests.indexOf(*kept.Killer)}
	}
	return true
}
