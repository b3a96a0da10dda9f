package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/schema"
)

// Selected returns the stage blocks at the addresses, or all of the trigger's
// when there are none, with the stages that they depend on. An address may name
// a type, all instances of a block, or a verdict, which stands for its inputs.
func (s *Session) Selected(addresses []string) ([]*schema.Block, error) {
	if len(addresses) == 0 {
		var err error
		if addresses, err = s.triggered(); err != nil {
			return nil, err
		}
	}
	var chosen []string
	for _, address := range addresses {
		before := len(chosen)
		for _, block := range s.Policy.Blocks {
			if rest, ok := strings.CutPrefix(block.Address, address); ok && (rest == "" || rest[0] == '[' || rest[0] == '.') {
				if block.Role == schema.RoleStage {
					chosen = append(chosen, block.Address)
				}
				if block.Role != schema.RoleSetting {
					chosen = append(chosen, s.stagesBehind(block)...)
				}
			}
		}
		if len(chosen) == before {
			return nil, &UsageError{fmt.Sprintf("the policy has no stage %q; it has %s", address, listed(s.blocks(schema.RoleStage)))}
		}
	}
	return slices.DeleteFunc(s.blocks(schema.RoleStage), func(block *schema.Block) bool {
		return !slices.Contains(chosen, block.Address)
	}), nil
}

func (s *Session) triggered() ([]string, error) {
	var trigger struct{ Run []string }
	if block := s.Policy.Block("trigger." + s.Run.Trigger); block != nil {
		err := block.Decode(&trigger)
		return trigger.Run, err
	}
	if s.Run.Trigger != "" && s.Run.Trigger != schema.Manual {
		triggers := slices.DeleteFunc(s.blocks(schema.RoleSetting), func(block *schema.Block) bool { return block.Type != "trigger" })
		return nil, &UsageError{fmt.Sprintf("the policy has no trigger %q; it has %s", s.Run.Trigger, listed(triggers))}
	}
	for _, block := range s.blocks(schema.RoleStage) {
		trigger.Run = append(trigger.Run, block.Address)
	}
	if len(trigger.Run) == 0 {
		return nil, &UsageError{`the policy has no stage to run: add one, such as mutation "code" {}`}
	}
	return trigger.Run, nil
}

func listed(blocks []*schema.Block) string {
	if len(blocks) == 0 {
		return "none"
	}
	var addresses []string
	for _, block := range blocks {
		addresses = append(addresses, block.Address)
	}
	return strings.Join(addresses, ", ")
}

func (s *Session) blocks(role schema.Role) []*schema.Block {
	return slices.DeleteFunc(slices.Clone(s.Policy.Blocks), func(block *schema.Block) bool { return block.Role != role })
}

// inputs returns the blocks with a step that a block refers to, looking through
// the settings that have none.
func (s *Session) inputs(block *schema.Block) []string {
	return s.reach(block, func(needed *schema.Block) (keep, descend bool) {
		hasStep := needed.Role != schema.RoleSetting || needed.Type == "world"
		return hasStep, !hasStep
	})
}

// stagesBehind returns the stages that a block depends on, however far back.
func (s *Session) stagesBehind(block *schema.Block) []string {
	return s.reach(block, func(needed *schema.Block) (keep, descend bool) { return needed.Role == schema.RoleStage, true })
}

func (s *Session) reach(from *schema.Block, visit func(*schema.Block) (keep, descend bool)) []string {
	var kept []string
	seen := map[string]bool{}
	for queue := slices.Clone(from.Needs); len(queue) > 0; queue = queue[1:] {
		needed := s.Policy.Block(queue[0])
		if needed == nil || seen[needed.Address] {
			continue
		}
		seen[needed.Address] = true
		keep, descend := visit(needed)
		if keep {
			kept = append(kept, needed.Address)
		}
		if descend {
			queue = append(queue, needed.Needs...)
		}
	}
	slices.Sort(kept)
	return kept
}
