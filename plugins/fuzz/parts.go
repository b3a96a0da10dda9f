package fuzz

import (
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// targetsOf deals the targets out in turn. The whole run has no part.
func targetsOf(part *schema.Part, targets []target) []target {
	if part == nil {
		return targets
	}
	var dealt []target
	for i := part.Index - 1; i < len(targets); i += part.Count {
		dealt = append(dealt, targets[i])
	}
	return dealt
}

func shares(targets []target, count int) []engine.Share {
	all := make([]engine.Share, count)
	for i := range all {
		names := []string{}
		for _, one := range targetsOf(&schema.Part{Index: i + 1, Count: count}, targets) {
			names = append(names, one.Name)
		}
		all[i] = engine.Share{Size: len(names), Unit: "targets", Items: names}
	}
	return all
}

func merge(call *engine.Call, parts []*engine.Results, lost []string) (engine.Outcome, error) {
	whole := schema.Fuzz{Incomplete: slices.Clone(lost)}
	for _, part := range parts {
		var result schema.Fuzz
		if _, err := part.Stage(stageType, call.Block.Name, &result); err != nil {
			whole.Incomplete = append(whole.Incomplete, fmt.Sprintf("%s: %v", part.Dir, err))
			continue
		}
		whole.Targets = append(whole.Targets, result.Targets...)
		whole.Findings = append(whole.Findings, result.Findings...)
	}
	return conclude(call, whole)
}
