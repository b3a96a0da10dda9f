package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
	"github.com/cupel/cupel/schema"
)

// A quarry is a mutant that a test is wanted for.
type quarry struct {
	*mutate.Mutant
	// files are those of the tests that reach it.
	files []string
	// mark is reached where it may make a difference, and body where its function starts.
	mark, body int
	// startup says that it runs as the project is loaded.
	startup bool
	// users are, for a mutant outside any function, the marks of those that name what it is part of.
	users []int
	// code has the constants of its lines, of its function, of its file and of the project.
	code []*vary.Constants
	// These are trials in which its value differed, that reached it, and that only entered its function.
	infecting, reaching, nearby []*trial

	// tried counts the cases that reached it, and differed says that any ended otherwise, whether or not a test could tell.
	tried    int
	differed bool
	// strikes counts the times that it stopped its process, and unsteady the differences that did not recur.
	strikes, unsteady int
	best              *finding
	foundIn           int
}

// A finding is a trial that ends otherwise with a mutant.
type finding struct {
	*trial
	told difference
	cost int
}

// weight is its share of the effort. Logic counts most.
func (q *quarry) weight() int { return lo.Ternary(q.Class == schema.Logic, 4, 1) }

func (q *quarry) mayDiffer(t *trial) bool { return q.startup || t.reaches(q.mark) }

func (q *quarry) isUsedBy(t *trial) bool { return slices.ContainsFunc(q.users, t.reaches) }

// isIn reports whether a call is to the function that has the mutant, to go by its name.
func (q *quarry) isIn(call witness.Value) bool {
	return path.Ext("."+call.Text) == path.Ext("."+q.Function)
}

// likelyEquivalent is never true of code that runs at start-up: no trace shows which cases depend on that.
// Nor is it while the search has not found the way into some part of the mutant's function.
func (b *bench) likelyEquivalent(q *quarry) bool {
	return !q.differed && !q.startup && q.tried >= longSearch && !slices.ContainsFunc(b.Mutants, func(other *mutate.Mutant) bool {
		return other.File == q.File && other.Function == q.Function && b.switchable[other.Number()] && !b.reached[other.Number()]
	})
}

// code returns the text of a file, with its comments blanked.
func (b *bench) code(file string) string {
	text := []byte(b.Sources[file].Text)
	for _, comment := range b.Findings.Comments[file] {
		copy(text[comment[0]:], strings.Repeat(" ", comment[1]-comment[0]))
	}
	return string(text)
}

// survey reads from the source what the search needs: constants, and the marks of code with effects.
func (b *bench) survey(quarries []*quarry) {
	texts, constants := map[string]string{}, map[string]*vary.Constants{}
	var all []string
	for _, inFile := range mutate.ByFile(b.Mutants) {
		file := inFile[0].File
		texts[file] = b.code(file)
		all = append(all, texts[file])
		for _, span := range b.Language.Suggester.Effects.FindAllStringIndex(texts[file], -1) {
			b.effects = append(b.effects, b.markAt(inFile, span[0]))
		}
	}
	b.effects, b.constants = lo.Uniq(lo.Compact(b.effects)), vary.Read(strings.Join(all, "\n"))
	for _, q := range quarries {
		text, watch := texts[q.File], b.weaving.Watches[q.Number()]
		if constants[q.File] == nil {
			constants[q.File] = vary.Read(text)
		}
		from, to := strings.LastIndex(text[:q.Start], "\n")+1, q.End+strings.Index(text[q.End:]+"\n", "\n")
		q.code = []*vary.Constants{vary.Read(strings.Join([]string{text[from:to], text[from:q.Start] + q.Replacement + text[q.End:to], watch.Condition}, "\n"))}
		if body, found := b.bodyAt(q.File, q.Start); found {
			q.body, q.code = body.Mark, append(q.code, vary.Read(text[body.Start:body.End]))
		} else {
			name := regexp.MustCompile(`\b` + regexp.QuoteMeta(q.Function) + `\b`)
			q.users = lo.FilterMap(b.weaving.Bodies, func(body engine.Body, _ int) (int, bool) {
				return body.Mark, body.File == q.File && name.MatchString(text[body.Start:body.End])
			})
		}
		q.code, q.mark = append(q.code, constants[q.File], b.constants), max(watch.Mark, q.Number())
	}
}

func (b *bench) bodyAt(file string, offset int) (engine.Body, bool) {
	return mutate.BodyAround(b.weaving, file, offset, offset+1)
}

// markAt returns a mark that is reached whenever the code at an offset in a function runs: that
// of the smallest mutant around it, else that of the function. It is zero outside any.
func (b *bench) markAt(inFile []*mutate.Mutant, offset int) int {
	body, found := b.bodyAt(inFile[0].File, offset)
	around := lo.Filter(inFile, func(m *mutate.Mutant, _ int) bool {
		return m.Start <= offset && offset < m.End && b.switchable[m.Number()]
	})
	if !found || len(around) == 0 {
		return body.Mark
	}
	return slices.MinFunc(around, func(a, b *mutate.Mutant) int { return a.End - a.Start - (b.End - b.Start) }).Number()
}
