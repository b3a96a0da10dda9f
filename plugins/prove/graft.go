package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// A graft is an old file of the product with today's test code.
type graft struct {
	text string
	// homeless has the first and last lines of today's test code that belongs to what the old file lacks.
	homeless [][2]int
}

// A version is a file's text with its test code.
type version struct {
	text string
	engine.TestCode
}

// mayMix reports whether a file can hold both tests and code of the product.
func (c *change) mayMix(file string) bool {
	language := c.plugins.LanguageOf(file)
	return language != nil && language.TestCode != nil && !c.rules.ByName(file)
}

func (c *change) version(snapshot *world.Snapshot, file string) version {
	return version{string(read(snapshot, file)), c.plugins.LanguageOf(file).TestCode(snapshot, file)}
}

// servesOnlyTests reports whether the project's code, and not the name, puts a file on the test side.
func (c *change) servesOnlyTests(file string) bool {
	return c.mayMix(file) && c.version(lo.Ternary(has(c.after.Snapshot, file), c.after.Snapshot, c.old.Snapshot), file).Whole
}

// splitFile puts a file among the tests if its test code changed, and in the fix if the rest did.
func (c *change) splitFile(file string) error {
	old, now := c.version(c.old.Snapshot, file), c.version(c.after.Snapshot, file)
	if has(c.old.Snapshot, file) && has(c.after.Snapshot, file) && !slices.Equal(old.pieces(false), now.pieces(false)) {
		return fmt.Errorf("%s changes what it does only for tests, in a place that can't be laid over the old code: change that apart from the fix", file)
	}
	if slices.Equal(old.pieces(true), now.pieces(true)) || !has(c.after.Snapshot, file) {
		c.fix = append(c.fix, file)
		return nil
	}
	c.tests, c.grafts[file] = append(c.tests, file), newGraft(old, now)
	if codeLines(old.splice(nil)) != codeLines(now.splice(nil)) {
		c.fix = append(c.fix, file)
	}
	return nil
}

// pieces returns the texts of the ranges that can be moved, or of the others.
func (v version) pieces(movable bool) []string {
	return lo.FilterMap(v.Ranges, func(r engine.TestRange, _ int) (string, bool) {
		return v.text[r.Start:r.End], len(r.Places) > 0 == movable
	})
}

func codeLines(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
}

// An insertion is some lines for an offset.
type insertion struct {
	at   int
	text string
}

// splice returns the text without its test code, and with some other.
func (v version) splice(insertions []insertion) string {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.at - b.at })
	var out strings.Builder
	cuts, from := slices.DeleteFunc(slices.Clone(v.Ranges), func(r engine.TestRange) bool { return len(r.Places) == 0 }), 0
	copyUpTo := func(end int) {
		for ; len(cuts) > 0 && cuts[0].Start < end; cuts = cuts[1:] {
			out.WriteString(v.text[from:max(from, cuts[0].Start)])
			from = cuts[0].End
		}
		out.WriteString(v.text[from:max(from, end)])
		from = max(from, end)
	}
	for _, next := range insertions {
		if copyUpTo(next.at); out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
			out.WriteString("\n")
		}
		out.WriteString(strings.TrimSuffix(next.text, "\n") + "\n")
	}
	copyUpTo(len(v.text))
	return out.String()
}

func newGraft(old, now version) *graft {
	grafted := &graft{}
	var insertions []insertion
	for _, r := range now.Ranges {
		if place, found := lo.Find(r.Places, func(place string) bool { return lo.HasKey(old.Places, place) }); found {
			insertions = append(insertions, insertion{old.Places[place], now.text[r.Start:r.End]})
		} else {
			grafted.homeless = append(grafted.homeless, [2]int{now.line(r.Start), now.line(r.End - 1)})
		}
	}
	grafted.text = old.splice(insertions)
	return grafted
}

func (v version) line(offset int) int { return 1 + strings.Count(v.text[:offset], "\n") }

// explainAbsence takes a test that the old code had no place for as one of a missing name.
func (c *change) explainAbsence(test *history) {
	grafted := c.grafts[test.file]
	if grafted == nil || !slices.ContainsFunc(grafted.homeless, func(lines [2]int) bool { return lines[0] <= test.line && test.line <= lines[1] }) {
		return
	}
	for i, before := range test.before {
		if before.status == absent {
			test.before[i] = outcome{status: missingName, message: "it belongs to code that did not exist yet"}
		}
	}
}

// inTestCode reports whether a line of the world that the lab is in serves only tests.
func (l *lab) inTestCode(at engine.Frame) bool {
	if !l.change.mayMix(at.File) {
		return false
	}
	v := l.change.version(l.workspace.Snapshot, at.File)
	return v.Whole || slices.ContainsFunc(v.Ranges, func(r engine.TestRange) bool { return v.line(r.Start) <= at.Line && at.Line <= v.line(r.End-1) })
}
