package lsp

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// accept returns the text of a policy, which may be nil, with an entry for a mutant. It fails for one that does not parse.
func accept(policy *document, mutant schema.MutantAnswer) (text string, ok bool) {
	if policy != nil {
		text = policy.text
	}
	file, faults := schema.Parse([]byte(text), "")
	if faults.HasErrors() {
		return "", false
	}
	reason := fmt.Sprintf("TODO: say why no test should notice %s in %s.", describeChange(mutant), mutant.Function)
	if mutant.LikelyEquivalent {
		reason = fmt.Sprintf("A long search found no input that shows %s in %s.", describeChange(mutant), mutant.Function)
	}
	quote := func(text string) string { return schema.Literal(cty.StringVal(valid(text))) }
	entry := fmt.Sprintf("  accept %s {\n    reason = %s\n  }\n", quote(mutant.ID), quote(reason))

	// An instance of a block with for_each has its key in its name.
	name, _, _ := strings.Cut(mutant.Block, "[")
	block, found := lo.Find(file.Body.(*hclsyntax.Body).Blocks, func(block *hclsyntax.Block) bool {
		return block.Type == "mutation" && lo.FirstOrEmpty(block.Labels) == name
	})
	if !found {
		// It adds to a block that is imported, or that stands in where there is no policy.
		return strings.TrimLeft(fmt.Sprintf("%s\n\nmutation %s {\n%s}\n", strings.TrimRight(text, "\n"), quote(name), entry), "\n"), true
	}
	start, end := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	body := strings.TrimRight(text[start:end], " \t\n")
	switch {
	case body == "":
	case block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line:
		body = "\n  " + strings.TrimSpace(body) + "\n"
	default:
		body += "\n"
	}
	return text[:start] + body + "\n" + entry + text[end:], true
}
