package schema

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Header is where a block is written, with the address of all its instances.
type Header struct {
	Address string
	Range   hcl.Range
}

// Unreferenced returns one file's variables, and its blocks of some types, that no
// other block mentions. It goes by the text, so both arms of a conditional count.
func (p *Policy) Unreferenced(file string, types []string) []Header {
	mentioned := map[string]bool{}
	var headers []Header
	for name, parsed := range p.Files {
		body, ok := parsed.Body.(*hclsyntax.Body)
		if !ok {
			continue
		}
		for _, block := range body.Blocks {
			own := writtenAddress(block)
			if name == file && own != "" && (block.Type == "variable" || slices.Contains(types, block.Type)) {
				headers = append(headers, Header{own, block.DefRange()})
			}
			for _, address := range mentions(block) {
				mentioned[address] = mentioned[address] || address != own
			}
		}
	}
	return slices.DeleteFunc(headers, func(header Header) bool { return mentioned[header.Address] })
}

func writtenAddress(block *hclsyntax.Block) string {
	switch {
	case len(block.Labels) != 1:
		return ""
	case block.Type == "variable":
		return "var." + block.Labels[0]
	}
	return block.Type + "." + block.Labels[0]
}

// mentions returns the first two words of each reference in a block.
func mentions(block *hclsyntax.Block) []string {
	var addresses []string
	_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) > 1 {
			name := ""
			switch step := reference.Traversal[1].(type) {
			case hcl.TraverseAttr:
				name = step.Name
			case hcl.TraverseIndex:
				name, _ = knownText(step.Key)
			}
			addresses = append(addresses, reference.Traversal.RootName()+"."+name)
		}
		return nil
	})
	return addresses
}
