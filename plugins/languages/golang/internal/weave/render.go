package weave

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// board is the name under which woven files import their switchboard.
const board = "cupel_"

// A knot is a site with its replacements, or text to insert.
type knot struct {
	site
	number int
	// mutants has the number of the one that makes each replacement.
	mutants      []int
	replacements []string
	// insert is set for a knot that is no site.
	insert string
}

// insertion returns a knot that only adds text.
func insertion(offset int, text string) *knot {
	return &knot{site: site{start: offset, end: offset}, insert: text}
}

// A renderer writes a span of a file with its knots.
type renderer struct {
	strings.Builder
	file    *program.File
	imports imports
	// knots are those still to write, each before those inside it.
	knots []*knot
	// written has where each site went, each after those inside it.
	written []writtenKnot
}

type writtenKnot struct {
	*knot
	from, to int
}

func render(file *program.File, added imports, knots []*knot, start, end int) *renderer {
	r := &renderer{file: file, imports: added, knots: slices.Clone(knots)}
	// What has no width goes before a site that starts at the same place.
	slices.SortStableFunc(r.knots, func(a, b *knot) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), cmp.Compare(b.end, a.end), cmp.Compare(a.form, b.form))
	})
	r.span(start, end)
	return r
}

func (r *renderer) span(start, end int) {
	for len(r.knots) > 0 && r.knots[0].start < end {
		next := r.knots[0]
		r.knots = r.knots[1:]
		r.WriteString(r.file.Text[start:next.start])
		if start = next.end; next.insert != "" {
			r.WriteString(next.insert)
			continue
		}
		from := r.Len()
		r.site(next)
		r.written = append(r.written, writtenKnot{next, from, r.Len()})
	}
	r.WriteString(r.file.Text[start:end])
}

func (r *renderer) site(k *knot) {
	isOriginal := fmt.Sprintf("%s.At(%d) == 0", board, k.number)
	switch k.form {
	case statements:
		if k.start == k.end {
			r.WriteString(";")
		}
		r.choose(k, "if "+isOriginal+" {", "} else if %s {", "} else {", "}")
	case definition:
		r.define(k, isOriginal)
	case clause:
		r.choose(k, "func() { if "+isOriginal+" {", "} else if %s {", "} else {", "}}()")
	case condition:
		r.choose(k, "("+isOriginal+" && (", ") || %s && (", "", "))")
	case value:
		result := r.imports.spell(r.file, r.file.TypeOf(k.at.Node()).Type)
		r.choose(k, "(func() "+result+" { if "+isOriginal+" { return ", "}; if %s { return ", "}; { return ", "}}())")
	case watched:
		copies := append([]string{r.file.Text[k.start:k.end]}, k.replacements...)
		fmt.Fprintf(r, "(%s.Tracing && %s.Differ(%d, %s) || (", board, board, k.number, strings.Join(copies, ", "))
		if strings.Contains(strings.Join(copies, ""), "\n") {
			r.lineOf(k.start)
		}
		r.span(k.start, k.end)
		r.WriteString("))")
	case constantValue:
		kind, via := constantType(r.file, k.at)
		spelled, inner := r.imports.spell(r.file, kind), ""
		if via.kind == types.Float64 {
			// The constant is rounded once, to its own type.
			inner = spelled
		}
		fmt.Fprintf(r, "%s(%s.%s(%d, %s(%s(%s))))", spelled, board, via.function, k.number, types.Typ[via.kind], inner, r.file.Text[k.start:k.end])
	}
}

// choose writes the original and then each replacement, which goes after next,
// or after last if it needs no test. Every copy keeps the original's lines.
func (r *renderer) choose(k *knot, first, next, last, end string) {
	r.WriteString(first)
	r.span(k.start, k.end)
	moved := strings.Contains(r.file.Text[k.start:k.end], "\n")
	for i, replacement := range k.replacements {
		if i == len(k.replacements)-1 && last != "" {
			r.WriteString(last)
		} else {
			fmt.Fprintf(r, next, fmt.Sprintf("%s.Variant[%d] == %d", board, k.number, i+1))
		}
		if moved {
			r.lineOf(k.start)
		}
		r.WriteString(replacement)
		moved = moved || strings.Contains(replacement, "\n")
	}
	if moved {
		r.lineOf(k.end)
	}
	r.WriteString(end)
}

func (r *renderer) lineOf(offset int) {
	fmt.Fprintf(r, " /*line :%d:1*/", r.file.Line(offset))
}

// blame returns the innermost site that has an offset of the written text.
func (r *renderer) blame(offset int) *knot {
	for _, site := range r.written {
		if site.from <= offset && offset < site.to {
			return site.knot
		}
	}
	return nil
}
