package schema

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Options are all that a policy is evaluated against.
type Options struct {
	// Kinds are the blocks that plugins and the engine add to the language.
	Kinds []Kind
	// Values are further names that expressions may read, such as `builtin`.
	Values map[string]cty.Value
	// Variables are the values given with --var.
	Variables map[string]string
	Run       Run
	// Version is what required_version is checked against.
	Version string
	Getenv  func(string) string
	// Fetch returns a file of a git repository. Without it only paths can be imported.
	Fetch func(GitSource) ([]byte, error)
	// Draft returns an unreleased text to use in place of a file from git, whatever
	// its pin, or nil. It may itself be nil.
	Draft func(GitSource) ([]byte, error)
}

// A Policy is a checked policy with every plan-time value resolved.
type Policy struct {
	// Blocks are in an order where each follows those it needs.
	Blocks []*Block
	// Files are the sources, for printing diagnostics.
	Files map[string]*hcl.File
	// Digest identifies the policy's text, imports included, and its variables.
	Digest string
	// Imports are the shared policies in use.
	Imports []Import
	// Variables are sorted by name.
	Variables []Variable

	// planned is what Resolve starts from.
	planned *evaluator
	// files has each after those that it imports.
	files []*file
}

// A Variable is a variable block with the value that it ended up with.
type Variable struct {
	Name        string
	Description string
	Value       cty.Value
	// Given says that the value came from --var. Otherwise Range is where it was set.
	Given bool
	Range hcl.Range
	// Inputs are as in Block.
	Inputs []string
}

// A Block is one block of a policy, or one instance of a block with for_each.
type Block struct {
	// Address is how the policy names it: `mutation.code`, `verdict.drop.score`
	// or `mutation.service["api"]`.
	Address string
	Type    string
	// Kind is the first of two labels, or empty.
	Kind string
	// Name is the last label, with the key of an instance: `service["api"]`.
	Name string
	Role Role
	// Values has every field and section of the kind, and `when` where it applies.
	// Those that depend on results are unknown until Policy.Resolve.
	Values map[string]cty.Value
	// Needs are the addresses of the blocks that it refers to, through locals too.
	Needs []string
	// Locked says that a shared policy fixed this block, or one that depends on it.
	// Unlocked are the fields and sections that it left free.
	Locked   bool
	Unlocked []string
	Range    hcl.Range
	// Ranges has the place of each field that the policy sets.
	// A field of a section is keyed "section.field", or "section.label.field".
	Ranges map[string]hcl.Range
	// Inputs has, by the same keys, what each field read from outside the policy,
	// through locals too: "var.NAME", "run.NAME" and "env()".
	Inputs map[string][]string
}

// Block returns the block at an address, or nil.
func (p *Policy) Block(address string) *Block {
	for _, block := range p.Blocks {
		if block.Address == address {
			return block
		}
	}
	return nil
}

// Decode stores the block's values in a struct, by its json tags. Unknown
// values are left out.
func (b *Block) Decode(into any) error {
	values := cty.UnknownAsNull(cty.ObjectVal(b.Values))
	data, err := ctyjson.SimpleJSONValue{Value: values}.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", b.Address, err)
	}
	return nil
}
