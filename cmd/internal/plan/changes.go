package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

// Changes has a line for each resolved value that differs between two policies. Each is given
// as its triggers see it, by their names, with the manual run among them.
func Changes(before, after map[string]*schema.Policy) []string {
	lines := changes(before[schema.Manual], after[schema.Manual])
	general := slices.Clone(lines)
	for _, trigger := range slices.Sorted(maps.Keys(after)) {
		if before[trigger] != nil {
			for _, line := range lo.Without(changes(before[trigger], after[trigger]), general...) {
				lines = append(lines, line+"  (with the trigger "+trigger+")")
			}
		}
	}
	return lines
}

func changes(before, after *schema.Policy) (lines []string) {
	was, now := resolved(before), resolved(after)
	for _, address := range slices.Sorted(maps.Keys(lo.Assign(was, now))) {
		switch {
		case now[address] == nil:
			lines = append(lines, "- "+address)
			continue
		case was[address] == nil && !strings.HasPrefix(address, "var."):
			lines = append(lines, "+ "+address)
		}
		for _, field := range slices.Sorted(maps.Keys(lo.Assign(was[address], now[address]))) {
			name := strings.TrimSuffix(address+"."+field, ".")
			switch old, next := was[address][field], now[address][field]; {
			case old == next:
			case old == "":
				lines = append(lines, fmt.Sprintf("+ %s = %s", name, next))
			case next == "":
				lines = append(lines, fmt.Sprintf("- %s = %s", name, old))
			default:
				lines = append(lines, fmt.Sprintf("~ %s: %s -> %s", name, old, next))
			}
		}
	}
	return lines
}

// resolved has the text of each value, by address and field.
func resolved(policy *schema.Policy) map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, variable := range variables(policy) {
		all["var."+variable.Name] = map[string]string{"": variable.text()}
	}
	for _, block := range policy.Blocks {
		values := map[string]string{}
		for _, value := range fields(policy, block, "", block.Values) {
			if values[value.Name] = value.text(); value.Late != "" {
				values[value.Name] = strings.Join(strings.Fields(value.Late), " ")
			}
		}
		maps.DeleteFunc(values, func(_, text string) bool { return text == "null" })
		// A value that waits for results may change with a local alone.
		for name, source := range policy.Locals(block) {
			if slices.ContainsFunc(lo.Values(values), func(text string) bool { return strings.Contains(text, "local.") }) {
				values["("+name+")"] = strings.Join(strings.Fields(source), " ")
			}
		}
		if block.Locked {
			values["locked"] = "true"
		}
		if len(block.Unlocked) > 0 {
			values["unlocked"] = `["` + strings.Join(block.Unlocked, `", "`) + `"]`
		}
		all[block.Address] = values
	}
	return all
}
