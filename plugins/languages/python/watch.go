package python

import (
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// watches gives a mark to the boundaries and the conditions among some mutants.
// Where the runner can't compare their values, it counts them as different.
func watches(sites []syntax.Site, numbers []int) map[int]engine.Watch {
	all := map[int]engine.Watch{}
	for _, number := range numbers {
		if condition := differsWhen(sites[number-1].Change); condition != "" {
			all[number] = engine.Watch{Mark: len(sites) + len(all) + 1, Condition: strings.Join(strings.Fields(condition), " ")}
		}
	}
	return all
}

func differsWhen(change pattern.Change) string {
	kind, old := pattern.Name(change.Mutator.Name), change.Node
	switch {
	case change.Mutator.Custom():
	case kind == pattern.Boundary && change.Capture("A") != nil:
		return change.Capture("A").Text + " == " + change.Capture("B").Text
	case kind != pattern.Condition || !old.Is("identifier", "not_operator", "comparison_operator"):
	case strings.TrimSpace(change.Text) == "False":
		return old.Text
	case old.Is("not_operator"):
		return old.Child("argument").Text
	case old.Is("identifier"):
		return "not " + old.Text
	default:
		return "not (" + old.Text + ")"
	}
	return ""
}
