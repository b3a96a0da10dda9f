package schema_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/schema"
)

// Teams write a drop's id into their policies, so it must not change between releases.
func TestADropKeepsItsIDUntilItEnds(t *testing.T) {
	t.Parallel()
	for state, want := range map[string]string{
		``: "", `{"of": "mutation.code", "last": {"commit": "c"}}`: "",
		`{"of": "mutation.code", "before": {"commit": "a", "started": "2027-01-02T03:04:05Z"}}`:                          "9c9fa541",
		`{"of": "mutation.code", "before": {"commit": "a", "started": "2027-01-02T03:04:05Z"}, "last": {"commit": "c"}}`: "9c9fa541",
	} {
		if drop, err := (schema.Verdict{State: []byte(state)}).Drop(); drop.ID() != want || err != nil {
			t.Errorf("%s: %q, %v", state, drop.ID(), err)
		}
	}
	if _, err := (schema.Verdict{State: []byte("[]")}).Drop(); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Error(err)
	}
}

func TestAPullRequestIsNeverOfTheDefaultBranch(t *testing.T) {
	t.Parallel()
	for _, run := range []schema.Run{{Branch: "fix", DefaultBranch: "main"}, {PullRequest: 1}, {Event: schema.EventPullRequest}} {
		if run.OnDefaultBranch() {
			t.Errorf("%+v", run)
		}
	}
	if !(schema.Run{Branch: "main", DefaultBranch: "main", Event: schema.EventPush}).OnDefaultBranch() {
		t.Error("a push to main")
	}
}
