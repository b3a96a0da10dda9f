package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// checkAdditions refuses the blocks of its own with which a repository could get round a locked stage.
func (e *evaluator) checkAdditions(policy *Policy) {
	for _, stage := range policy.Blocks {
		if stage.Role != RoleStage || !stage.Locked {
			continue
		}
		e.checkTriggers(stage)
		for _, address := range textsOf(stage.Values["mutators"]) {
			held := lockOn("mutators", e.instances[stage.Address].of.layers)
			// The shared policy may itself name a mutator that each repository is to declare.
			if added := policy.Block(address); added != nil && !policy.Admits(stage, "mutators", added) && !policy.Knows(held.file.name, stage.Ranges["mutators"].Filename) {
				e.failLocked(stage.Ranges["mutators"], held, stage.Address+".mutators", "takes no mutator of a repository's own, whose kills would lift the scores")
				break
			}
		}
	}
}

// checkTriggers keeps a stage running. Without triggers it runs at every event, so those
// of a repository must run it too, unless the shared policy says when it runs.
func (e *evaluator) checkTriggers(stage *Block) {
	held := lockOn("when", e.instances[stage.Address].of.layers)
	if held == nil || stage.Values["when"].RawEquals(cty.False) {
		return
	}
	var own, sure []*Block
	scheduled := false
	for _, block := range e.blocks {
		if block.Type != "trigger" {
			continue
		}
		trigger := triggerOf(block)
		runs := e.reaches(trigger.Run, stage.Address, map[string]bool{})
		if held.file.knows(e.instances[block.Address].of.layers[0].file) {
			scheduled = scheduled || runs
			continue
		}
		if own = append(own, block); runs && trigger.Required && trigger.Paths == nil && trigger.Branches == nil {
			sure = append(sure, block)
		}
	}
	dependsOnRun := slices.ContainsFunc(stage.Inputs["when"], func(input string) bool { return strings.HasPrefix(input, "run.") })
	for _, block := range own {
		event := triggerOf(block).Event
		covered := scheduled || event == EventManual || slices.ContainsFunc(sure, func(other *Block) bool {
			return event == EventSchedule || triggerOf(other).Event == event
		})
		// A trigger of this name stands in wherever no other applies.
		if block.Name == Manual {
			covered = slices.Contains(sure, block)
		}
		if !covered && (!dependsOnRun || block.Name == cmp.Or(e.options.Run.Trigger, Manual)) {
			e.fail(block.Range, "Locked by a shared policy", "%s is locked at %s, and with this trigger a run could go without it. "+
				"Add it to `run` of a required %s trigger that has no paths or branches, or ask the owners of that file for a trigger that says when it runs.",
				stage.Address, held.place(), event)
		}
	}
}

// reaches reports whether running some blocks runs another.
func (e *evaluator) reaches(from []string, wanted string, seen map[string]bool) bool {
	return slices.ContainsFunc(from, func(address string) bool {
		if seen[address] || e.instances[address] == nil {
			return false
		}
		seen[address] = true
		return address == wanted || e.reaches(e.instances[address].Needs, wanted, seen)
	})
}
