package mutate

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"
)

// A history is who killed the earlier mutants of a function.
type history []kill

type kill struct {
	line int
	by   *test
}

// ranked returns the tests that can notice a mutant, those likeliest to do so
// for their cost first.
func (a *atlas) ranked(mutant *Mutant, killers history) []*test {
	tests := a.covering(mutant.mark)
	chances := map[*test]float64{}
	for _, earlier := range killers {
		if !a.reaches(earlier.by, mutant.mark) && !slices.Contains(a.starting[mutant.mark], earlier.by.group) {
			continue
		}
		if !slices.Contains(tests, earlier.by) {
			tests = append(tests, earlier.by)
		}
		chances[earlier.by] += 4 + 16/float64(1+max(mutant.Line-earlier.line, earlier.line-mutant.Line))
	}
	function := plainWord(mutant.Function[strings.LastIndexAny(mutant.Function, ".:")+1:])
	stem := strings.TrimSuffix(path.Base(mutant.File), path.Ext(mutant.File))
	for _, test := range tests {
		chance := 1 + chances[test]
		if strings.Contains(test.word, function) {
			chance += 2
		}
		if strings.Contains(path.Base(test.File), stem) {
			chance++
		}
		chances[test] = chance / cost(test.Duration)
	}
	// Among equals, a test that reaches little is more likely to be about this code.
	slices.SortFunc(tests, func(a, b *test) int {
		return cmp.Or(cmp.Compare(chances[b], chances[a]), cmp.Compare(a.reach, b.reach), byPlace(a, b))
	})
	return tests
}

// cost is coarse, so that the noise in a test's time seldom changes the order.
func cost(duration time.Duration) float64 {
	const free = 25 * time.Millisecond
	return math.Pow(4, math.Ceil(math.Log2(max(1, float64(duration)/float64(free)))/2))
}

var separators = strings.NewReplacer("_", "", " ", "", "-", "")

// plainWord lets ParseURL match test_parse_url.
func plainWord(name string) string { return separators.Replace(strings.ToLower(name)) }

// inBatches splits ranked tests by group, the group of the likeliest first.
func inBatches(ranked []*test) []batch {
	var batches []batch
	for _, test := range ranked {
		at := slices.IndexFunc(batches, func(b batch) bool { return b[0].group == test.group })
		if at < 0 {
			at, batches = len(batches), append(batches, nil)
		}
		batches[at] = append(batches[at], test)
	}
	for _, batch := range batches {
		slices.SortFunc(batch, byPlace)
	}
	return batches
}
