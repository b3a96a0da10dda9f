package engine

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// Kinds returns every kind of block that the engine and its plugins add to the
// policy language.
func (r *Registry) Kinds() []schema.Kind {
	kinds := []schema.Kind{worldKind, isolationKind, serviceKind, teamKind, r.testKind(), r.mutatorKind()}
	for _, stage := range r.Stages {
		kind := stage.Kind
		if stage.Refine != nil {
			kind.Fields = slices.Clone(kind.Fields)
			stage.Refine(r, &kind)
		}
		kind.Role = schema.RoleStage
		kinds = append(kinds, kind)
	}
	for _, verdict := range r.Verdicts {
		kind := verdict.Kind
		kind.Type, kind.Role, kind.Outputs = "verdict", schema.RoleVerdict, verdictOutputs
		kind.Fields = append(slices.Clone(kind.Fields), schema.Field{
			Name: "severity", Type: cty.String, OneOf: []string{"warning", "error"}, Tighter: schema.More,
			Default: cty.StringVal(cmp.Or(verdict.Severity, "error")),
			Doc:     `With "error", a verdict that fails makes the run exit 1.`,
		})
		kinds = append(kinds, kind)
	}
	for _, report := range r.Reports {
		kind := report.Kind
		kind.Type, kind.Role = "report", schema.RoleReport
		kinds = append(kinds, kind)
	}
	return kinds
}

var verdictOutputs = map[string]cty.Type{"status": cty.String, "message": cty.String}

// Values returns the names that the plugins add to expressions.
func (r *Registry) Values() map[string]cty.Value {
	return map[string]cty.Value{"builtin": r.builtins()}
}
