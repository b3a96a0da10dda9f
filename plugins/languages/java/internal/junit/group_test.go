package junit

import (
	"regexp"
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/java/internal/build"
)

func TestTheBuildsFiltersPickMethods(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		task  build.Task
		takes map[string]bool
	}{
		{build.Task{GradleIncludes: []string{"CartTest"}}, map[string]bool{"shop.CartTest#adds": true, "shop.CartTest$Empty#is": true, "shop.BigCartTest#adds": false}},
		{build.Task{GradleIncludes: []string{"shop.*"}, GradleExcludes: []string{"*.slow*"}}, map[string]bool{"shop.A#fast": true, "shop.A#slowly": false, "bank.A#fast": false}},
		{build.Task{SurefireFilter: "Cart*#adds+drops, BankTest, !BankTest#slow"}, map[string]bool{"shop.CartTest#drops": true, "shop.CartTest#other": false, "BankTest#a": true, "BankTest#slow": false}},
	} {
		included, excluded := methodFilters(&row.task)
		for id, want := range row.takes {
			matches := func(expression string) bool { return regexp.MustCompile("^(?:" + expression + ")$").MatchString(id) }
			if got := lo.SomeBy(included, matches) && !lo.SomeBy(excluded, matches); got != want {
				t.Errorf("%q without %q: %s is taken: %t", included, excluded, id, got)
			}
		}
	}
}
