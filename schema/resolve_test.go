package schema_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

const latePolicy = `
mutation "service" {
  for_each = ["api", "web"]
}
locals {
  api = mutation.service["api"].score
}
verdict "assert" "floor" {
  for_each  = mutation.service
  condition = each.value.score >= 80
  message   = "${each.key}: ${each.value.score}, api: ${coalesce(local.api, 0)}"
}
`

func scored(score int64) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"score": cty.NumberIntVal(score)})
}

func TestResolveReadsOutputsThroughLocalsAndEach(t *testing.T) {
	t.Parallel()
	policy := mustLoad(t, latePolicy)
	outputs := map[string]cty.Value{`mutation.service["api"]`: scored(90), `mutation.service["web"]`: scored(70)}
	type assertion struct {
		Condition bool
		Message   string
	}
	var group sync.WaitGroup
	for key, want := range map[string]assertion{"api": {true, "api: 90, api: 90"}, "web": {false, "web: 70, api: 90"}} {
		group.Go(func() {
			planned := policy.Block(`verdict.assert.floor["` + key + `"]`)
			block, diagnostics := policy.Resolve(planned, outputs)
			var got assertion
			if err := block.Decode(&got); err != nil || diagnostics.HasErrors() || got != want {
				t.Errorf("%s: got %v, want %v (%v, %v)", key, got, want, err, diagnostics)
			}
			if planned.Values["condition"].IsKnown() {
				t.Error("Resolve changed the planned block")
			}
		})
	}
	group.Wait()
}

func TestResolveNamesAMissingOutput(t *testing.T) {
	t.Parallel()
	policy := mustLoad(t, latePolicy)
	_, diagnostics := policy.Resolve(policy.Block(`verdict.assert.floor["web"]`), nil)
	if got := describeFaults(diagnostics); !strings.Contains(got, "policy.hcl:10") || !strings.Contains(got, "null") {
		t.Errorf("got %s", got)
	}
}
