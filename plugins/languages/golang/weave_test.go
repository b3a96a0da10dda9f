package golang

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

func weaveAll(t *testing.T, found *engine.Findings) (*engine.Weaving, *gotool.Plan) {
	t.Helper()
	weaving, err := found.Weave(t.Context(), cases.Numbers(found))
	testcheck.Must(t, err)
	return weaving, weaving.Plan.(*gotool.Plan)
}

// checkWoven compares each case's woven file, and what turns on each of its mutants.
func checkWoven(t *testing.T, archive string) {
	t.Helper()
	golden := cases.Read(t, archive)
	search := searcher(t, golden.Archive)
	golden.Check(t, func(name, text string) string {
		mutators := cases.Asked(catalogue, text)
		if len(mutators) == 0 {
			return ""
		}
		found := search(mutators, name)
		weaving, plan := weaveAll(t, found)
		var result strings.Builder
		for _, file := range slices.Sorted(maps.Keys(weaving.Files)) {
			// A constant may be switched in other files than its own.
			if woven := string(weaving.Files[file]); file == name || strings.Contains(woven, "cupel_.Int(") {
				result.WriteString(woven)
			}
		}
		for i, mutant := range found.Mutants {
			fmt.Fprintf(&result, "// %q to %q:", text[mutant.Start:mutant.End], mutant.Replacement)
			for _, on := range plan.Switches[i+1] {
				fmt.Fprintf(&result, " site %d is %d%s", on.Site, on.Variant, strings.TrimSuffix(" with "+on.Value, " with "))
				if !slices.Contains(plan.Sites[on.Site], i+1) {
					t.Errorf("%s: site %d does not trace mutant %d", name, on.Site, i+1)
				}
			}
			if watch, ok := weaving.Watches[i+1]; ok {
				fmt.Fprintf(&result, ", watched at %d %q", siteOfMark(t, found, plan, watch.Mark), watch.Condition)
			}
			if slices.Contains(weaving.Alone, i+1) {
				result.WriteString(" alone")
			}
			result.WriteString("\n")
		}
		for i, body := range weaving.Bodies {
			site, code := siteOfMark(t, found, plan, body.Mark), text[body.Start:body.End]
			if site != plan.FirstBody+i || body.File != name || code[0] != '{' || code[len(code)-1] != '}' {
				t.Errorf("%s: the body %q has site %d, and the first has %d", body.File, code, site, plan.FirstBody)
			}
		}
		return strings.Join(found.Notes, "\n") + result.String()
	})
}

// siteOfMark also checks that the mark stands for nothing else.
func siteOfMark(t *testing.T, found *engine.Findings, plan *gotool.Plan, mark int) int {
	t.Helper()
	isMark := func(numbers []int) bool { return slices.Contains(numbers, mark) }
	site := slices.IndexFunc(plan.Sites, isMark)
	if mark <= len(found.Mutants) || site < 0 || slices.ContainsFunc(plan.Sites[site+1:], isMark) {
		t.Errorf("the mark %d is that of a mutant, or has not one site", mark)
	}
	return site
}

func TestEachSiteTakesAFormThatKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	checkWoven(t, "testdata/forms.txtar")
}

func TestAConstantIsSwitchedWhereItIsUsed(t *testing.T) {
	t.Parallel()
	checkWoven(t, "testdata/constants.txtar")
}
