package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/cupel/cupel/schema"
)

// Unused warns of the blocks of a policy's own file that nothing uses.
func (r *Registry) Unused(policy *schema.Policy, file string) hcl.Diagnostics {
	// byDefault has the blocks that a stage takes without naming them.
	byDefault, hasStage := map[string]bool{}, false
	for _, stage := range policy.Blocks {
		if stage.Role != schema.RoleStage {
			continue
		}
		hasStage = true
		for _, block := range r.takenByDefault(policy, stage) {
			address, _, _ := strings.Cut(block.Address, "[")
			byDefault[address] = true
		}
	}
	// The blocks of a policy without a stage serve `cupel prove`, or an importer.
	if !hasStage {
		return nil
	}
	var warnings hcl.Diagnostics
	for _, block := range policy.Unreferenced(file, r.namedTypes()) {
		if !byDefault[block.Address] {
			warnings = append(warnings, &hcl.Diagnostic{
				Severity: hcl.DiagWarning, Summary: "Nothing uses " + block.Address, Subject: &block.Range,
				Detail: fmt.Sprintf("It has no effect until another block refers to %s. Do that, or remove it.", block.Address),
			})
		}
	}
	return warnings
}

func (r *Registry) takenByDefault(policy *schema.Policy, stage *schema.Block) []*schema.Block {
	leftOut := func(field string) bool {
		value, has := stage.Values[field]
		return has && value.IsNull()
	}
	var blocks []*schema.Block
	if leftOut("test") {
		blocks = r.defaultTests(policy, stage)
	}
	for _, block := range policy.Blocks {
		if block.Type == "mutator" && leftOut("mutators") && policy.Admits(stage, "mutators", block) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// namedTypes returns the types of block that do nothing until a field names them.
func (r *Registry) namedTypes() []string {
	var named, types []string
	kinds := r.Kinds()
	for _, kind := range kinds {
		for _, field := range kind.Fields {
			named = append(named, field.RefersTo...)
		}
	}
	for _, kind := range kinds {
		if kind.Role == schema.RoleSetting && slices.Contains(named, kind.Type) {
			types = append(types, kind.Type)
		}
	}
	return types
}
