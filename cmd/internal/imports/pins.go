package imports

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// A Pin is what an import block says of the file that it takes.
type Pin struct{ Name, Source, SHA256 string }

// importBlocks reads the text as it is saved, so that its ranges count line ends of either kind.
func importBlocks(text []byte) []*hclsyntax.Block {
	file, _ := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	return slices.DeleteFunc(file.Body.(*hclsyntax.Body).Blocks, func(block *hclsyntax.Block) bool {
		return block.Type != "import" || len(block.Labels) != 1 || literal(block, "source") == ""
	})
}

func literal(block *hclsyntax.Block, name string) string {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		if value, diagnostics := attribute.Expr.Value(nil); !diagnostics.HasErrors() && value.Type() == cty.String && !value.IsNull() {
			return value.AsString()
		}
	}
	return ""
}

// Pins returns the imports of a policy file that schema.Parse accepts.
func Pins(text []byte) (pins []Pin) {
	for _, block := range importBlocks(text) {
		pins = append(pins, Pin{block.Labels[0], literal(block, "source"), strings.ToLower(literal(block, "sha256"))})
	}
	return pins
}

// Rewrite returns the file with the import of that name as the pin says. All other text stays as it is.
func (p Pin) Rewrite(text []byte) []byte {
	blocks := importBlocks(text)
	block := blocks[slices.IndexFunc(blocks, func(block *hclsyntax.Block) bool { return block.Labels[0] == p.Name })]
	quote := func(text string) string { return schema.Literal(cty.StringVal(text)) }
	type edit struct {
		start, end int
		text       string
	}
	source, newline := block.Body.Attributes["source"], "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	at := source.Expr.Range()
	edits := []edit{{at.Start.Byte, at.End.Byte, quote(p.Source)}}
	switch sum := block.Body.Attributes["sha256"]; {
	case sum != nil:
		edits = append(edits, edit{sum.Expr.Range().Start.Byte, sum.Expr.Range().End.Byte, quote(p.SHA256)})
	case p.SHA256 == "":
	case block.OpenBraceRange.Start.Line == at.Start.Line:
		// A block on one line holds only one field.
		edits[0] = edit{block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte,
			fmt.Sprintf("%[1]s  source = %[2]s%[1]s  sha256 = %[3]s%[1]s", newline, quote(p.Source), quote(p.SHA256))}
	default:
		// "source" and "sha256" are equally long, so the new line can copy the layout of the old.
		name := source.NameRange.Start.Byte
		before := text[bytes.LastIndexByte(text[:name], '\n')+1 : name]
		next := at.End.Byte + bytes.IndexByte(text[at.End.Byte:], '\n') + 1
		indent := before[:len(before)-len(bytes.TrimLeft(before, " \t"))]
		edits = append(edits, edit{next, next, fmt.Sprintf("%ssha256%s%s%s", indent, text[source.NameRange.End.Byte:at.Start.Byte], quote(p.SHA256), newline)})
	}
	slices.SortFunc(edits, func(a, b edit) int { return b.start - a.start })
	for _, edit := range edits {
		text = slices.Concat(text[:edit.start], []byte(edit.text), text[edit.end:])
	}
	return text
}
