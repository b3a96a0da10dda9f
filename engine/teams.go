package engine

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

var teamKind = schema.Kind{
	Type: "team", Role: schema.RoleSetting,
	Doc:    "A team that answers for the project, for the dashboard. Without one, CODEOWNERS says who does.",
	Fields: []schema.Field{{Name: "name", Type: cty.String, Doc: "What the team is called: the block's name when left out."}},
}

// describeRun returns the run and the policy as result.json has them.
func (s *Session) describeRun() (schema.Run, schema.PolicyInfo) {
	run, policy := s.Run, schema.PolicyInfo{Digest: s.Policy.Digest, Imports: s.Policy.Imports}
	var teams []string
	for _, block := range s.Policy.Blocks {
		var team struct{ Name string }
		switch {
		case block.Role == schema.RoleStage || block.Role == schema.RoleVerdict:
			policy.Blocks = append(policy.Blocks, block.Address)
		case block.Type == teamKind.Type && block.Decode(&team) == nil:
			teams = append(teams, cmp.Or(team.Name, block.Name))
		}
	}
	if teams != nil {
		run.Teams = slices.Compact(slices.Sorted(slices.Values(teams)))
	}
	return run, policy
}
