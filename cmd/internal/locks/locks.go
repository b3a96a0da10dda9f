// Package locks tells the author of a shared policy what its locks leave open.
package locks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// Openings has a sentence for each way round the policy's locks.
func Openings(policy *schema.Policy) []string {
	open, triggers := policy.Openings(), policy.Triggers()
	for _, block := range policy.Blocks {
		if !block.Locked {
			continue
		}
		if block.Role == schema.RoleVerdict && block.Kind != "drop" && isWarning(block) {
			open = append(open, block.Address+" only warns, so it fails no run.")
		}
		if block.Role == schema.RoleStage && len(triggers) > 0 &&
			!slices.ContainsFunc(triggers, func(trigger schema.Trigger) bool {
				return trigger.Required && slices.Contains(trigger.Run, block.Address)
			}) {
			open = append(open, "No required trigger names "+block.Address+".")
		}
		if block.Type == "mutation" {
			open = append(open, ofMutation(policy, block)...)
		}
	}
	return lo.Uniq(open)
}

func isWarning(verdict *schema.Block) bool {
	return verdict.Values["severity"].RawEquals(cty.StringVal("warning"))
}

func ofMutation(policy *schema.Policy, block *schema.Block) (open []string) {
	var read []string
	judged, boundsNew := false, false
	for _, verdict := range policy.Blocks {
		if verdict.Role != schema.RoleVerdict || !verdict.Locked || !slices.Contains(verdict.Needs, block.Address) {
			continue
		}
		judged, read = true, append(read, policy.Attributes(verdict)...)
		if verdict.Kind == "change" && !verdict.Values["max_exits"].IsNull() {
			boundsNew = true
		}
	}
	address, _, _ := strings.Cut(block.Address, "[")
	if !judged {
		return []string{"No locked verdict judges " + address + "."}
	}
	var settings struct {
		Allowed   []string `json:"allow_exits"`
		TimeLimit string   `json:"time_limit"`
	}
	_ = block.Decode(&settings) // The policy's check has given the fields their types.
	reads := func(names ...string) bool { return lo.Some(read, names) }
	unbounded := lo.Reject(settings.Allowed, func(kind string, _ int) bool { return reads("exit_counts") && reads(kind) })
	if len(unbounded) > 0 && !boundsNew && !reads("exits", "new_exits") {
		open = append(open, fmt.Sprintf("%s allows any number of these exits: %s. Bound exit_counts in a locked verdict, or take them out of allow_exits.", address, strings.Join(unbounded, ", ")))
	}
	if reads("score", "logic_score", "score_without_accepted", "logic_score_without_accepted") && !reads("total_score", "total_score_without_accepted", "uncovered") {
		open = append(open, fmt.Sprintf("Deleting a weak test raises the score and the logic score of %s. Put a floor under total_score too, or bound uncovered.", address))
	}
	if reads("engine_score") {
		open = append(open, fmt.Sprintf("Any exit may lift engine_score of %s, whatever allow_exits says.", address))
	}
	if settings.TimeLimit != "" && reads("score", "logic_score", "total_score") && !reads("complete") {
		open = append(open, fmt.Sprintf("A run of %s that meets its time_limit is judged on what it measured. Add %s.complete to a locked condition.", address, address))
	}
	return open
}
