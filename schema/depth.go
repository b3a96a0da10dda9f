package schema

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A level is an open bracket, or an open `if` or `for` of a template.
type level struct {
	// closer is the token that ends it. A directive has none.
	closer hclsyntax.TokenType
	// links counts the operators, indexes and attributes of the expression that is
	// being read. Each adds a level to the syntax tree, as a bracket does.
	links int
	// byLine says that a line end ends an expression.
	byLine bool
	// attempt marks the arguments of try or can, which are evaluated more than once.
	attempt bool
}

// A gauge follows how deep the syntax tree gets, token by token.
type gauge struct {
	open                   []level
	signs, links, attempts int
}

// tooDeep finds the token at which a file nests deeper than the parser and the
// evaluator, which recurse, should follow.
func tooDeep(tokens hclsyntax.Tokens) *hcl.Range {
	g := gauge{open: []level{{byLine: true}}}
	var last hclsyntax.Token
	for _, token := range tokens {
		g.read(last, token)
		if len(g.open)-1+g.signs > maxNesting || g.links > maxChain || g.attempts > maxAttempts {
			return &token.Range
		}
		if !endsLine(token) && token.Type != hclsyntax.TokenComment {
			last = token
		}
	}
	return nil
}

func endsLine(token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment && token.Bytes[len(token.Bytes)-1] == '\n'
}

func (g *gauge) read(last, token hclsyntax.Token) {
	inner := &g.open[len(g.open)-1]
	if token.Type == hclsyntax.TokenBang || token.Type == hclsyntax.TokenMinus {
		g.signs++
	} else {
		g.signs = 0
	}
	switch token.Type {
	case hclsyntax.TokenOBrack:
		g.link(inner)
		g.push(level{closer: hclsyntax.TokenCBrack})
	case hclsyntax.TokenOParen:
		g.push(level{closer: hclsyntax.TokenCParen, attempt: string(last.Bytes) == "try" || string(last.Bytes) == "can"})
	case hclsyntax.TokenOBrace:
		g.push(level{closer: hclsyntax.TokenCBrace, byLine: true})
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		g.push(level{closer: hclsyntax.TokenTemplateSeqEnd})
	case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
		g.pop(token.Type)
	case hclsyntax.TokenIdent:
		g.readWord(last, string(token.Bytes))
	case hclsyntax.TokenComma, hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if token.Type == hclsyntax.TokenComma || inner.byLine && endsLine(token) {
			g.links, inner.links = g.links-inner.links, 0
		}
	case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan,
		hclsyntax.TokenGreaterThanEq, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenQuestion, hclsyntax.TokenDot, hclsyntax.TokenDoubleColon:
		g.link(inner)
	}
}

func (g *gauge) readWord(last hclsyntax.Token, word string) {
	switch directive := last.Type == hclsyntax.TokenTemplateControl; {
	case directive && (word == "if" || word == "for"):
		g.open = slices.Insert(g.open, len(g.open)-1, level{})
	case directive && (word == "endif" || word == "endfor"):
		g.pop(hclsyntax.TokenTemplateSeqEnd)
		g.pop(0)
		g.push(level{closer: hclsyntax.TokenTemplateSeqEnd})
	case last.Type == hclsyntax.TokenOBrace && word == "for":
		g.open[len(g.open)-1].byLine = false
	}
}

func (g *gauge) link(inner *level) {
	inner.links++
	g.links++
}

func (g *gauge) push(next level) {
	if next.attempt {
		g.attempts++
	}
	g.open = append(g.open, next)
}

// pop passes over a closer that does not fit, since the parser may stay as deep as it was.
func (g *gauge) pop(closer hclsyntax.TokenType) {
	inner := g.open[len(g.open)-1]
	if len(g.open) == 1 || inner.closer != closer {
		return
	}
	if inner.attempt {
		g.attempts--
	}
	g.open, g.links = g.open[:len(g.open)-1], g.links-inner.links
}
