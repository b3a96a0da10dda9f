package mutate

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"sort"
	"strings"

	"github.com/cupel/cupel/schema"
)

var pragma = regexp.MustCompile(`pragma:\s*no mutate`)

// surroundings bounds how much of a very long line goes into an id.
const surroundings = 200

// A file names its mutants, and knows which it has seen.
type file struct {
	text string
	// code is the text with its comments blanked.
	code       []byte
	lineStarts []int
	spared     map[int]bool

	programs    map[edit]bool
	occurrences map[[sha256.Size]byte]int
}

type edit struct {
	start, end  int
	replacement string
}

func newFile(text string, comments [][2]int) *file {
	f := &file{
		text: text, code: []byte(text), lineStarts: []int{0},
		spared: map[int]bool{}, programs: map[edit]bool{}, occurrences: map[[sha256.Size]byte]int{},
	}
	for offset := range len(text) {
		if text[offset] == '\n' {
			f.lineStarts = append(f.lineStarts, offset+1)
		}
	}
	for _, comment := range comments {
		for _, match := range pragma.FindAllStringIndex(text[comment[0]:comment[1]], -1) {
			f.spared[f.line(comment[0]+match[0])] = true
		}
		copy(f.code[comment[0]:], strings.Repeat(" ", comment[1]-comment[0]))
	}
	return f
}

func (f *file) line(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// isNew is false for a mutant that changes nothing, or gives the same program as
// an earlier one.
func (f *file) isNew(mutant schema.Mutant) bool {
	change := edit{mutant.Start, mutant.End, mutant.Replacement}
	for change.start < change.end && strings.HasPrefix(change.replacement, f.text[change.start:change.start+1]) {
		change.start, change.replacement = change.start+1, change.replacement[1:]
	}
	for change.start < change.end && strings.HasSuffix(change.replacement, f.text[change.end-1:change.end]) {
		change.end, change.replacement = change.end-1, change.replacement[:len(change.replacement)-1]
	}
	seen := f.programs[change] || change.start == change.end && change.replacement == ""
	f.programs[change] = true
	return !seen
}

// label gives a mutant its lines and its id, and applies the pragma. Mutants must
// come in the order of the file. The id is made of the function's name and the
// code of the mutant's own lines, so that edits elsewhere leave it alone.
func (f *file) label(mutant *Mutant) {
	mutant.Line, mutant.EndLine = f.line(mutant.Start), f.line(max(mutant.Start, mutant.End-1))
	if f.spared[mutant.Line] || f.spared[mutant.EndLine] {
		mutant.Status, mutant.Reason, mutant.KilledBy = schema.Ignored, "pragma: no mutate", nil
	}
	from, to := max(f.lineStarts[mutant.Line-1], mutant.Start-surroundings), min(len(f.text), mutant.End+surroundings)
	if mutant.EndLine < len(f.lineStarts) {
		to = min(to, f.lineStarts[mutant.EndLine])
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q", []string{
		mutant.File, mutant.Function, squeeze(mutant.Replacement),
		squeeze(string(f.code[from:mutant.Start])), squeeze(string(f.code[mutant.Start:mutant.End])), squeeze(string(f.code[mutant.End:to])),
	}))
	f.occurrences[key]++
	mutant.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(key[:], f.occurrences[key])))
}

// squeeze drops the white space that formatters and line ends change.
func squeeze(code string) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(code, "\ufeff")), "")
}
