// Package exec is the verdict that a team's own program gives.
package exec

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/program"
	"github.com/cupel/cupel/schema"
)

// Verdict is `verdict "exec" "NAME"`.
var Verdict = &engine.Verdict{
	Kind: schema.Kind{
		Name:   "exec",
		Doc:    "Asks a program. It reads result.json on standard input, and prints a JSON object with a status, and perhaps a message and a state.",
		Fields: program.Fields,
	},
	Judge: judge,
}

func judge(ctx context.Context, call *engine.Call, results *engine.Results) (schema.Verdict, error) {
	output, err := program.Run(ctx, call, results)
	if err != nil {
		return schema.Verdict{}, err
	}
	var verdict schema.Verdict
	statuses := []schema.VerdictStatus{schema.Pass, schema.Warn, schema.Fail, schema.Skipped}
	if json.Unmarshal(output, &verdict) != nil || !slices.Contains(statuses, verdict.Status) {
		return schema.Verdict{}, fmt.Errorf(`the program must print one JSON object whose "status" is one of %q, but it printed %.200q`, statuses, output)
	}
	return verdict, nil
}
