package ci

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/schema"
)

// A Choice is the trigger of a run.
type Choice struct {
	Trigger string
	// Idle says that the event passed no trigger's filters, so nothing is to run.
	Idle bool
	// Notes are for the user.
	Notes []string
}

// Choose returns the trigger that the event fires. named is the one that the
// user asked for, if any; its filters still apply to its own kind of event.
func (o Occasion) Choose(ctx context.Context, triggers []schema.Trigger, named string) (Choice, error) {
	choice := Choice{Trigger: named}
	if named == "" {
		choice.Trigger = schema.Manual
	}
	candidates := slices.DeleteFunc(slices.Clone(triggers), func(trigger schema.Trigger) bool {
		return trigger.Event != o.Run.Event || named != "" && trigger.Name != named
	})
	if o.Run.CI == "" || o.Run.Event == schema.EventManual || len(candidates) == 0 {
		return choice, nil
	}
	if o.Run.Event == schema.EventSchedule {
		return o.chooseSchedule(candidates)
	}

	var fired []schema.Trigger
	for _, trigger := range candidates {
		if why := o.whyIdle(ctx, trigger, &choice); why == "" {
			fired = append(fired, trigger)
		} else {
			choice.Notes = append(choice.Notes, fmt.Sprintf("trigger.%s does not apply: %s", trigger.Name, why))
		}
	}
	required := slices.DeleteFunc(slices.Clone(fired), func(trigger schema.Trigger) bool { return !trigger.Required })
	switch {
	case len(fired) == 0:
		choice.Trigger, choice.Idle = candidates[0].Name, true
	case len(fired) == 1:
		choice.Trigger = fired[0].Name
	case len(required) == 1:
		choice.Trigger = required[0].Name
		choice.Notes = append(choice.Notes, fmt.Sprintf("%s all apply, and one run has one trigger: this is the required one, %s", names(fired), choice.Trigger))
	default:
		return choice, ambiguous(fired)
	}
	return choice, nil
}

func (o Occasion) chooseSchedule(candidates []schema.Trigger) (Choice, error) {
	fired := slices.DeleteFunc(slices.Clone(candidates), func(trigger schema.Trigger) bool {
		return len(candidates) > 1 && trigger.Name != o.schedule && trigger.Schedule != strings.Join(strings.Fields(o.schedule), " ")
	})
	if len(fired) != 1 {
		return Choice{}, ambiguous(candidates)
	}
	return Choice{Trigger: fired[0].Name}, nil
}

func (o Occasion) whyIdle(ctx context.Context, trigger schema.Trigger, choice *Choice) string {
	switch {
	case trigger.Branches != nil && !matchesAny(trigger.Branches, o.target):
		return fmt.Sprintf("%q is not among its branches", o.target)
	case trigger.Branches == nil && trigger.Event == schema.EventPush && o.target != o.Run.DefaultBranch:
		return "this is no push to the default branch"
	case trigger.Paths == nil:
		return ""
	}
	changed, err := world.Git(ctx, o.root, "diff", "--name-only", "--no-renames", "--relative", "-z", "--end-of-options", o.since+"...HEAD", "--")
	if err != nil || o.since == "" {
		choice.Notes = append(choice.Notes, fmt.Sprintf("can't tell which files changed since %q, so the paths of trigger.%s count as changed; check out the whole history", o.since, trigger.Name))
		return ""
	}
	if !slices.ContainsFunc(strings.Split(changed, "\x00"), func(file string) bool { return matchesAny(trigger.Paths, file) }) {
		return "none of its paths changed"
	}
	return ""
}

func matchesAny(patterns []string, name string) bool {
	return name != "" && paths.MatchAny(patterns, name)
}

func ambiguous(triggers []schema.Trigger) error {
	return fmt.Errorf("this event could be the trigger %s, and one run has one: name it with --trigger, or let `cupel ci` write a job for each", strings.ReplaceAll(names(triggers), ", ", " or "))
}

func names(triggers []schema.Trigger) string {
	return strings.Join(lo.Map(triggers, func(trigger schema.Trigger, _ int) string { return trigger.Name }), ", ")
}
