package mutation

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/schema"
)

// defaultCalls stands for a language's own list.
const defaultCalls = "default"

var loggingCalls = schema.Field{
	Name: "logging_calls", Type: schema.Strings, Tighter: schema.Less,
	Doc: "The calls whose mutants are of the class `logging`: names such as `**.audit.{info,warn}`, patterns such as `report($$$ARGS)`, " +
		"and `default` for those that `cupel mutators logging` lists. Left out, it is `[\"default\"]`, and `[]` in a locked block.",
}

func checkLoggingCalls(languages []*engine.Language, calls cty.Value) (err error) {
	for _, call := range calls.AsValueSlice() {
		if call.IsNull() || flow.IsCallPattern(call.AsString()) {
			err = checkCalls(languages, cty.TupleVal([]cty.Value{call}))
		} else {
			err = flow.CheckName(call.AsString())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loggingCalls returns those of a language. A repository chooses its own names, so under
// a lock none counts as logging unless the shared policy says so.
func (b *block) loggingCalls(language *engine.Language) []string {
	calls := b.LoggingCalls
	if calls == nil && !b.call.Block.Locked {
		calls = []string{defaultCalls}
	}
	if !slices.Contains(calls, defaultCalls) || language == nil {
		return calls
	}
	return slices.Concat(language.LoggingCalls, slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call == defaultCalls }))
}
