package mutate

import (
	"math/big"

	"github.com/cupel/cupel/engine"
)

// A trail is the bodies that some trials ran. A nil trail gathers nothing.
type trail struct {
	places map[int]int
	ran    big.Int
	// broken says that a trial could not be followed.
	broken bool
}

func (j *journal) newTrail() *trail {
	if j == nil {
		return nil
	}
	return &trail{places: j.places}
}

func (t *trail) add(run *engine.TestRun) {
	if t == nil {
		return
	}
	t.broken = t.broken || !run.Followed
	for _, mark := range run.Entered {
		if place, isBody := t.places[mark]; isBody {
			t.ran.SetBit(&t.ran, place, 1)
		}
	}
}
