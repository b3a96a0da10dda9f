// Package follow finds the mutants of one version of some code in a later one, through
// renames, moves, reformatting and edits nearby. It knows no language.
//
// Mutants are paired one to one, in rounds from the surest evidence to the weakest. Each
// round sees only what is still unpaired, so a copy of some code is new while the original stays.
package follow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

// A Version is some files, with their mutants in the order of each file.
type Version struct {
	// Code has each file's text, with its comments blanked.
	Code    map[string]string
	Mutants []schema.Mutant
}

// A Pair is one mutant in both versions, by its places in their lists.
type Pair struct {
	Old, New int
	// Loose says that only the mutant's own code agrees, as when a number becomes a constant.
	Loose bool
}

// Match pairs the mutants that two versions have in common.
func Match(old, now Version) []Pair {
	olds, oldWords := sitesOf(old)
	news, newWords := sitesOf(now)
	for _, site := range olds {
		site.describeEdit(newWords)
	}
	for _, site := range news {
		site.describeEdit(oldWords)
	}
	m := &matching{olds: olds, news: news, related: map[[2]function]bool{}}
	for _, round := range rounds {
		m.pairEqual(round)
	}
	m.pairSimilar()
	slices.SortFunc(m.pairs, func(a, b Pair) int { return a.New - b.New })
	return m.pairs
}

// A round pairs the mutants whose code is equal, with that of so many tokens on each side.
type round struct {
	// scope is what their functions must have in common.
	scope func(function) function
	// renamed compares code by its shape.
	renamed bool
	width   int
}

const wide, narrow = 32, 6

func sameFunction(in function) function { return in }
func sameName(in function) function     { return function{name: in.name} }
func anywhere(function) function        { return function{} }

var rounds = []round{
	{sameFunction, false, wide},
	{sameFunction, true, wide},
	{sameFunction, false, narrow},
	{sameName, false, wide},
	{anywhere, false, wide},
	{sameName, true, wide},
	{anywhere, true, wide},
	{anywhere, false, narrow},
}

func (r round) key(s *site) string {
	before, after := s.around(r.width)
	parts := [][]string{before, s.span, s.replacement, after}
	if r.renamed {
		for i, part := range parts {
			parts[i] = shape(part)
		}
	}
	return fmt.Sprint(r.scope(s.function), s.edit, parts)
}

type matching struct {
	// olds and news have what is still unpaired.
	olds, news []*site
	pairs      []Pair
	// related has the old and new functions that share some mutant.
	related map[[2]function]bool
}

func (m *matching) pair(old, now *site, loose bool) {
	old.partner, now.partner = now, old
	m.pairs = append(m.pairs, Pair{old.index, now.index, loose})
	m.related[[2]function{old.function, now.function}] = true
}

func (m *matching) pairEqual(r round) {
	waiting := map[string][]*site{}
	for _, old := range m.olds {
		key := r.key(old)
		waiting[key] = append(waiting[key], old)
	}
	for _, now := range m.news {
		if key := r.key(now); len(waiting[key]) > 0 {
			m.pair(waiting[key][0], now, false)
			waiting[key] = waiting[key][1:]
		}
	}
	paired := func(s *site) bool { return s.partner != nil }
	m.olds, m.news = slices.DeleteFunc(m.olds, paired), slices.DeleteFunc(m.news, paired)
}

type candidate struct {
	old, now *site
	score    float64
	loose    bool
}

// pairSimilar pairs what an edit has come close to, the most similar first.
func (m *matching) pairSimilar() {
	byEdit := lo.GroupBy(m.olds, func(old *site) string { return old.edit })
	var candidates []candidate
	for _, now := range m.news {
		for _, old := range byEdit[now.edit] {
			if found, alike := m.weigh(old, now); alike {
				candidates = append(candidates, found)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, found := range candidates {
		if found.old.partner == nil && found.now.partner == nil {
			m.pair(found.old, found.now, found.loose)
		}
	}
}

// mostly is the similarity from which two pieces of code count as the same, edited.
const mostly = 0.5

func (m *matching) weigh(old, now *site) (found candidate, alike bool) {
	related := old.function.name == now.function.name || m.related[[2]function{old.function, now.function}]
	if !related && (old.function.file != now.function.file || !slices.Equal(old.span, now.span)) {
		return found, false
	}
	oldBefore, oldAfter := old.around(narrow)
	newBefore, newAfter := now.around(narrow)
	both := func(a, b []string) float64 { return (similarity(a, b) + similarity(shape(a), shape(b))) / 2 }
	nearby := (both(oldBefore, newBefore) + both(oldAfter, newAfter)) / 2
	found = candidate{old, now, both(old.span, now.span) + similarity(old.replacement, now.replacement) + nearby, !related}
	if !related {
		return found, true
	}
	// Any pair within a function comes before a loose one.
	found.score += 3
	return found, similarity(old.span, now.span) >= mostly || slices.Equal(shape(old.span), shape(now.span)) && nearby >= mostly
}
