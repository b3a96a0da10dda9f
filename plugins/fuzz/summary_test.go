package fuzz_test

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func TestASummaryShowsFindingsThenUnconfirmedInputs(t *testing.T) {
	t.Parallel()
	markdown, console := reporttest.Sections(t, fuzz.Stage(), schema.Fuzz{
		Runs: 12348, Seconds: 3.52, Incomplete: []string{"FuzzFlaky: an input failed once, and then passed"},
		Targets: []schema.FuzzTarget{
			{Name: "FuzzName", Status: schema.StepFailed, Runs: 12345, Seconds: 2.5, RunsPerSecond: 4938.2, Coverage: 40, NewCoverage: 7, Corpus: 9, NewInputs: 3},
			{Name: "FuzzLoop", Status: schema.StepFailed, Runs: 1, Seconds: 1, RunsPerSecond: 1},
			{Name: "FuzzFlaky", Status: schema.StepErrored, Runs: 2, Unconfirmed: &schema.FuzzFinding{
				Target: "FuzzFlaky", Kind: schema.FindingMemory, Error: "out of memory", Output: "killed", Saved: "fuzz/main/FuzzFlaky/memory-3", Replay: "cupel replay 3",
			}},
		},
		Findings: []schema.FuzzFinding{
			{
				Target: "FuzzName", Kind: schema.FindingCrash, Error: "panic: index [3]", Output: "panic: index [3]\n\trecord.go:18\n", File: "record.go", Line: 18,
				Input: []byte("R\x01é"), Minimized: true, Saved: "fuzz/main/FuzzName/crash-1", Replay: "cupel replay 1", SeedFolder: "testdata/fuzz/FuzzName", AlsoIn: []string{"FuzzRecord"},
			},
			{
				Target: "FuzzLoop", Kind: schema.FindingTimeout, Error: "it took over 10s", Output: "stopped",
				Input: []byte("("), Known: true, Saved: "fuzz/main/FuzzLoop/timeout-2", Replay: "cupel replay 2",
			},
		},
	})
	reporttest.Golden(t, "findings.md", markdown)
	reporttest.Golden(t, "findings.txt", console)
}

func TestACleanRunListsItsTargetsAndAnEmptyOneNone(t *testing.T) {
	t.Parallel()
	markdown, _ := reporttest.Sections(t, fuzz.Stage(), schema.Fuzz{Complete: true, Runs: 1, Targets: []schema.FuzzTarget{{Name: "FuzzName", Status: schema.StepPassed}}})
	reporttest.Contains(t, markdown, "\n\nNo findings in 1 target, after 1 run in 0.0 s.\n\n### Targets", "| `FuzzName` | passed |")
	markdown, _ = reporttest.Sections(t, fuzz.Stage(), schema.Fuzz{})
	testcheck.Equal(t, markdown, "## Fuzzing: main\n\nIncomplete. No findings in 0 targets, after 0 runs in 0.0 s.\n")
}

func TestLongInputsAndOutputAreLeftToTheOutputFolder(t *testing.T) {
	t.Parallel()
	shown := strings.Repeat("a", 400)
	for input, want := range map[string]string{shown: `"` + shown + "\"\n", shown + "bcd": `"` + shown + "\" and 3 more bytes\n"} {
		markdown, console := reporttest.Sections(t, fuzz.Stage(), schema.Fuzz{Findings: []schema.FuzzFinding{{Input: []byte(input), Output: reporttest.Numbered(99)}}})
		reporttest.Contains(t, markdown, "1 finding in", want, "line 25\n...\n")
		reporttest.Contains(t, console, "1 finding in", "| line 25\n  | ...\n", want)
	}
}

func TestADamagedResultHasNoSummary(t *testing.T) {
	t.Parallel()
	reporttest.RefusesDamage(t, fuzz.Stage())
}
