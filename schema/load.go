package schema

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"
	"github.com/zclconf/go-cty/cty"
)

// Load reads and checks a policy file. The policy is never nil: after errors
// it still has the Files to print them with.
func Load(fsys afero.Fs, path string, options Options) (*Policy, hcl.Diagnostics) {
	return &Policy{}, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Policies can't be read yet"}}
}

// Resolve evaluates a block again with the outputs, by address, of the blocks
// that have run. It is safe for concurrent use.
func (p *Policy) Resolve(block *Block, outputs map[string]cty.Value) (*Block, hcl.Diagnostics) {
	return block, nil
}
