package lsp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

// An outline is where the tokens of a policy have led. It needs no valid text, which one that is being typed seldom is.
type outline struct {
	// blocks has the headers of those that are open, the outermost first.
	blocks []statement
	// statement is the header or the field that has not ended yet, and depth counts the brackets that are open in it.
	statement statement
	depth     int
	inComment bool
}

// A statement is the tokens of a block's header, or of a field.
type statement []hclsyntax.Token

// name is a block's type, or a field's name.
func (s statement) name() string { return string(lo.FirstOrEmpty(s).Bytes) }

func (s statement) isField() bool { return len(s) > 1 && s[1].Type == hclsyntax.TokenEqual }

// labels may be written without quotes.
func (s statement) labels() []string {
	return lo.FilterMap(lo.Drop(s, 1), func(token hclsyntax.Token, _ int) (string, bool) {
		return string(token.Bytes), token.Type == hclsyntax.TokenQuotedLit || token.Type == hclsyntax.TokenIdent
	})
}

// inQuotes reports whether it ends within the plain text of a string.
func (s statement) inQuotes() bool {
	return slices.Contains([]hclsyntax.TokenType{hclsyntax.TokenOQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenOHeredoc, hclsyntax.TokenStringLit}, lo.LastOrEmpty(s).Type)
}

// scan reads a text to its end. It calls visit, unless that is nil, when a header or a field is complete.
func scan(text string, visit func(*outline)) *outline {
	o := &outline{}
	finish := func() {
		if visit != nil && len(o.statement) > 0 {
			visit(o)
		}
	}
	tokens, _ := hclsyntax.LexConfig([]byte(text[:min(len(text), schema.MaxFileSize)]), "", hcl.InitialPos)
	for _, token := range tokens {
		endsLine := bytes.HasSuffix(token.Bytes, []byte("\n"))
		switch kind := token.Type; {
		case kind == hclsyntax.TokenEOF:
			continue
		case o.depth == 0 && (kind == hclsyntax.TokenNewline || kind == hclsyntax.TokenQuotedNewline || kind == hclsyntax.TokenComment && endsLine):
			finish()
			o.statement = nil
		case o.depth == 0 && kind == hclsyntax.TokenOBrace && !o.statement.isField():
			finish()
			o.blocks, o.statement = append(o.blocks, o.statement), nil
		case o.depth == 0 && kind == hclsyntax.TokenCBrace:
			finish()
			o.blocks, o.statement = lo.DropRight(o.blocks, 1), nil
		case kind != hclsyntax.TokenComment:
			o.statement = append(o.statement, token)
			switch kind {
			case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen:
				o.depth++
			case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen:
				o.depth = max(o.depth-1, 0)
			}
		}
		o.inComment = token.Type == hclsyntax.TokenComment && !endsLine && !bytes.HasSuffix(token.Bytes, []byte("*/"))
	}
	return o
}

// A declaration is a block, a variable or a local that a policy can refer to.
type declaration struct {
	address string
	// header is nil for a local.
	header     statement
	in         *document
	start, end int
}

func declarationsIn(in *document) (all []declaration) {
	scan(in.text, func(o *outline) {
		found := declaration{in: in, start: o.statement[0].Range.Start.Byte, end: lo.LastOrEmpty(o.statement).Range.End.Byte}
		switch name, labels := o.statement.name(), o.statement.labels(); {
		case len(o.blocks) == 1 && o.blocks[0].name() == "locals" && o.statement.isField():
			found.address = "local." + name
		case len(o.blocks) == 0 && !o.statement.isField() && len(labels) > 0 && name != "import":
			found.address, found.header = lo.Ternary(name == "variable", "var", name)+"."+strings.Join(labels, "."), o.statement
		default:
			return
		}
		all = append(all, found)
	})
	return all
}

// nameAt returns the dotted name around an offset, up to the end of the part that has the offset.
func nameAt(text string, offset int) (start, end int) {
	inName := func(c byte) bool {
		return c == '_' || c == '-' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	for start = offset; start > 0 && (inName(text[start-1]) || text[start-1] == '.'); {
		start--
	}
	for end = offset; end < len(text) && inName(text[end]); {
		end++
	}
	return start, end
}
