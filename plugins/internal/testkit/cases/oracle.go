package cases

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// A Span is the range of bytes of an "expression", a "statement" or a "function".
type Span struct {
	Kind       string
	Start, End int
}

// An Oracle is a language's own parser, against which our trees are checked.
type Oracle struct {
	Grammar    *syntax.Grammar
	Extensions []string
	// Command reads a JSON list of paths, and prints a reading for each.
	Command *exec.Cmd
	// Spans returns those that the command should give for one of our nodes.
	Spans func(*pattern.Node) []Span
}

// A reading is what an oracle makes of a file.
type reading struct {
	Spans    []Span
	Rejected string
}

// Compare fails if a tree differs from the oracle's outside the regions that a note
// names. It reads the folders in CUPEL_TEST_CORPUS. Without those it reads an
// archive, in which only the files named "noted*" may have a note, and must.
func (o Oracle) Compare(t *testing.T, archive string) {
	t.Helper()
	testcheck.Slow(t)
	paths, own := corpus(t, archive, o.Extensions)
	input, err := json.Marshal(paths)
	testcheck.Must(t, err)
	o.Command.Stdin, o.Command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := o.Command.StdoutPipe()
	testcheck.Must(t, err)
	testcheck.Must(t, o.Command.Start())
	readings := json.NewDecoder(output)

	var rejected, noted, differing, spans int
	for _, path := range paths {
		var theirs reading
		testcheck.Must(t, readings.Decode(&theirs))
		if theirs.Rejected != "" {
			if rejected++; own {
				t.Errorf("%s is not valid: %s", path, theirs.Rejected)
			}
			continue
		}
		spans += len(theirs.Spans)
		found, err := o.Grammar.FindIn(t.Context(), engine.Search{Files: []string{path}}, os.ReadFile)
		testcheck.Must(t, err)
		if len(found.Notes) > 0 {
			noted++
			t.Log(found.Notes[0])
		}
		if own && strings.Contains(path, "noted") != (len(found.Notes) > 0) {
			t.Errorf("%s has the notes %q", path, found.Notes)
		}
		for _, file := range found.Files {
			if differences := o.differences(file, theirs.Spans); len(differences) > 0 {
				differing++
				t.Error(strings.Join(differences[:min(len(differences), 3)], "\n"))
			}
		}
	}
	testcheck.Must(t, o.Command.Wait())
	t.Logf("%d files with %d spans were compared: %d have a note, and %d differ unnoticed. The oracle rejects %d more.",
		len(paths)-rejected, spans, noted, differing, rejected)
}

// differences lists the spans that we lack, and those that we may mutate and the oracle lacks.
func (o Oracle) differences(file *syntax.File, spans []Span) []string {
	trim := trimmer(file)
	theirs, ours := map[Span]bool{}, map[Span]bool{}
	for _, span := range spans {
		theirs[trim(span)] = true
	}
	var mutable []Span
	skippedTo := 0
	for n := range file.Root.All() {
		if n.Start >= skippedTo && !n.Token && (slices.Contains(file.Broken, n) || n != file.Root && o.Grammar.Skip(n)) {
			skippedTo = n.End
		}
		for _, span := range o.Spans(n) {
			if ours[trim(span)] = true; n.Start >= skippedTo {
				mutable = append(mutable, trim(span))
			}
		}
	}
	var differences []string
	report := func(span Span, who string) {
		if span.Start < span.End {
			differences = append(differences, fmt.Sprintf("%s:%d: only %s the %s %.120q", file.Path, file.Line(span.Start), who, span.Kind, file.Root.Text[span.Start:span.End]))
		}
	}
	for _, span := range slices.Backward(mutable) {
		if !theirs[span] {
			report(span, "we have")
		}
	}
	for _, span := range slices.Backward(spans) {
		span = trim(span)
		touches := func(n *pattern.Node) bool { return n.Start <= span.End && span.Start <= n.End }
		if !ours[span] && !slices.ContainsFunc(file.Broken, touches) {
			report(span, "the oracle has")
		}
	}
	return differences
}

// trimmer returns a function that takes off a span what parsers count differently:
// parentheses, a terminator or a tag, comments and space.
func trimmer(file *syntax.File) func(Span) Span {
	text := []byte(file.Root.Text)
	for _, comment := range file.Comments {
		copy(text[comment[0]:], strings.Repeat(" ", comment[1]-comment[0]))
	}
	return func(span Span) Span {
		const space = " \t\r\n\f\\"
		span.Start = span.End - len(bytes.TrimLeft(bytes.TrimPrefix(text[span.Start:span.End], []byte("<?=")), space+"("))
		inner := bytes.TrimSuffix(bytes.TrimRight(text[span.Start:span.End], space), []byte("?>"))
		span.End = span.Start + len(bytes.TrimRight(inner, space+");"))
		return span
	}
}
