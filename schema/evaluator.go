package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// An evaluator gives declarations their values, each when it is first needed.
type evaluator struct {
	faults
	*program
	done map[*declaration]result
	// pending is the chain of references that leads to what is being evaluated.
	pending []*declaration
	// resolving says that the policy has been planned.
	resolving bool
	outputs   map[string]cty.Value
	// absent stands in for an output that has no value.
	absent func(cty.Type) cty.Value
}

// A program is what Load works out and Resolve only reads.
type program struct {
	options Options
	// kinds are keyed by type, then by name.
	kinds     map[string]map[string]*Kind
	globals   map[string]cty.Value
	functions map[string]function.Function

	declared []*declaration
	byKey    map[key]*declaration
	// broken are addresses whose declaration was refused, and has been reported.
	broken map[string]bool

	blocks    []*Block
	instances map[string]*instance
	expanded  map[*declaration]*expansion
	variables []Variable
}

// A result is a value with what went into it.
type result struct {
	value  cty.Value
	needs  []string
	inputs []string
	// failed says that an error explains the unknown parts of the value.
	failed bool
}

var failure = result{value: cty.DynamicVal, failed: true}

func (r *result) include(other result) {
	r.needs, r.inputs = union(r.needs, other.needs), union(r.inputs, other.inputs)
	r.failed = r.failed || other.failed
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func newEvaluator(options Options) *evaluator {
	p := &program{
		options: options, kinds: map[string]map[string]*Kind{}, functions: functions(),
		globals: map[string]cty.Value{"run": runValue(options.Run)},
		byKey:   map[key]*declaration{}, broken: map[string]bool{},
		instances: map[string]*instance{}, expanded: map[*declaration]*expansion{},
	}
	maps.Copy(p.globals, options.Values)
	for _, kind := range append(slices.Clone(options.Kinds), TriggerKind(options.Kinds)) {
		if p.kinds[kind.Type] == nil {
			p.kinds[kind.Type] = map[string]*Kind{}
		}
		p.kinds[kind.Type][kind.Name] = &kind
	}
	return &evaluator{program: p, done: map[*declaration]result{}, absent: cty.UnknownVal}
}

func (e *evaluator) evaluate(d *declaration, from hcl.Range) result {
	if known, ok := e.done[d]; ok {
		return known
	}
	if start := slices.Index(e.pending, d); start >= 0 {
		var members []string
		for _, member := range e.pending[start:] {
			members = append(members, member.address)
		}
		e.fail(from, "Reference cycle", "%s -> %s. Remove one of these references.", strings.Join(members, " -> "), d.address)
		return failure
	}
	if len(e.pending) >= maxReferences {
		e.fail(from, "Nested too deeply", "A chain of references may be %d long.", maxReferences)
		return failure
	}
	e.pending = append(e.pending, d)
	switch {
	case d.kind != nil:
		e.done[d] = e.blockValue(d)
	case d.local != nil:
		e.done[d] = e.expression(d.local.Expr, scope{file: d.layers[0].file})
	default:
		e.done[d] = e.variableValue(d)
	}
	e.pending = e.pending[:len(e.pending)-1]
	return e.done[d]
}

func runValue(run Run) cty.Value {
	values := map[string]cty.Value{"pull_request": cty.NumberIntVal(int64(run.PullRequest)), "labels": stringList(run.Labels)}
	for name, text := range map[string]string{
		"trigger": run.Trigger, "ci": run.CI, "event": run.Event, "repository": run.Repository, "commit": run.Commit,
		"branch": run.Branch, "default_branch": run.DefaultBranch, "base_ref": run.BaseRef, "title": run.Title,
		"url": run.URL, "started": run.Started.UTC().Format("2006-01-02T15:04:05Z"),
	} {
		values[name] = cty.StringVal(text)
	}
	if run.Trigger == "" {
		values["trigger"] = cty.StringVal(Manual)
	}
	return cty.ObjectVal(values)
}

func stringList(texts []string) cty.Value {
	if len(texts) == 0 {
		return cty.ListValEmpty(cty.String)
	}
	values := make([]cty.Value, len(texts))
	for i, text := range texts {
		values[i] = cty.StringVal(text)
	}
	return cty.ListVal(values)
}
