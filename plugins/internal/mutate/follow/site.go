package follow

import (
	"fmt"
	"slices"
	"sort"

	"github.com/cupel/cupel/schema"
)

type function struct{ file, name string }

// A site is a mutant as tokens, with the code of its function on each side.
type site struct {
	index    int
	function function
	mutator  string
	// edit is equal for mutants that make the same kind of change. See describeEdit.
	edit string

	before, span, after, replacement []string
	partner                          *site
}

// sitesOf also returns every token that the version's code or mutants have.
func sitesOf(version Version) (sites []*site, vocabulary map[string]bool) {
	vocabulary = map[string]bool{}
	tokens, words := map[string][]token{}, map[string][]string{}
	for file, code := range version.Code {
		tokens[file] = tokenize(code)
		words[file] = texts(tokens[file])
		for _, text := range words[file] {
			vocabulary[text] = true
		}
	}
	spanOf := func(mutant schema.Mutant) (from, to int) {
		inFile := tokens[mutant.File]
		at := func(offset int) int {
			return sort.Search(len(inFile), func(i int) bool { return inFile[i].start >= offset })
		}
		return at(mutant.Start), at(mutant.End)
	}
	// A function reaches from its first mutant to its last, so that its neighbours don't matter.
	extents := map[function][2]int{}
	for _, mutant := range version.Mutants {
		from, to := spanOf(mutant)
		if extent, known := extents[function{mutant.File, mutant.Function}]; known {
			from, to = min(from, extent[0]), max(to, extent[1])
		}
		extents[function{mutant.File, mutant.Function}] = [2]int{from, to}
	}
	for index, mutant := range version.Mutants {
		in, code := function{mutant.File, mutant.Function}, words[mutant.File]
		from, to := spanOf(mutant)
		found := &site{
			index: index, function: in, mutator: mutant.Mutator,
			before: code[extents[in][0]:from], span: code[from:to], after: code[to:extents[in][1]], replacement: texts(tokenize(mutant.Replacement)),
		}
		for _, text := range found.replacement {
			vocabulary[text] = true
		}
		sites = append(sites, found)
	}
	return sites, vocabulary
}

// describeEdit says what a mutant changes, in a way that renames and edits nearby leave
// alone: the operators that it swaps, and the words and numbers that it brings. So `>`
// to `>=` differs from `>=` to `>`, and `true` to `false` from the reverse.
func (s *site) describeEdit(otherVersion map[string]bool) {
	removed, added := without(s.span, s.replacement), without(s.replacement, s.span)
	if slices.ContainsFunc(removed, func(text string) bool { return !isPunctuation(text) }) {
		removed, added = nil, slices.DeleteFunc(added, isPunctuation)
	}
	// A name that the other version lacks has been renamed.
	added = slices.DeleteFunc(added, func(text string) bool {
		return isName(text) && (text == anyName || !otherVersion[text] || slices.Contains(s.span, text))
	})
	slices.Sort(added)
	s.edit = fmt.Sprint(s.mutator, removed, slices.Compact(added))
}

// around returns up to so many tokens on each side.
func (s *site) around(width int) (before, after []string) {
	return s.before[max(0, len(s.before)-width):], s.after[:min(width, len(s.after))]
}
