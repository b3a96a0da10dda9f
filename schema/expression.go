package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A scope is where an expression stands.
type scope struct {
	file *file
	// each is nil outside a block with for_each.
	each *result
	// forAddresses says that the value only has to name blocks.
	forAddresses bool
}

// expression evaluates what an expression refers to, and then the expression.
func (e *evaluator) expression(expr hclsyntax.Expression, in scope) result {
	traversals := expr.Variables()
	referents := make([]referent, len(traversals))
	names, resolved := namespace{}, true
	for i, traversal := range traversals {
		var ok bool
		if referents[i], ok = e.lookUp(traversal, in); ok {
			names.set(referents[i].path, referents[i].value)
		}
		resolved = resolved && ok
	}
	if !resolved {
		return failure
	}

	calls := &calls{getenv: e.options.Getenv, library: &hcl.EvalContext{Functions: e.functions}}
	context := calls.library.NewChild()
	context.Functions, context.Variables = calls.functions(), names.values()
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() && in.forAddresses {
		// Blocks of different kinds have no common type, which a conditional or a set needs.
		plain := context.NewChild()
		plain.Variables = onlyAddresses(cty.ObjectVal(context.Variables)).AsValueMap()
		if again, faults := expr.Value(plain); !faults.HasErrors() {
			value, diagnostics = again, nil
		}
	}
	if calls.textSize > maxText {
		e.fail(expr.Range(), "Value out of bounds", "%s", sentence(errTooMuchText.Error()))
		return failure
	}
	if calls.loopSteps > maxLoopSteps {
		e.fail(expr.Range(), "Too many loop steps", "The for expressions of one value may take %d steps in all.", maxLoopSteps)
		return failure
	}
	if diagnostics.HasErrors() {
		for _, diagnostic := range diagnostics {
			e.add(explain(diagnostic, traversals, context))
		}
		return failure
	}

	out := result{value: value, inputs: calls.inputs}
	for i, referent := range referents {
		if address := e.chosenInstance(expr, traversals[i], referent.path, context); address != "" {
			referent.needs = []string{address}
		}
		out.include(referent.result)
	}
	if err := checkSize(value); err != nil {
		if !out.failed {
			e.fail(expr.Range(), "Value out of bounds", "%s", sentence(err.Error()))
		}
		return failure
	}
	return out
}

// chosenInstance gives the one instance of a block with for_each that a
// reference picks, so that it does not wait for the others.
func (e *evaluator) chosenInstance(expr hclsyntax.Expression, traversal hcl.Traversal, path []string, context *hcl.EvalContext) string {
	address := strings.Join(path, ".")
	if expanded := e.expanded[e.byKey[key{address: address}]]; expanded == nil || !expanded.keyed {
		return ""
	}
	chosen, _ := stepName(traversal, len(path))
	inLoop := false
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			inLoop = inLoop || node.Range().Overlaps(traversal.SourceRange())
		case *hclsyntax.IndexExpr:
			if !inLoop && len(traversal) == len(path) && node.Collection.Range() == traversal.SourceRange() {
				index, _ := node.Key.Value(context)
				chosen, _ = knownText(index)
			}
		}
		return nil
	})
	if address += keySuffix(chosen); e.instances[address] != nil {
		return address
	}
	return ""
}

// explain adds a hint to HCL's errors about names.
func explain(diagnostic *hcl.Diagnostic, traversals []hcl.Traversal, context *hcl.EvalContext) *hcl.Diagnostic {
	if unknown, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallUnknownDiagExtra](diagnostic); ok {
		name := unknown.CalledFunctionName()
		diagnostic.Summary, diagnostic.Detail = "Unknown function", fmt.Sprintf("There is no function %q. %s", name, suggest(name, FunctionNames()))
	}
	for _, traversal := range traversals {
		for i := 1; i < len(traversal); i++ {
			name, named := stepName(traversal, i)
			if !named || diagnostic.Subject == nil || traversal[i].SourceRange() != *diagnostic.Subject {
				continue
			}
			if owner, _ := traversal[:i].TraverseAbs(context); owner.Type().IsObjectType() && !owner.Type().HasAttribute(name) {
				choices := slices.Collect(maps.Keys(owner.Type().AttributeTypes()))
				diagnostic.Summary, diagnostic.Detail = "Unknown attribute", fmt.Sprintf("There is no %q here. %s", name, suggest(name, choices))
			}
		}
	}
	return diagnostic
}

func knownText(value cty.Value) (string, bool) {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}
