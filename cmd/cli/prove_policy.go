package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/cupel/cupel/plugins/prove"
	"github.com/cupel/cupel/schema"
)

// loadProof returns a policy in which one prove block is all that runs: the named
// one, the only one, or else one with the defaults.
func (a *app) loadProof(ctx context.Context, names []string) (*schema.Policy, *schema.Block, error) {
	loaded, err := a.loadPolicy(ctx, `prove "regression" {}`)
	if err != nil {
		return nil, nil, err
	}
	policy := *loaded
	policy.Blocks = nil
	var proofs []*schema.Block
	for _, original := range loaded.Blocks {
		block := *original
		block.Values, block.Needs = maps.Clone(block.Values), nil
		switch {
		case block.Type == "prove" && (len(names) == 0 || names[0] == block.Name || names[0] == block.Address):
			proofs = append(proofs, &block)
		case block.Role == schema.RoleSetting:
			policy.Blocks = append(policy.Blocks, &block)
		case block.Role == schema.RoleReport:
			// It stays so that the tests do not see its tokens.
			block.Values["when"] = cty.False
			policy.Blocks = append(policy.Blocks, &block)
		}
	}
	switch {
	case len(names) > 1 || len(names) == 1 && len(proofs) == 0:
		return nil, nil, usageError("the policy has no prove block %q; a test file goes after --test", names[len(names)-1])
	case len(proofs) > 1:
		return nil, nil, usageError("the policy has several prove blocks: name one, such as %s", proofs[0].Address)
	case len(proofs) == 0:
		proofs = append(proofs, defaultBlock(prove.Stage.Kind, schema.RoleStage, "regression"))
	}
	proofs[0].Values["when"], proofs[0].Values["severity"] = cty.True, cty.StringVal("error")
	policy.Blocks = append(policy.Blocks, proofs[0])
	return &policy, proofs[0], nil
}

func defaultBlock(kind schema.Kind, role schema.Role, name string) *schema.Block {
	block := &schema.Block{Address: kind.Type + "." + name, Type: kind.Type, Name: name, Role: role, Values: map[string]cty.Value{}}
	for _, field := range kind.Fields {
		if block.Values[field.Name] = field.Default; field.Default.IsNull() {
			block.Values[field.Name] = cty.NullVal(field.Type)
		}
	}
	return block
}

// useTestCommand makes a command line the proof's test block.
func (a *app) useTestCommand(policy *schema.Policy, proof *schema.Block, command []string, junit string) error {
	if len(command) == 0 {
		if junit != "" {
			return usageError("--junit needs the command that writes it, as in `cupel prove --junit report.xml -- make test`")
		}
		return nil
	}
	kinds := a.plugins.Kinds()
	test := defaultBlock(kinds[slices.IndexFunc(kinds, func(kind schema.Kind) bool { return kind.Type == "test" })], schema.RoleSetting, "(command line)")
	test.Values["command"] = stringList(command)
	if junit != "" {
		test.Values["runner"], test.Values["junit"] = cty.StringVal("command"), cty.StringVal(junit)
	}
	policy.Blocks, proof.Values["test"] = slices.Insert(policy.Blocks, 0, test), cty.StringVal(test.Address)
	return nil
}

func stringList(items []string) cty.Value {
	list, _ := gocty.ToCtyValue(append([]string{}, items...), schema.Strings) // Strings always convert.
	return list
}
