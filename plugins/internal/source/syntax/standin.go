package syntax

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// A StandIn is text that the grammar reads well, which it is shown in the place of
// text that it rejects or misreads. Lengths stay, and the tree has the source's text.
type StandIn struct {
	// Find returns the ranges to replace, given the file as it was read so far. It may find too many.
	Find func(*File) [][2]int
	// With is cut or padded to the length of a range. The padding is Fill, or else space.
	With string
	Fill byte
	// Fits reports whether a replacement was the right one, given the smallest node
	// around its start in the new tree. Without it, all are.
	Fits func(*pattern.Node) bool
	// Misread marks one for text that the grammar takes without an error.
	Misread bool
}

// Matches finds the first group of each match of a regular expression.
func Matches(expression string) func(*File) [][2]int {
	compiled := regexp.MustCompile(expression)
	return func(file *File) (ranges [][2]int) {
		for _, match := range compiled.FindAllStringSubmatchIndex(file.Root.Text, -1) {
			ranges = append(ranges, [2]int{match[2], match[3]})
		}
		return ranges
	}
}

// Nodes finds the nodes for which pick is true.
func Nodes(pick func(*pattern.Node) bool) func(*File) [][2]int {
	return func(file *File) (ranges [][2]int) {
		file.Root.Walk(func(n *pattern.Node) bool {
			if pick(n) {
				ranges = append(ranges, [2]int{n.Start, n.End})
			}
			return true
		})
		return ranges
	}
}

// Within fits a node that is, or is the child of, one of the kinds.
func Within(kinds ...string) func(*pattern.Node) bool {
	return func(n *pattern.Node) bool { return n.Is(kinds...) || n.Parent.Is(kinds...) }
}

// A patch is a StandIn at one place.
type patch struct {
	*StandIn
	start, end int
}

func (p patch) overlaps(other patch) bool { return p.start < other.end && other.start < p.end }

func (p patch) apply(text []byte) {
	for i := p.start + copy(text[p.start:p.end], p.With); i < p.end; i++ {
		text[i] = max(p.Fill, ' ')
	}
}

// maxRounds bounds the parsing of one file. One repair may bring the need for another to light.
const maxRounds = 4

// repair tries the stand-ins, and keeps those that fit and leave no more of the file unread.
func (p *Parser) repair(file *File) (*File, error) {
	var kept []patch
	for range maxRounds {
		known := len(kept)
		for i := range p.StandIns {
			standIn := &p.StandIns[i]
			if len(file.Errors) == 0 && !standIn.Misread {
				continue
			}
			var fresh []patch
			for _, found := range standIn.Find(file) {
				if next := (patch{standIn, found[0], found[1]}); !slices.ContainsFunc(kept, next.overlaps) {
					fresh = append(fresh, next)
				}
			}
			patched, fresh, err := p.try(file, kept, fresh)
			if err != nil {
				return nil, err
			}
			if len(fresh) > 0 && (len(file.Errors) > 0 || len(patched.Errors) == 0) {
				file, kept = patched, append(kept, fresh...)
			}
		}
		if len(kept) == known {
			break
		}
	}
	for _, patch := range kept {
		patch.restore(file)
	}
	return file, nil
}

// try parses a file with further patches, and again without those that don't fit, until all do.
func (p *Parser) try(file *File, kept, fresh []patch) (patched *File, fitting []patch, err error) {
	for len(fresh) > 0 {
		shown := []byte(file.Root.Text)
		for _, patch := range slices.Concat(kept, fresh) {
			patch.apply(shown)
		}
		if patched, err = parse(p.Language, file.Path, file.Root.Text, shown); err != nil {
			return nil, nil, err
		}
		tried := len(fresh)
		fresh = slices.DeleteFunc(fresh, func(patch patch) bool { return patch.Fits != nil && !patch.Fits(patched.At(patch.start)) })
		if len(fresh) == tried {
			break
		}
	}
	return patched, fresh, nil
}

// restore makes one token of the text that a keyword, an operator or mere space stood in for.
func (p patch) restore(file *File) {
	n, source := file.At(p.start), file.Root.Text
	switch {
	case p.With != "" && n.Token && len(n.Children) == 0:
		for grown := n; grown != nil && grown.End < p.end; grown = grown.Parent {
			grown.End, grown.Text = p.end, source[grown.Start:p.end]
		}
		n.Kind = n.Text
	case p.With == "" && p.Fill == 0 && len(n.Children) > 0 && strings.TrimSpace(source[p.start:p.end]) != "":
		token := &pattern.Node{Kind: source[p.start:p.end], Text: source[p.start:p.end], Start: p.start, End: p.end, Token: true, Parent: n}
		place, _ := slices.BinarySearchFunc(n.Children, p.start, func(child *pattern.Node, start int) int { return child.Start - start })
		n.Children = slices.Insert(n.Children, place, token)
	}
}
