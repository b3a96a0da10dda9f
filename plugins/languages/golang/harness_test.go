package golang

import (
	"maps"
	"path"
	"slices"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

// One project has all that needs the standard library, which the go command is slow to list.
func TestTestsReportToTheHarnessWhichTrustsOnlyStateThatItSees(t *testing.T) {
	t.Parallel()
	golden := cases.Read(t, "testdata/harness.txtar")
	search := searcher(t, golden.Archive)
	// A capacity and the size of a float are hints, so only one number is mutated.
	fixture.Expect(t, places(search(cases.Choose(catalogue, "number"), "hints/hints.go")), "hints/hints.go parsed", "hints/hints.go parsed")

	found := search(cases.Choose(catalogue, "boolean"), "plain/plain.go", "shown/shown.go", "shown/user.go")
	weaving, plan := weaveAll(t, found)
	fixture.Expect(t, found.Notes)
	golden.Check(t, func(name, _ string) string {
		if folder := path.Dir(name); folder != "plain" && folder != "main" && name != "shown/shown.go" {
			return ""
		}
		return string(weaving.Files[name])
	})
	// An embedded file must stay as it is, and so must a constant that it uses.
	fixture.Expect(t, places(found)[1:], "shown/shown.go Shown", "shown/user.go on")
	fixture.Expect(t, weaving.Alone, 2, 3)

	var tested []string
	for _, pkg := range plan.Packages {
		tested = append(tested, pkg.Folder)
	}
	where := func(flags map[string]bool, want bool) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(flags)), func(folder string) bool { return flags[folder] != want })
	}
	fixture.Expect(t, slices.Sorted(slices.Values(tested)), "dotted", "foreign", "kept", "main", "method", "plain", "receiver", "setter", "shown", "tests", "unlisted", "unsafe", "user")
	fixture.Expect(t, where(plan.CanServe, false), "main")
	fixture.Expect(t, where(plan.Unwatched, false), "main", "plain")
}
