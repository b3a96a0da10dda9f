package ci

import (
	"fmt"
	"strings"
	"testing"
)

func TestPart(t *testing.T) {
	t.Parallel()
	for entries, want := range map[string]string{
		"MUTATION_PARTS=4":                               "<nil>",
		"GITLAB_CI=true CI_NODE_TOTAL=1":                 "<nil>",
		"CI_NODE_INDEX=1 CI_NODE_TOTAL=3":                "<nil>",
		"GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=1": "&{1 1}",
		"GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=3": "&{1 3}",
		"GITLAB_CI=true CI_NODE_INDEX=0 CI_NODE_TOTAL=3": `CI_NODE_INDEX is "0"`,
		"GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=0": `CI_NODE_TOTAL is "0"`,
		"JOB_COMPLETION_INDEX=0 MUTATION_PARTS=1":        "&{1 1}",
		"JOB_COMPLETION_INDEX=0 MUTATION_PARTS=2":        "&{1 2}",
		"JOB_COMPLETION_INDEX=1 MUTATION_PARTS=2":        "&{2 2}",
		"JOB_COMPLETION_INDEX=2 MUTATION_PARTS=2":        "from 0 to 1",
		"JOB_COMPLETION_INDEX=x MUTATION_PARTS=2":        `JOB_COMPLETION_INDEX is "x"`,
		"JOB_COMPLETION_INDEX=0 MUTATION_PARTS=0":        `MUTATION_PARTS is "0"`,
		"JOB_COMPLETION_INDEX=0":                         "set MUTATION_PARTS",
	} {
		part, err := Part(environment(entries))
		got := fmt.Sprint(part)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", entries, got, want)
		}
	}
}

func TestThePlanChoosesTheNumberOfPartsUnlessItIsSet(t *testing.T) {
	t.Parallel()
	for entries, want := range map[string]int{"": 0, "MUTATION_PARTS=": 0, "MUTATION_PARTS=3": 3} {
		if got, err := PartCount(environment(entries)); got != want || err != nil {
			t.Errorf("%s: got %d, %v", entries, got, err)
		}
	}
}
