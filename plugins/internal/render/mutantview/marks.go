package mutantview

import (
	"slices"
	"strings"
	"unicode"
)

// longLine is the length from which a change is hard to find by eye.
const longLine = 60

// A span is some characters of a line, counted in runes.
type span struct{ start, end int }

// changes has the changed characters of a diff's first removed line and first added line, by line.
// It is empty where the two share too little for marks to help.
func (d Diff) changes() map[int]span {
	starts := func(sign string) func(string) bool {
		return func(line string) bool { return strings.HasPrefix(line, sign) }
	}
	removed, added := slices.IndexFunc(d, starts("-")), slices.IndexFunc(d, starts("+"))
	if removed < 0 || added < 0 {
		return nil
	}
	old, next := []rune(d[removed]), []rune(d[added])
	shorter, head, tail := min(len(old), len(next)), 1, 0
	for head < shorter && old[head] == next[head] {
		head++
	}
	for tail < shorter-head && old[len(old)-1-tail] == next[len(next)-1-tail] {
		tail++
	}
	// The marks grow to whole words and operators.
	for head > 1 && (splitsToken(old, head) || splitsToken(next, head)) {
		head--
	}
	for tail > 0 && (splitsToken(old, len(old)-tail) || splitsToken(next, len(next)-tail)) {
		tail--
	}
	if strings.TrimSpace(string(old[1:head])) == "" && tail == 0 {
		return nil
	}
	return map[int]span{removed: {head, len(old) - tail}, added: {head, len(next) - tail}}
}

func splitsToken(line []rune, at int) bool {
	inWord := func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }
	inOperator := func(c rune) bool { return strings.ContainsRune("<>=!&|+-*/%^?", c) }
	return at < len(line) && (inWord(line[at-1]) && inWord(line[at]) || inOperator(line[at-1]) && inOperator(line[at]))
}

// IsLong reports whether the change lies in a line so long that it needs pointing out.
func (d Diff) IsLong() bool {
	for line := range d.changes() {
		if len([]rune(d[line])) > longLine {
			return true
		}
	}
	return false
}

// Marked puts carets under the changed characters of long lines, for where there is no colour.
func (d Diff) Marked() Diff {
	if !d.IsLong() {
		return d
	}
	var marked Diff
	changes := d.changes()
	for i, line := range d {
		marked = append(marked, line)
		if changed := changes[i]; changed.end > changed.start {
			blank := strings.Map(func(c rune) rune {
				if c == '\t' {
					return c
				}
				return ' '
			}, string([]rune(line)[:changed.start]))
			marked = append(marked, blank+strings.Repeat("^", changed.end-changed.start))
		}
	}
	return marked
}
