package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const byteOrderMark = "\ufeff"

// A document is a text as HCL reads it: with line feeds, and without a byte order mark. Offsets count its bytes.
type document struct {
	uri uri.URI
	// version is nil unless the editor has it open.
	version *int32
	text    string
	// starts has the offset of each line.
	starts []int
	// marked says that the editor counts a byte order mark, and crlf that its lines end so.
	marked, crlf bool
}

func newDocument(name uri.URI, text string) *document {
	first, _, _ := strings.Cut(text, "\n")
	d := &document{uri: name, text: plain(text), starts: []int{0}, marked: strings.HasPrefix(text, byteOrderMark), crlf: strings.HasSuffix(first, "\r")}
	for offset := range len(d.text) {
		if d.text[offset] == '\n' {
			d.starts = append(d.starts, offset+1)
		}
	}
	return d
}

func plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
}

// valid makes text fit for JSON.
func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func (d *document) lineOf(offset int) int { return sort.SearchInts(d.starts, offset+1) - 1 }

// line returns one without its end.
func (d *document) line(number int) string {
	line, _, _ := strings.Cut(d.text[d.starts[number]:], "\n")
	return line
}

func (d *document) firstColumn(line int) int {
	if line == 0 && d.marked {
		return 1
	}
	return 0
}

// position counts columns in UTF-16, which every editor speaks.
func (d *document) position(offset int) protocol.Position {
	offset = min(max(offset, 0), len(d.text))
	line := d.lineOf(offset)
	column := d.firstColumn(line)
	for _, character := range d.text[d.starts[line]:offset] {
		column += utf16.RuneLen(character)
	}
	return protocol.Position{Line: uint32(line), Character: uint32(column)}
}

func (d *document) span(start, end int) protocol.Range {
	return protocol.Range{Start: d.position(start), End: d.position(end)}
}

// offset takes a position beyond its line or the text for the end of that.
func (d *document) offset(at protocol.Position) int {
	line := int(at.Line)
	if line >= len(d.starts) {
		return len(d.text)
	}
	column := d.firstColumn(line)
	for offset, character := range d.line(line) {
		if column >= int(at.Character) {
			return d.starts[line] + offset
		}
		column += utf16.RuneLen(character)
	}
	return d.starts[line] + len(d.line(line))
}

// editsTo returns the edits that give the document another text, in its own kind of line ends.
func (d *document) editsTo(text string) []protocol.TextEdit {
	edits := []protocol.TextEdit{}
	for _, edit := range udiff.Lines(d.text, plain(text)) {
		if d.crlf {
			edit.New = strings.ReplaceAll(edit.New, "\n", "\r\n")
		}
		edits = append(edits, protocol.TextEdit{Range: d.span(edit.Start, edit.End), NewText: valid(edit.New)})
	}
	return edits
}
