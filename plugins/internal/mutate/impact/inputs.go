// Package impact tells which tests a change to the project can affect. The result cache asks
// so as to keep a result, and the pull request gate so as to find kills that may be lost.
package impact

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/schema"
)

// A Digest stands for some text.
type Digest [12]byte

// DigestOf takes strings, bytes and lists of them.
func DigestOf(parts ...any) Digest {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return Digest(sum[:])
}

// Inputs are the project as one traced run had it, in the pieces that a result can
// depend on: files, function bodies and single tests.
type Inputs struct {
	Files map[string]File
	// Tests are in the suite's order.
	Tests []Test
	// Opened has the files that some process opened. It is nil if any may have been.
	Opened map[string]int
}

// A File is one of the project's own.
type File struct {
	Content Digest
	// Outline is the file without its function bodies, or without its tests.
	Outline Digest
	Bodies  []Digest
	// HasTests says that tests are declared in it.
	HasTests bool
	Link     bool
}

// A Test is an outermost one.
type Test struct {
	ID, Name, File, Group string
	Status                engine.TestStatus
	// Text is that of its declaration, where the runner says where that is.
	Text Digest
}

// Describe returns nil if the bodies were found in other sources than the snapshot's, as when
// a setup command rewrote their files. bodies are sorted by file and place.
func Describe(snapshot *world.Snapshot, sources map[string]schema.Source, bodies []engine.Body, tests []engine.TestResult) *Inputs {
	in := &Inputs{Files: map[string]File{}}
	for _, entry := range snapshot.Entries {
		if !entry.Installed && !entry.Mode.IsDir() {
			content := DigestOf(entry.Hash, entry.Link, fmt.Sprint(entry.Mode&0o100))
			in.Files[entry.Path] = File{Content: content, Outline: content, Link: entry.Link != ""}
		}
	}
	for path, inFile := range lo.GroupBy(bodies, func(body engine.Body) string { return body.File }) {
		text, err := snapshot.ReadFile(path)
		if source, known := sources[path]; err != nil || known && source.Text != string(text) {
			return nil
		}
		file, fits := in.Files[path].withBodies(text, inFile)
		if !fits {
			return nil
		}
		in.Files[path] = file
	}
	in.addTests(snapshot, tests)
	return in
}

func (f File) withBodies(text []byte, bodies []engine.Body) (split File, fits bool) {
	var outline []any
	from := 0
	for _, body := range bodies {
		if body.Start < from || body.End < body.Start || body.End > len(text) {
			return f, false
		}
		outline, f.Bodies = append(outline, text[from:body.Start]), append(f.Bodies, DigestOf(text[body.Start:body.End]))
		from = body.End
	}
	f.Outline = DigestOf(append(outline, text[from:])...)
	return f, true
}

func (in *Inputs) addTests(snapshot *world.Snapshot, tests []engine.TestResult) {
	texts := map[string]Digest{}
	for path, inFile := range lo.GroupBy(tests, func(test engine.TestResult) string { return test.File }) {
		text, err := snapshot.ReadFile(path)
		if err != nil {
			continue
		}
		// In a file of both code and tests, the tests are part of the code's outline.
		if file, rest := in.Files[path], splitTests(string(text), inFile, texts); len(file.Bodies) == 0 {
			file.HasTests, file.Outline = true, rest
			in.Files[path] = file
		}
	}
	for _, test := range tests {
		in.Tests = append(in.Tests, Test{test.ID, trial.NameOf(&test), test.File, test.Group, test.Status, texts[test.ID]})
	}
}

// preamble matches the comments, decorators and attributes that stand above a declaration.
var preamble = regexp.MustCompile(`^\s*(//|/\*|\*|#|@)`)

// splitTests puts the digest of each test's declaration in texts, and returns that of the rest.
func splitTests(text string, tests []engine.TestResult, texts map[string]Digest) Digest {
	lines := strings.Split(text, "\n")
	declared, bySpan := make([]bool, len(lines)), map[[2]int]Digest{}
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
			bySpan[span] = DigestOf(lines[first:test.EndLine])
		}
		texts[test.ID] = bySpan[span]
	}
	return DigestOf(lo.Filter(lines, func(line string, index int) bool { return !declared[index] && strings.TrimSpace(line) != "" }))
}

func (in *Inputs) opened(file string) bool { return in.Opened == nil || in.Opened[file] > 0 }

// MayUse reports whether a changed file can have mattered to the run. One that is gone may be missed.
func (in *Inputs) MayUse(file string) bool {
	found, exists := in.Files[file]
	return !exists || found.Link || in.opened(file)
}
