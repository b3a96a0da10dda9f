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
	// sameSupport says that only single tests changed.
	sameSupport bool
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
	if !has(c.old.Snapshot, file) {
		old.Places = nil
	}
	c.tests, c.grafts[file] = append(c.tests, file), newGraft(old, now)
	if codeLines(old.splice(nil)) != codeLines(now.splice(nil)) && codeLines(c.grafts[file].text) != codeLines(now.text) {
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

// An insertion is some test code for a place.
type insertion struct{ place, text string }

// splice returns the text without its test code, and with some other.
func (v version) splice(insertions []insertion) string {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return v.Places[a.place] - v.Places[b.place] })
	var out strings.Builder
	cuts, from := slices.DeleteFunc(slices.Clone(v.Ranges), func(r engine.TestRange) bool { return len(r.Places) == 0 }), 0
	copyUpTo := func(end int) {
		for ; len(cuts) > 0 && cuts[0].Start < end; cuts = cuts[1:] {
			if from <= cuts[0].Start {
				out.WriteString(v.text[from:cuts[0].Start] + cuts[0].StandIn)
			}
			from = max(from, cuts[0].End)
		}
		out.WriteString(v.text[from:max(from, end)])
		from = max(from, end)
	}
	for _, next := range insertions {
		copyUpTo(v.Places[next.place])
		if slot, found := v.Slots[next.place]; found {
			out.WriteString(next.text + slot.Then)
			from = slot.End
			continue
		}
		if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
			out.WriteString("\n")
		}
		out.WriteString(strings.TrimSuffix(next.text, "\n") + "\n")
	}
	copyUpTo(len(v.text))
	return out.String()
}

func newGraft(old, now version) *graft {
	grafted := &graft{sameSupport: old.Support == now.Support}
	var insertions []insertion
	for _, r := range now.Ranges {
		if place, found := lo.Find(r.Places, func(place string) bool { return lo.HasKey(old.Places, place) }); found {
			insertions = append(insertions, insertion{place, now.text[r.Start:r.End]})
		} else {
			grafted.homeless = append(grafted.homeless, [2]int{now.line(r.Start), now.line(r.End - 1)})
		}
	}
	grafted.text = old.splice(insertions)
	return grafted
}

func (v version) line(offset int) int { return 1 + strings.Count(v.text[:offset], "\n") }

func (v version) spans(r engine.TestRange, line int) bool {
	return v.line(r.Start) <= line && line <= v.line(r.End-1)
}

// discountUngrafted keeps a test whose text the before world did not get from proving anything by what it did there.
func (c *change) discountUngrafted(test *history) {
	var instead outcome
	switch grafted := c.grafts[test.file]; {
	case grafted != nil && slices.ContainsFunc(grafted.homeless, func(lines [2]int) bool { return lines[0] <= test.line && test.line <= lines[1] }):
		instead = outcome{status: missingName, message: "it belongs to code that did not exist yet"}
	case some(test.before, assertion, crash) && c.standsInFix(test):
		instead = outcome{status: notRun, message: "it is declared in a file of the fix, outside what cupel knows as test code"}
	default:
		return
	}
	for i, before := range test.before {
		if before.status == assertion || before.status == crash || before.status == absent {
			test.before[i] = instead
		}
	}
}

// standsInFix reports whether a test is declared in code that counts as the fix.
func (c *change) standsInFix(test *history) bool {
	if test.line == 0 || !slices.Contains(c.fix, test.file) || !c.mayMix(test.file) {
		return false
	}
	now := c.version(c.after.Snapshot, test.file)
	return !slices.ContainsFunc(now.Ranges, func(r engine.TestRange) bool { return now.spans(r, test.line) })
}

// isProductWithTests reports whether all tests of a file that the user named are in its test code. Any other is a test file as a whole.
func (c *change) isProductWithTests(file string) bool {
	if !c.mayMix(file) {
		return false
	}
	now, declaration := c.version(c.after.Snapshot, file), c.plugins.LanguageOf(file).TestDeclaration
	if len(now.pieces(true)) == 0 || declaration == nil {
		return len(now.pieces(true)) > 0
	}
	return !slices.ContainsFunc(declaration.FindAllStringSubmatch(now.splice(nil), -1), func(match []string) bool { return strings.Join(match[1:], "") != "" })
}

// inTestCode reports whether a line of the world that the lab is in serves only tests.
func (l *lab) inTestCode(at engine.Frame) bool {
	if !l.change.mayMix(at.File) {
		return false
	}
	v := l.change.version(l.workspace.Snapshot, at.File)
	return v.Whole || slices.ContainsFunc(v.Ranges, func(r engine.TestRange) bool { return v.spans(r, at.Line) })
}
