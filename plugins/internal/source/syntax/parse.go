// Package syntax finds mutants in the languages that tree-sitter parses. A
// language describes itself in a [Grammar], and weaves what [Grammar.Find] found.
package syntax

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// A File is a parsed source file.
type File struct {
	Path string
	// Root spans all of the file, so its Text is the source.
	Root     *pattern.Node
	Comments [][2]int
	// Errors are the nodes at which parsing failed.
	Errors []*pattern.Node
	// Broken are the regions around the Errors that a search left without mutants.
	Broken []*pattern.Node

	parser *Parser
}

// At returns the smallest node around the byte at an offset.
func (f *File) At(offset int) *pattern.Node {
	n := f.Root
	for {
		i := sort.Search(len(n.Children), func(i int) bool { return n.Children[i].End > offset })
		if i == len(n.Children) || n.Children[i].Start > offset {
			return n
		}
		n = n.Children[i]
	}
}

// Line returns the line, from 1, of a byte offset.
func (f *File) Line(offset int) int {
	return 1 + strings.Count(f.Root.Text[:offset], "\n")
}

// Parse parses a file as the grammar reads it, without a Parser's repairs. Its offsets are those of the bytes as they are saved.
func Parse(language *sitter.Language, path string, source []byte) (*File, error) {
	return parse(language, path, string(source), source)
}

// parse gives the tree of what the grammar is shown the text of a source of the same length.
func parse(language *sitter.Language, path, source string, shown []byte) (*File, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(language); err != nil {
		return nil, err
	}
	tree := parser.Parse(shown, nil)
	defer tree.Close()
	cursor := tree.Walk()
	defer cursor.Close()

	c := converter{
		file: &File{Path: path}, source: source, cursor: cursor, language: language,
		broken: tree.RootNode().HasError(), kinds: map[uint16]kind{}, fields: map[uint16]string{0: ""},
	}
	root := c.convert()
	root.Start, root.End, root.Text = 0, len(source), c.source
	c.file.Root = root
	return c.file, nil
}

// A converter copies a tree out of C memory, asking for each name only once.
type converter struct {
	file     *File
	source   string
	cursor   *sitter.TreeCursor
	language *sitter.Language
	broken   bool
	kinds    map[uint16]kind
	fields   map[uint16]string
}

type kind struct {
	name  string
	named bool
}

// convert returns the node at the cursor, or nil for a comment or the like.
func (c *converter) convert() *pattern.Node {
	from := c.cursor.Node()
	id, field := from.KindId(), c.cursor.FieldId()
	if _, ok := c.kinds[id]; !ok {
		c.kinds[id] = kind{from.Kind(), from.IsNamed()}
	}
	if _, ok := c.fields[field]; !ok {
		c.fields[field] = c.language.FieldNameForId(field)
	}
	n := &pattern.Node{
		Kind: c.kinds[id].name, Token: !c.kinds[id].named, Field: c.fields[field],
		Start: int(from.StartByte()), End: int(from.EndByte()),
	}
	n.Text = c.source[n.Start:n.End]
	switch {
	case n.Is("comment", "html_comment", "line_comment", "block_comment"):
		c.file.Comments = append(c.file.Comments, [2]int{n.Start, n.End})
		return nil
	case n.Is("line_continuation"):
		return nil
	}

	known := len(c.file.Errors)
	if c.cursor.GotoFirstChild() {
		for more := true; more; more = c.cursor.GotoNextSibling() {
			if child := c.convert(); child != nil {
				n.Add(child)
			}
		}
		c.cursor.GotoParent()
	}
	// A missing token that the grammar hides shows only on the node above it.
	if c.broken && (from.IsError() || from.HasError() && len(c.file.Errors) == known) {
		c.file.Errors = append(c.file.Errors[:known], n)
	}
	return n
}

// Snippet parses a pattern, as a Dialect's Parse does. Each context is a whole
// file with %s in the pattern's place, and the first that fits is used.
func (p *Parser) Snippet(dialect *pattern.Dialect, code string, contexts ...string) (*pattern.Node, error) {
	problem := errors.New("it has a syntax error")
	for _, context := range contexts {
		file, err := p.Parse("", fmt.Appendf(nil, context, code))
		if err != nil {
			return nil, err
		}
		if len(file.Errors) > 0 {
			continue
		}
		start := strings.Index(context, "%s")
		if n := spanning(file.Root, dialect, start, start+len(code)); n != nil {
			n.Parent = nil
			return n, nil
		}
		problem = errors.New("it is not one expression or one statement")
	}
	return nil, problem
}

// spanning returns the expression between two offsets, or else the statement,
// which may end in a semicolon beyond them.
func spanning(root *pattern.Node, dialect *pattern.Dialect, start, end int) *pattern.Node {
	var statement *pattern.Node
	for n := range root.All() {
		switch {
		case n == root || n.Start != start || n.End < end:
		case n.End == end && dialect.Expression(n):
			return n
		case dialect.Statement(n) && strings.Trim(n.Slice(end, n.End), ";\n") == "":
			statement = n
		}
	}
	return statement
}
