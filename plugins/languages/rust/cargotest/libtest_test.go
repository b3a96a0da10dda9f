package cargotest

import (
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

func TestOnlyLibtestItselfDecides(t *testing.T) {
	const child = "\nrunning 1 test\ntest b ... FAILED\n\nfailures:\n    b\n\ntest result: FAILED. 0 passed; 1 failed\n\n"
	for text, want := range map[string][]string{
		"test a ... " + child + "ok\ntest b ... ok\n\ntest result: ok. 2 passed; 0 failed": {"a passed ", "b passed "},
		"test a ... ignored, slow\ntest b - should panic ... FAILED\n\nfailures:\n\n---- b stdout ----\nwhy\n\nfailures:\n    b\n\ntest result: FAILED. 0 passed;": {
			"a skipped ", "b failed why\n\n",
		},
		"test a ... FAILED\ntest b ... stack overflow": {"a failed ", "b  stack overflow"},
	} {
		entries, _ := readEntries(text, isAmong([]*test{{filter: "a"}, {filter: "b"}}))
		fixture.Expect(t, lo.Map(entries, func(e entry, _ int) string { return e.name + " " + string(e.status) + " " + e.output }), want...)
	}
}
