package schema

import (
	"fmt"
	"math"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// The limits of the language, all far above real use.
const (
	// MaxFileSize is the size of the largest policy file, in bytes.
	MaxFileSize = 1 << 20

	maxNesting     = 64
	maxImportDepth = 8
	maxImports     = 64
	maxInstances   = 1000
	maxBlocks      = 10_000
	// maxChain counts the operators, indexes and attributes that lead to one place in an expression.
	maxChain = 1000
	// maxAttempts is how deeply try and can may nest.
	maxAttempts = 8
	// maxReferences is the length of a chain of locals or blocks that each refer to the next.
	maxReferences = 1000
	// maxValueSize counts a value's elements and the bytes of its text.
	maxValueSize = 1 << 20
	// maxLoopSteps counts the rounds of all `for` expressions in one expression.
	maxLoopSteps = 100_000
)

// tooLarge finds a number whose digits would take hours to write out.
func tooLarge(tokens hclsyntax.Tokens) *hcl.Range {
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenNumberLit && hugeExponent.Match(token.Bytes) {
			return &token.Range
		}
	}
	return nil
}

var hugeExponent = regexp.MustCompile(`[eE][-+]?[0-9]{4}`)

// checkSize stops a value that doubles from local to local.
func checkSize(value cty.Value) error {
	size := 0
	return cty.Walk(value, func(path cty.Path, part cty.Value) (bool, error) {
		size += 8
		switch {
		case len(path) > maxNesting:
			return false, fmt.Errorf("a value may nest %d levels deep", maxNesting)
		case !part.IsKnown() || part.IsNull():
		case part.Type() == cty.String:
			size += len(part.AsString())
		case part.Type() == cty.Number:
			if number, _ := part.AsBigFloat().Float64(); math.IsInf(number, 0) {
				return false, fmt.Errorf("a number must be finite: look for a division by zero")
			}
		}
		if size > maxValueSize {
			return false, fmt.Errorf("a value may take up to 1 MiB")
		}
		return true, nil
	})
}

// These are the functions that guardLoops calls. No policy can spell their names.
const (
	countLoops = "for each"
	countText  = "each text"
)

// guardLoops passes the collection of each `for` expression and splat through countLoops,
// and what loops and templates put together through countText.
func guardLoops(body *hclsyntax.Body) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch loop := node.(type) {
		case *hclsyntax.ForExpr:
			loop.CollExpr = through(countLoops, loop.CollExpr)
			loop.ValExpr = through(countText, loop.ValExpr)
		case *hclsyntax.SplatExpr:
			loop.Source = through(countLoops, loop.Source)
		case *hclsyntax.TemplateExpr:
			for i, part := range loop.Parts {
				if _, literal := part.(*hclsyntax.LiteralValueExpr); !literal {
					loop.Parts[i] = through(countText, part)
				}
			}
		}
		return nil
	})
}

func through(name string, inner hclsyntax.Expression) hclsyntax.Expression {
	at := inner.Range()
	return &hclsyntax.FunctionCallExpr{
		Name: name, Args: []hclsyntax.Expression{inner},
		NameRange: at, OpenParenRange: at, CloseParenRange: at,
	}
}
