package schema

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Resolve evaluates a block again with the outputs, by address, of the blocks
// that have run. The outputs of the others are null. A field that can't be
// worked out only because an output is null stays unknown, and is no error.
// It is safe for concurrent use.
func (p *Policy) Resolve(block *Block, outputs map[string]cty.Value) (*Block, hcl.Diagnostics) {
	if p.planned == nil || cty.ObjectVal(block.Values).IsWhollyKnown() {
		return block, nil
	}
	resolved := *block
	var diagnostics hcl.Diagnostics
	if resolved.Values, diagnostics = p.planned.again(block, outputs, cty.NullVal); !diagnostics.HasErrors() {
		return &resolved, nil
	}
	// The errors that remain when null outputs are unknown are the policy's own.
	lenient, diagnostics := p.planned.again(block, outputs, cty.UnknownVal)
	for name, value := range resolved.Values {
		if value.IsNull() {
			resolved.Values[name] = lenient[name]
		}
	}
	return &resolved, diagnostics
}

// again works out anew all that was unknown at plan time.
func (e *evaluator) again(block *Block, outputs map[string]cty.Value, absent func(cty.Type) cty.Value) (map[string]cty.Value, hcl.Diagnostics) {
	late := &evaluator{program: e.program, done: maps.Clone(e.done), resolving: true, outputs: outputs, absent: absent}
	maps.DeleteFunc(late.done, func(_ *declaration, r result) bool { return !r.value.IsWhollyKnown() })
	planned := e.instances[block.Address]
	items, _ := late.forEach(planned.of)
	return late.build(planned.of, planned.key, items[planned.key]).Values, late.sorted()
}
