package mutantview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// shownTests is how many suggested tests a summary has.
const shownTests = 20

// suggested adds the tests that were found for a block's missed mutants, those that kill most first.
func (d *document) suggested(block *Block) {
	all := block.Suggested
	if all == nil {
		return
	}
	d.Add("### Suggested tests")
	killed := func(test schema.SuggestedTest) int { return len(test.Kills) + len(test.Unchecked) }
	if len(all.Tests) == 0 {
		d.Add(fmt.Sprintf("None was found for %s.", english.Plural(all.Wanted, "missed mutant", "")))
	} else {
		d.Add(fmt.Sprintf("%s for %d of %s. **They pin today's behavior, right or wrong:** judge each expected value before you keep it. "+
			"`suggested.patch` has them with their imports.",
			english.Plural(len(all.Tests), "test", ""), lo.SumBy(all.Tests, killed), english.Plural(all.Wanted, "missed mutant", "")))
	}
	tests := slices.SortedStableFunc(slices.Values(all.Tests), func(a, b schema.SuggestedTest) int { return killed(b) - killed(a) })
	tests, more := first(tests, shownTests)
	for _, test := range tests {
		ids := lo.Map(lo.Slice(test.Kills, 0, 5), func(id string, _ int) string { return markdown.Code(id) })
		if rest := killed(test) - len(ids); rest > 0 {
			ids = append(ids, fmt.Sprintf("%d more", rest))
		}
		what := lo.Ternary(test.MissingAssertion, "A missing assertion in ", "In ")
		d.Add(what + markdown.Code(test.File) + ", for " + english.WordSeries(ids, "and") + ":")
		// The result may come from a file, so even the name of the language must stay a word.
		d.Add(markdown.Block(strings.Join(strings.FieldsFunc(test.Language, func(r rune) bool { return r < 'a' || r > 'z' }), ""), test.Text))
	}
	d.more(more, "test", "suggested.patch")
	for _, note := range all.Notes {
		d.Add(markdown.Text(note))
	}
}
