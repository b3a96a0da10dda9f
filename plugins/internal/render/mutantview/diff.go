package mutantview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/schema"
)

// margin is how many characters of a long line stand on each side of a change.
const margin = 120

// A Diff is the lines of a change, each with "-", "+" or a space before it.
type Diff []string

// NewDiff shows a mutant with so many unchanged lines around it.
func NewDiff(mutants *schema.Mutants, mutant schema.Mutant, context int) Diff {
	text := mutants.Sources[mutant.File].Text
	above := lastLines(strings.TrimPrefix(text[:mutant.Start], "\ufeff"), context+1)
	// The line feed that ends a file starts no further line.
	below := strings.SplitN(strings.TrimSuffix(text[mutant.End:], "\n"), "\n", context+2)
	below = below[:min(len(below), context+1)]
	head, tail := keepEnd(above[len(above)-1], margin), keepStart(below[0], margin)
	removed := strings.Split(head+text[mutant.Start:mutant.End]+tail, "\n")
	added := strings.Split(head+mutant.Replacement+tail, "\n")

	// A mutant may span lines that it leaves as they are.
	above, below = above[:len(above)-1], below[1:]
	for len(removed) > 0 && len(added) > 0 && removed[0] == added[0] {
		above, removed, added = append(above, removed[0]), removed[1:], added[1:]
	}
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		below = slices.Insert(below, 0, removed[len(removed)-1])
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	if strings.TrimSpace(strings.Join(added, "")) == "" && len(removed) > 0 {
		added = nil
	}

	var diff Diff
	for _, line := range above[max(0, len(above)-context):] {
		diff = append(diff, " "+keepStart(line, margin))
	}
	for _, line := range removed {
		diff = append(diff, "-"+line)
	}
	for _, line := range added {
		diff = append(diff, "+"+line)
	}
	for _, line := range below[:min(len(below), context)] {
		diff = append(diff, " "+keepStart(line, margin))
	}
	return diff.dedented()
}

// dedented removes the indentation that all lines share, and carriage returns.
func (d Diff) dedented() Diff {
	shared, found := "", false
	for _, line := range d {
		if strings.TrimSpace(line[1:]) == "" {
			continue
		}
		if !found {
			shared, found = line[1:len(line)-len(strings.TrimLeft(line[1:], " \t"))], true
		}
		for !strings.HasPrefix(line[1:], shared) {
			shared = shared[:len(shared)-1]
		}
	}
	for i, line := range d {
		d[i] = line[:1] + strings.TrimRight(" "+strings.TrimPrefix(line[1:], shared), " \r")
	}
	return d
}

// Short keeps at most so many removed lines, and as many added ones.
func (d Diff) Short(lines int) Diff {
	var short Diff
	for rest := d; len(rest) > 0; {
		sign, run := rest[0][0], 1
		for run < len(rest) && rest[run][0] == sign {
			run++
		}
		if run > lines {
			short = append(append(short, rest[:lines-1]...), fmt.Sprintf("%c … %d more lines", sign, run-lines+1))
		} else {
			short = append(short, rest[:run]...)
		}
		rest = rest[run:]
	}
	return short
}

func (d Diff) String() string { return strings.Join(d, "\n") }

// Console gives the diff for a terminal, with a line feed after each line. The changed characters stand out.
func (d Diff) Console(indent string, color console.Color) string {
	if !color {
		d = d.Marked()
	}
	var out strings.Builder
	changes := d.changes()
	for i, line := range d {
		paint := map[byte]func(string) string{'-': color.Red, '+': color.Green, ' ': color.Dim}[line[0]]
		text := paint(console.Line(line))
		// A line with escapes in it stays whole, so that they are made as one.
		if changed, characters := changes[i], []rune(line); changed.end > changed.start && console.Line(line) == line {
			text = paint(string(characters[:changed.start])) + paint(color.Reverse(string(characters[changed.start:changed.end]))) + paint(string(characters[changed.end:]))
		}
		out.WriteString(indent + text + "\n")
	}
	return out.String()
}

func lastLines(text string, count int) []string {
	start := len(text)
	for ; count > 0 && start >= 0; count-- {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	return strings.Split(text[start+1:], "\n")
}

func keepStart(line string, length int) string {
	if characters := []rune(line); len(characters) > length {
		return string(characters[:length]) + "…"
	}
	return line
}

func keepEnd(line string, length int) string {
	if characters := []rune(line); len(characters) > length {
		return "…" + string(characters[len(characters)-length:])
	}
	return line
}
