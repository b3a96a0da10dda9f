package gotest

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func logOf(t *testing.T, lines string) *eventLog {
	log, err := parseEvents(strings.NewReader(strings.ReplaceAll(lines, "; ", "\n")), false)
	testcheck.Must(t, err)
	return log
}

func TestWorkBelongsToTheTestsUnderWay(t *testing.T) {
	t.Parallel()
	// Process 2 is a server that TestMain starts, and 3 a child of the first test.
	log := logOf(t, "1 start; 1 hit 1; 2 start; 1 begin A; 3 start; 3 begin Inner; 3 hit 2; 3 end A failed 1; 2 hit 3; 2 steps 5; 1 steps 7; 1 steps 7; 1 end A passed 10 clean; "+
		"1 begin B; 1 begin C; 1 hit 4; 1 end B skipped 1 clean; 1 hit 5; 1 end C passed 1 dirty; 1 end Unknown passed 1; 1 begin A; 1 end A passed 20 clean; 1")
	type summary struct {
		Sites             []int
		Steps, Duration   int64
		Overlapped, Clean bool
	}
	var got []summary
	for _, test := range append(log.tests, &loggedTest{work: log.outside}, &loggedTest{work: log.shared}) {
		got = append(got, summary{test.sites, test.steps, int64(test.duration), test.overlapped, test.clean})
	}
	fixture.Equal(t, got, []summary{{[]int{2}, 14, 30, false, true}, {nil, 0, 1, true, true}, {[]int{5}, 0, 1, true, false}, {Sites: []int{1, 3}, Steps: 5}, {Sites: []int{4}}})

	_, err := parseEvents(strings.NewReader(""), false)
	fixture.Refused(t, err, "did not find the folder with its request")
}

func TestTheLogAndTheExitGiveTheOutcomes(t *testing.T) {
	t.Parallel()
	const (
		failedA = "1 begin A; 1 end A failed 1; "
		printed = "--- FAIL: A (0.00s)\n    a_test.go:3: no\n"
		a       = `.:A failed assertion "no"`
	)
	type list = []string
	for name, c := range map[string]struct {
		log    string
		result process.Result
		want   list
	}{
		"a pass":                    {"1 begin A; 1 end A skipped 1; 1 begin B", process.Result{}, list{".:A skipped"}},
		"TestMain forgives":         {failedA, process.Result{}, list{".:A passed"}},
		"a failure":                 {failedA + "1 begin B; 1 end B passed 1", process.Result{ExitCode: 1, Output: printed + "--- FAIL: Inner (0s)\n"}, list{a, ".:B passed"}},
		"one that a repeat hides":   {failedA + "1 begin A; 1 end A passed 1", process.Result{ExitCode: 1}, list{`.:A failed assertion ""`}},
		"a repeat that dies":        {"1 begin A; 1 end A passed 1; 1 begin A; 1 begin B", process.Result{ExitCode: 3}, list{`run crash "the process died"`}},
		"a printed panic":           {failedA, process.Result{ExitCode: 1, Output: printed + "panic: x [recovered]\n"}, list{a}},
		"a panic in a test":         {failedA, process.Result{ExitCode: 2, Output: printed + "panic: x [recovered]\n"}, list{`.:A failed crash "panic: x"`}},
		"an example's wrong output": {"1 begin ExampleA; 1 end ExampleA passed 1", process.Result{ExitCode: 1, Output: "--- FAIL: ExampleA (0s)\ngot:\n4\nwant:\n5\nFAIL\n"}, list{`.:ExampleA failed assertion "got:\n4\nwant:\n5"`}},
		"a panic in an example":     {"1 begin ExampleA; 1 end ExampleA passed 1", process.Result{ExitCode: 2, Output: "--- FAIL: ExampleA (0s)\npanic: x\n"}, list{`.:ExampleA failed crash "panic: x"`}},
		"a panic after a check":     {failedA + "1 begin B", process.Result{ExitCode: 2, Output: printed + "panic: x\n"}, list{a, `.:B failed crash "panic: x"`}},
		"a panic outside a test":    {"", process.Result{ExitCode: 2, Output: "panic: x [recovered]\n"}, list{`run crash "panic: x"`}},
		"an exit after a check":     {failedA + "1 begin B", process.Result{ExitCode: 1, Output: printed}, list{a}},
		"an endless child":          {"1 begin A; 2 endless; 1 end A passed 1", process.Result{}, list{".:A passed", `run endless "a loop did not end"`}},
		"two failures": {failedA + "1 begin B; 1 end B failed 1; 1 begin C; 1 end C failed 1", process.Result{ExitCode: 1, Output: "--- FAIL: Inner (0s)\n--- FAIL: B (0s)\n" + printed},
			list{a, `.:B failed assertion ""`, `.:C failed assertion ""`}},
		"a child's panic":  {"1 begin A", process.Result{ExitCode: 2, Output: "--- FAIL: Inner (0s)\npanic: x [recovered]\n"}, list{`.:A failed crash "panic: x"`}},
		"an odd exit code": {failedA + "1 begin B", process.Result{ExitCode: 3, Output: printed}, list{a}},
		"a hang":           {"1 begin A", process.Result{TimedOut: true}, list{`.:A failed clock "the tests passed their time limit"`}},
	} {
		t.Run(name, func(t *testing.T) {
			fixture.Equal(t, fixture.Outcomes(logOf(t, "1 start; "+c.log).conclude(nowhere, c.result)), c.want)
		})
	}
}
