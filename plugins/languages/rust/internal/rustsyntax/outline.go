package rustsyntax

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// An Outline is what a file says of modules and tests. It never changes.
type Outline struct {
	Tests []Test
	Code  engine.TestCode

	modules []module
	// lines has the offset at which each starts.
	lines []int
}

// A Test is a function with a test's attribute.
type Test struct {
	// Name is its path within the file.
	Name string
	// Start and End take in its attributes.
	Start, End int
}

// A module is one that is declared here, and written in another file.
type module struct {
	// names are those of the inline modules around it, and its own.
	names []string
	// path is what an attribute says.
	path              string
	testOnly, skipped bool
}

// Line returns the line, from 1, of a byte offset.
func (o *Outline) Line(offset int) int { return sort.SearchInts(o.lines, offset+1) }

// ServesTests reports whether a line is test code.
func (o *Outline) ServesTests(line int) bool {
	return o.Code.Whole || slices.ContainsFunc(o.Code.Ranges, func(r engine.TestRange) bool { return o.Line(r.Start) <= line && line <= o.Line(r.End-1) })
}

var outlines sync.Map

// OutlineOf parses a text, unless it has before.
func OutlineOf(text []byte) *Outline {
	key := sha256.Sum256(text)
	if known, found := outlines.Load(key); found {
		return known.(*Outline)
	}
	outline := &Outline{lines: []int{0}}
	for offset, character := range text {
		if character == '\n' {
			outline.lines = append(outline.lines, offset+1)
		}
	}
	if file, err := syntax.Parse(language, "", text); err == nil {
		outline.read(file.Root, module{testOnly: IsTestOnly(file.Root), skipped: IsSkipped(file.Root)})
		outline.Code = testCode(file, outline.Tests)
	}
	outlines.Store(key, outline)
	return outline
}

// moduleInMacro finds the declarations in such macros as cfg_if.
var moduleInMacro = regexp.MustCompile(`(#\[cfg\(test\)\]\s*(?:pub\S*\s+)?)?\bmod\s+(\w+)\s*;`)

func (o *Outline) read(list *node, around module) {
	for _, item := range list.Named() {
		next := module{testOnly: around.testOnly || IsTestOnly(item), skipped: around.skipped || IsSkipped(item)}
		next.names = append(slices.Clip(around.names), LastName(item.Child("name")))
		switch {
		case IsTest(item):
			o.Tests = append(o.Tests, Test{strings.Join(next.names, "::"), Lead(item).Start, item.End})
		case item.Is("mod_item") && item.Child("body") != nil:
			o.read(item.Child("body"), next)
		case item.Is("mod_item"):
			for _, attribute := range Attributes(item) {
				if value := attribute.Child("value"); AttributeName(attribute) == "path" && value != nil {
					next.path = strings.Trim(value.Text, `"`)
				}
			}
			o.modules = append(o.modules, next)
		case item.Is("macro_invocation", "expression_statement"):
			for _, match := range moduleInMacro.FindAllStringSubmatch(item.Text, -1) {
				o.modules = append(o.modules, module{names: append(slices.Clip(around.names), match[2]), testOnly: next.testOnly || match[1] != "", skipped: next.skipped})
			}
		}
	}
}
