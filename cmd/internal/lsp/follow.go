package lsp

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/samber/lo"
)

// A trail finds the code of a file as it was tested in what the file has become.
type trail struct {
	// raw is the tested text, in which mutants have their offsets.
	raw         string
	tested, now *document
	// lines has the place of each tested line, or -1 for one that has changed in more than its indentation.
	lines []int
}

func newTrail(raw string, now *document) *trail {
	t := &trail{raw: raw, tested: newDocument("", raw), now: now}
	trimmed := func(d *document) *document {
		return newDocument("", strings.Join(lo.Map(d.starts, func(_, line int) string { return strings.TrimSpace(d.line(line)) + "\n" }), ""))
	}
	before, shift := trimmed(t.tested), 0
	keepUpTo := func(end int) {
		for line := len(t.lines); line < end; line++ {
			t.lines = append(t.lines, line+shift)
		}
	}
	for _, edit := range udiff.Lines(before.text, trimmed(now).text) {
		first, end := before.lineOf(edit.Start), before.lineOf(edit.End)
		keepUpTo(first)
		for range end - first {
			t.lines = append(t.lines, -1)
		}
		shift += strings.Count(edit.New, "\n") - (end - first)
	}
	keepUpTo(len(t.tested.starts))
	return t
}

// find returns where some bytes of the tested text are now. It fails if their lines were edited, as their result is then void.
func (t *trail) find(start, end int) (from, to int, found bool) {
	start, end = len(plain(t.raw[:start])), len(plain(t.raw[:end]))
	first, last := t.tested.lineOf(start), t.tested.lineOf(end)
	if end > start && t.tested.starts[last] == end {
		// The line after a line feed is none of its business.
		end, last = end-1, last-1
	}
	for line := first; line <= last; line++ {
		if t.lines[line] < 0 || t.lines[line]-line != t.lines[first]-first {
			return 0, 0, false
		}
	}
	return t.move(start, first), t.move(end, last), true
}

func (t *trail) move(offset, line int) int {
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	text := t.now.line(t.lines[line])
	column := offset - t.tested.starts[line] - indent(t.tested.line(line)) + indent(text)
	return t.now.starts[t.lines[line]] + min(max(column, 0), len(text))
}
