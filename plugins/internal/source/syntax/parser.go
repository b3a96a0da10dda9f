package syntax

import (
	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// A Parser is a tree-sitter grammar with the repairs that make it agree with the
// language's own parser. All but Language may be nil.
type Parser struct {
	Language *sitter.Language
	StandIns []StandIn
	// Binds says how an operator truly binds. It is zero for any other node.
	Binds func(*pattern.Node) Binding
	// Mend sees every node before those below it, and may change it.
	Mend func(*pattern.Node)
	// Misread picks a node that is known to be wrong after these repairs. It counts as an error.
	Misread func(*pattern.Node) bool
}

// Parse parses a file, and repairs its tree.
func (p *Parser) Parse(path string, source []byte) (*File, error) {
	file, err := Parse(p.Language, path, source)
	if err != nil {
		return nil, err
	}
	if file, err = p.repair(file); err != nil {
		return nil, err
	}
	file.parser = p
	if p.Mend != nil {
		for n := range file.Root.All() {
			p.Mend(n)
		}
	}
	if p.Binds != nil {
		regrouper{file.Root.Text, p.Binds}.below(file.Root, file.Root.Children)
	}
	if p.Misread != nil {
		for n := range file.Root.All() {
			if p.Misread(n) {
				file.Errors = append(file.Errors, n)
			}
		}
	}
	return file, nil
}
