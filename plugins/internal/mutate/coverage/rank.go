package coverage

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
)

// A Site is where a mutant is, with the mark that is reached where it makes a difference.
type Site struct {
	File, Function string
	Line, Mark     int
}

// A Kill is that of an earlier mutant of the same function.
type Kill struct {
	Line int
	By   *Test
}

// Rank returns the tests that can notice a mutant, those likeliest to do so for their cost first.
func (m *Map) Rank(site Site, earlier []Kill) []*Test {
	tests := m.Covering(site.Mark)
	chances := map[*Test]float64{}
	for _, kill := range earlier {
		if !m.reaches(kill.By, site.Mark) && !m.AtStartup(site.Mark, kill.By.Group) {
			continue
		}
		if !slices.Contains(tests, kill.By) {
			tests = append(tests, kill.By)
		}
		distance := max(site.Line-kill.Line, kill.Line-site.Line)
		chances[kill.By] += 4 + 16/float64(1+distance)
	}
	function := plainWord(site.Function[strings.LastIndexAny(site.Function, ".:")+1:])
	stem := strings.TrimSuffix(path.Base(site.File), path.Ext(site.File))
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
	slices.SortFunc(tests, func(a, b *Test) int {
		return cmp.Or(cmp.Compare(chances[b], chances[a]), cmp.Compare(a.marks, b.marks), InSuiteOrder(a, b))
	})
	return tests
}

// Cheapest returns the first of the tests that cost least. There must be some.
func Cheapest(tests []*Test) *Test {
	return slices.MinFunc(tests, func(a, b *Test) int { return cmp.Compare(cost(a.Duration), cost(b.Duration)) })
}

// cost is coarse, so that the noise in a test's time seldom changes the order.
func cost(duration time.Duration) float64 {
	const free = 25 * time.Millisecond
	return math.Pow(4, math.Ceil(math.Log2(max(1, float64(duration)/float64(free)))/2))
}

var separators = strings.NewReplacer("_", "", " ", "", "-", "")

// plainWord lets ParseURL match test_parse_url.
func plainWord(name string) string { return separators.Replace(strings.ToLower(name)) }

// InBatches splits ranked tests by group, the group of the likeliest first.
func InBatches(ranked []*Test) []Batch {
	batches := lo.PartitionBy(Batch(ranked), func(test *Test) *Group { return test.Group })
	for _, batch := range batches {
		slices.SortFunc(batch, InSuiteOrder)
	}
	return batches
}
