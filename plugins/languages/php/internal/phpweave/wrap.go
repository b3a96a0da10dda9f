package phpweave

import (
	"cmp"
	"slices"
	"strings"
)

// A wrap adds text around a piece of source, which may be empty.
type wrap struct {
	start, end    int
	before, after string
}

// render applies wraps, which nest. Of two around the same source, the earlier is the outer.
func render(source string, wraps []wrap) []byte {
	wraps = slices.Clone(wraps)
	slices.SortStableFunc(wraps, func(a, b wrap) int {
		return cmp.Or(a.start-b.start, min(a.end-a.start, 1)-min(b.end-b.start, 1), b.end-a.end)
	})
	var text strings.Builder
	var open []wrap
	written := 0
	advance := func(to int) {
		for len(open) > 0 && open[len(open)-1].end <= to {
			last := open[len(open)-1]
			text.WriteString(source[written:last.end] + last.after)
			written, open = last.end, open[:len(open)-1]
		}
		text.WriteString(source[written:to])
		written = to
	}
	for _, w := range wraps {
		advance(w.start)
		text.WriteString(w.before)
		open = append(open, w)
	}
	advance(len(source))
	return []byte(text.String())
}
