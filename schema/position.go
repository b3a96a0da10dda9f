package schema

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// A Position is a place in a source file. Both numbers start at 1. Columns count
// UTF-16 units, as editors and viewers do, and only a line feed ends a line.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Position returns the place of a byte offset, which must lie within the text.
func (s Source) Position(offset int) Position {
	before := s.Text[:offset]
	column := 1
	for _, character := range before[strings.LastIndexByte(before, '\n')+1:] {
		column += utf16.RuneLen(character)
	}
	return Position{Line: strings.Count(before, "\n") + 1, Column: column}
}

// Line returns the line on which a mutant starts.
func (m *Mutants) Line(mutant Mutant) int {
	return m.Sources[mutant.File].Position(mutant.Start).Line
}

// A lineIndex finds the offsets of many positions in one text.
type lineIndex struct {
	lines  []string
	starts []int
}

func indexLines(text string) lineIndex {
	index := lineIndex{lines: strings.Split(text, "\n")}
	start := 0
	for _, line := range index.lines {
		index.starts = append(index.starts, start)
		start += len(line) + 1
	}
	return index
}

func (index lineIndex) offset(position Position) (int, error) {
	if row := position.Line - 1; row >= 0 && row < len(index.lines) {
		column := 1
		for offset, character := range index.lines[row] {
			if column == position.Column {
				return index.starts[row] + offset, nil
			}
			column += utf16.RuneLen(character)
		}
		if column == position.Column {
			return index.starts[row] + len(index.lines[row]), nil
		}
	}
	return 0, fmt.Errorf("the source has no line %d, column %d", position.Line, position.Column)
}
