package schema_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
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

func TestResolveLeavesUnknownWhatNeedsANullOutput(t *testing.T) {
	t.Parallel()
	policy := mustLoad(t, `
mutation "code" {}
locals {
  score = mutation.code.score
}
verdict "assert" "floor" {
  condition = local.score >= 80
  message   = local.score == null ? "no score" : "low"
}
verdict "assert" "broken" {
  condition = [true][mutation.code.score]
}
`)
	block, diagnostics := policy.Resolve(policy.Block("verdict.assert.floor"), nil)
	if diagnostics.HasErrors() || block.Values["condition"].IsKnown() || !block.Values["message"].RawEquals(cty.StringVal("no score")) {
		t.Errorf("got %#v, %v", block.Values, diagnostics)
	}
	_, diagnostics = policy.Resolve(policy.Block("verdict.assert.broken"), map[string]cty.Value{"mutation.code": scored(5)})
	if got := describeFaults(diagnostics); !strings.Contains(got, "policy.hcl:11: Invalid index") {
		t.Errorf("got %s", got)
	}
}

func TestResolveKeepsWhatItCanOfABlockThatLacksAnOutput(t *testing.T) {
	t.Parallel()
	policy := mustLoad(t, `
import "a" { source = "a" }
verdict "assert" "floor" {
  condition = mutation.code.score > 1
  message   = mutation.code.score == null ? null : "scored"
  when      = true
}
-- a --
mutation "code" {}
verdict "assert" "floor" {
  locked    = true
  unlocked  = ["message", "condition"]
  when      = mutation.code.score >= 80
}
`)
	planned := policy.Block("verdict.assert.floor")
	block, diagnostics := policy.Resolve(planned, nil)
	if diagnostics.HasErrors() || block.Values["message"].IsKnown() || block.Values["condition"].IsKnown() || !block.Values["when"].RawEquals(cty.True) {
		t.Errorf("got %#v, %v", block.Values, diagnostics)
	}
	if _, _ = policy.Resolve(planned, map[string]cty.Value{"mutation.code": scored(5)}); len(policy.Blocks) != 2 || policy.Block("mutation.code").Name != "code" {
		t.Errorf("Resolve changed the policy: %v", policy.Blocks)
	}
	if same, _ := new(schema.Policy).Resolve(planned, nil); same != planned {
		t.Error("a policy made by hand has nothing to resolve")
	}
}
