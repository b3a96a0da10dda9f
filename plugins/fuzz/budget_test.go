package fuzz

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cupel/cupel/schema"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestBudget(t *testing.T) {
	t.Parallel()
	const s = time.Second
	// Of a block's eight targets this part has four. Two of those end at once.
	for name, c := range map[string]struct{ perTarget, total, first, further time.Duration }{
		"default":        {0, 0, 60 * s, 0},
		"per target":     {5 * s, 0, 5 * s, 0},
		"total":          {0, 80 * s, 10 * s, 10 * s},
		"capped share":   {5 * s, 80 * s, 5 * s, 0},
		"capped further": {13 * s, 80 * s, 10 * s, 3 * s},
		"tiny total":     {0, s, s, 0},
	} {
		b := newBudget(settings{PerTarget: schema.Duration{Duration: c.perTarget}, Total: schema.Duration{Duration: c.total}}, 4, 8)
		first := b.first(4)
		if further := b.further(2, 2*first, first); first != c.first || further != c.further {
			t.Errorf("%s: got %s and then %s, want %s and %s", name, first, further, c.first, c.further)
		}
		if further := b.further(0, 0, 0); further != 0 {
			t.Errorf("%s: %s for no target", name, further)
		}
	}
}

func TestPartsHaveEachTargetOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var targets []target
		for _, name := range rapid.SliceOfDistinct(rapid.String(), rapid.ID).Draw(t, "names") {
			targets = append(targets, target{Target: Target{Name: name}})
		}
		count, dealt := rapid.IntRange(1, 9).Draw(t, "parts"), map[string]int{}
		for _, share := range shares(targets, count) {
			if share.Size < len(targets)/count || share.Size > len(targets)/count+1 {
				t.Errorf("a part has %d targets", share.Size)
			}
			for _, name := range share.Items {
				dealt[name]++
			}
		}
		for _, one := range targets {
			if dealt[one.Name] != 1 {
				t.Errorf("%q is in %d parts", one.Name, dealt[one.Name])
			}
		}
	})
}
