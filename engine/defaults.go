package engine

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/schema"
)

// Tests returns the suites of the test block at an address. The empty address gives
// those of DefaultTests, and the detected suites of the languages and folders that they leave.
func (c *Call) Tests(address string) ([]Test, error) {
	blocks := c.DefaultTests()
	if address != "" || len(blocks) == 0 {
		return c.Session.Tests(address)
	}
	var tests []Test
	for _, block := range blocks {
		more, err := c.Session.Tests(block.Address)
		if err != nil {
			return nil, err
		}
		tests = append(tests, more...)
	}
	return append(tests, slices.DeleteFunc(c.Plugins.Detect(c.Project), func(detected Test) bool {
		return slices.ContainsFunc(tests, func(test Test) bool {
			return c.Plugins.shareLanguage(test, detected) && (test.Holds(detected.Dir) || detected.Holds(test.Dir))
		})
	})...), nil
}

// DefaultTests returns the test blocks that a stage uses when it names none.
func (c *Call) DefaultTests() []*schema.Block { return c.Plugins.defaultTests(c.Policy, c.Block) }

// defaultTests takes one block for each folder and language: the first that nothing
// names, else the first.
func (r *Registry) defaultTests(policy *schema.Policy, stage *schema.Block) []*schema.Block {
	blocks := slices.DeleteFunc(slices.Clone(policy.Blocks), func(block *schema.Block) bool {
		// An importer must not choose the command of a locked stage.
		return block.Type != "test" || stage != nil && !policy.Admits(stage, "test", block)
	})
	named := map[string]int{}
	for _, block := range policy.Blocks {
		for _, address := range block.Needs {
			named[address] = 1
		}
	}
	slices.SortStableFunc(blocks, func(a, b *schema.Block) int {
		return cmp.Or(named[a.Address]-named[b.Address], strings.Compare(a.Range.Filename, b.Range.Filename), a.Range.Start.Byte-b.Range.Start.Byte)
	})
	var chosen []*schema.Block
	var tests []Test
	for _, block := range blocks {
		// A block that can't be decoded says so when it is used.
		test, _ := DecodeTest(block)
		if !slices.ContainsFunc(tests, func(other Test) bool { return other.Dir == test.Dir && r.shareLanguage(test, other) }) {
			chosen, tests = append(chosen, block), append(tests, test)
		}
	}
	return chosen
}

// DecodeTest reads a test block as it is written, with nothing detected.
func DecodeTest(block *schema.Block) (Test, error) {
	var test Test
	err := block.Decode(&test)
	test.Dir = path.Clean(filepath.ToSlash(test.Dir))
	return test, err
}

// Holds reports whether a path of the project is the test's folder, or below it.
func (t Test) Holds(name string) bool {
	return t.Dir == "." || name == t.Dir || strings.HasPrefix(name, t.Dir+"/")
}

func (r *Registry) shareLanguage(a, b Test) bool {
	first, second := r.Runner(a.Runner), r.Runner(b.Runner)
	return first == nil || second == nil || first.Language == "" || second.Language == "" || first.Language == second.Language
}
