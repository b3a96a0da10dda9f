package schema

import (
	"fmt"
	"strings"

	"github.com/robfig/cron/v3"
	"github.com/zclconf/go-cty/cty"
)

// The values of Run.Event.
const (
	EventSchedule    = "schedule"
	EventPullRequest = "pull_request"
	EventPush        = "push"
	EventManual      = "manual"
)

// A Trigger is a trigger block: when CI runs which stages.
type Trigger struct {
	Name     string   `json:"name"`
	Event    string   `json:"event"`
	Schedule string   `json:"schedule,omitempty"`
	Branches []string `json:"branches,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	Run      []string `json:"run"`
	Required bool     `json:"required"`
}

// Triggers returns the trigger blocks of a policy that loaded without errors.
func (p *Policy) Triggers() (triggers []Trigger) {
	for _, block := range p.Blocks {
		if block.Type == "trigger" {
			triggers = append(triggers, triggerOf(block))
		}
	}
	return triggers
}

func triggerOf(block *Block) Trigger {
	text := func(name string) string { return strings.Join(textsOf(block.Values[name]), "") }
	trigger := Trigger{
		Name: block.Name, Event: text("event"), Schedule: strings.Join(strings.Fields(text("schedule")), " "),
		Branches: textsOf(block.Values["branches"]), Paths: textsOf(block.Values["paths"]),
		Run: textsOf(block.Values["run"]), Required: block.Values["required"].RawEquals(cty.True),
	}
	if trigger.Event == "" && trigger.Schedule != "" {
		trigger.Event = EventSchedule
	}
	return trigger
}

// TriggerKind describes the trigger block, which can run the stages among the kinds.
func TriggerKind(kinds []Kind) Kind {
	return Kind{
		Type: "trigger", Role: RoleSetting, Check: checkTrigger, Harmless: []string{"schedule"},
		Doc: "Says when CI runs which stages. One run has one trigger.",
		Fields: []Field{
			{Name: "schedule", Type: cty.String, Check: isSchedule, Doc: "A cron schedule of five fields, in UTC."},
			{Name: "event", Type: cty.String, OneOf: []string{EventPullRequest, EventPush, EventSchedule, EventManual}, Doc: "What starts it. With a schedule it can be left out."},
			{Name: "branches", Type: Strings, Check: AreGlobs, Tighter: More, Doc: "Patterns for the branch that is pushed to, or that a pull request targets. Without them: pushes to the default branch, and all pull requests."},
			{Name: "paths", Type: Strings, Check: AreGlobs, Tighter: More, Doc: "It runs only if the push or pull request changes a file that matches one of these."},
			{Name: "run", Type: Strings, RefersTo: append([]string{}, typesOf(kinds, RoleStage)...), Required: true, Tighter: More, Doc: "The stage blocks to run."},
			{Name: "required", Type: cty.Bool, Default: cty.True, Tighter: More, Doc: "Whether a failure fails the CI run."},
		},
	}
}

func isSchedule(value cty.Value) error {
	text := value.AsString()
	// The library also reads forms that no CI service does.
	if len(strings.Fields(text)) != 5 || strings.ContainsAny(text, "@=?") {
		return fmt.Errorf(`%q is not a cron schedule of five fields, such as "17 3 * * 6"`, text)
	}
	if _, err := cron.ParseStandard(text); err != nil {
		return fmt.Errorf(`%q is not a cron schedule such as "17 3 * * 6": %w`, text, err)
	}
	return nil
}

func checkTrigger(block *Block) error {
	trigger := triggerOf(block)
	switch {
	case trigger.Event == "":
		return &FieldError{"event", "a trigger needs a schedule or an event", `Add event = "pull_request", for example.`}
	case (trigger.Event == EventSchedule) != (trigger.Schedule != ""):
		return &FieldError{"event", `a schedule goes with the event "schedule", and with no other`, "Write one trigger for each."}
	}
	for _, filter := range []string{"paths", "branches"} {
		switch patterns := block.Values[filter]; {
		case patterns.IsNull():
		case trigger.Event != EventPush && trigger.Event != EventPullRequest:
			return &FieldError{filter, "only a push or a pull request has " + filter, "Remove this."}
		case patterns.LengthInt() == 0:
			return &FieldError{filter, "an empty list would never match", "Remove it, or add a pattern."}
		}
	}
	return nil
}
