package mutate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// A digest stands for some text.
type digest [12]byte

func digestOf(parts ...any) digest {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return digest(sum[:])
}

// inputs are the project as one traced run had it, in the pieces that a result can
// depend on: files, function bodies and single tests.
type inputs struct {
	Files map[string]fileInput
	// Tests are in the suite's order.
	Tests []testInput
	// Opened has the files that some process opened. It is nil if any may have been.
	Opened map[string]int
}

type fileInput struct {
	Content digest
	// Outline is the file without its bodies, or without its tests.
	Outline digest
	Bodies  []digest
	// HasTests says that tests are declared in it.
	HasTests bool
	Link     bool
}

type testInput struct {
	ID, Name, File, Group string
	Status                engine.TestStatus
	// Text is that of its declaration, where the runner says where that is.
	Text digest
}

// describeInputs returns nil if the bodies do not fit the snapshot, as when a setup
// command rewrote their files. bodies are sorted by file and place.
func (c *campaign) describeInputs(bodies []engine.Body) *inputs {
	snapshot := c.World.Snapshot
	in := &inputs{Files: map[string]fileInput{}}
	for _, entry := range snapshot.Entries {
		if !entry.Installed && !entry.Mode.IsDir() {
			content := digestOf(entry.Hash, entry.Link, fmt.Sprint(entry.Mode&0o100))
			in.Files[entry.Path] = fileInput{Content: content, Outline: content, Link: entry.Link != ""}
		}
	}
	for _, inFile := range groupBy(bodies, func(body engine.Body) string { return body.File }) {
		path := inFile[0].File
		text, err := snapshot.ReadFile(path)
		if source, known := c.Sources[path]; err != nil || known && source.Text != string(text) {
			return nil
		}
		file, fits := in.Files[path].withBodies(text, inFile)
		if !fits {
			return nil
		}
		in.Files[path] = file
	}
	in.addTests(snapshot, c.atlas.traced)
	return in
}

func (f fileInput) withBodies(text []byte, bodies []engine.Body) (split fileInput, fits bool) {
	var outline []any
	from := 0
	for _, body := range bodies {
		if body.Start < from || body.End < body.Start || body.End > len(text) {
			return f, false
		}
		outline, f.Bodies = append(outline, text[from:body.Start]), append(f.Bodies, digestOf(text[body.Start:body.End]))
		from = body.End
	}
	f.Outline = digestOf(append(outline, text[from:])...)
	return f, true
}

func (in *inputs) addTests(snapshot *world.Snapshot, tests []engine.TestResult) {
	texts := map[string]digest{}
	for _, inFile := range groupBy(tests, func(test engine.TestResult) string { return test.File }) {
		path := inFile[0].File
		text, err := snapshot.ReadFile(path)
		// In a file of both code and tests, the tests are part of the code's outline.
		if file := in.Files[path]; err == nil && len(file.Bodies) == 0 {
			file.HasTests, file.Outline = true, splitTests(string(text), inFile, texts)
			in.Files[path] = file
		}
	}
	for _, test := range tests {
		in.Tests = append(in.Tests, testInput{test.ID, nameOf(&test), test.File, test.Group, test.Status, texts[test.ID]})
	}
}

// preamble matches the comments, decorators and attributes that stand above a declaration.
var preamble = regexp.MustCompile(`^\s*(//|/\*|\*|#|@)`)

// splitTests puts the digest of each test's declaration in texts, and returns that of the rest.
func splitTests(text string, tests []engine.TestResult, texts map[string]digest) digest {
	lines := strings.Split(text, "\n")
	declared, bySpan := make([]bool, len(lines)), map[[2]int]digest{}
	for _, test := range tests {
		if test.Line < 1 || test.EndLine < test.Line || test.EndLine > len(lines) {
			continue
		}
		span := [2]int{test.Line, test.EndLine}
		if _, known := bySpan[span]; !known {
			first := test.Line - 1
			for first > 0 && preamble.MatchString(lines[first-1]) {
				first--
			}
			for line := first; line < test.EndLine; line++ {
				declared[line] = true
			}
			bySpan[span] = digestOf(lines[first:test.EndLine])
		}
		texts[test.ID] = bySpan[span]
	}
	var rest []string
	for index, line := range lines {
		if !declared[index] && strings.TrimSpace(line) != "" {
			rest = append(rest, line)
		}
	}
	return digestOf(rest)
}

func sortedBodies(bodies []engine.Body) []engine.Body {
	return slices.SortedFunc(slices.Values(bodies), func(a, b engine.Body) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start)
	})
}

func (in *inputs) opened(file string) bool { return in.Opened == nil || in.Opened[file] > 0 }

// mayUse reports whether a changed file can have mattered to the run. One that is gone may be missed.
func (in *inputs) mayUse(file string) bool {
	found, exists := in.Files[file]
	return !exists || found.Link || in.opened(file)
}
