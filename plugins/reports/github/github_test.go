package github_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/stagetest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/github"
	"github.com/cupel/cupel/schema"
)

func summarize(t *testing.T, path, summary string, options engine.Options) reporttest.Run {
	options.Summarize = reporttest.Summary(summary)
	return reporttest.Case{
		Policy: `report "github_summary" "s" {}`, Plugins: stagetest.With(github.Summary), Stages: reporttest.Code(reporttest.Scored(1, 1)),
		Options: options, Env: []string{"GITHUB_STEP_SUMMARY=" + path},
	}.Execute(t)
}

var inActions = engine.Options{Run: schema.Run{CI: "github"}}

func TestTheSummaryIsAppendedWithinTheLimit(t *testing.T) {
	t.Parallel()
	const limit = 1 << 20
	summary := strings.Repeat("a line\n", 20)
	for room, want := range map[int]string{
		len(summary) + 1: "\n" + summary,
		len(summary):     "\n" + summary[:12*7] + "\n_Cut short here. The output folder has the rest._\n",
		10:               "",
		0:                "",
	} {
		path, earlier := filepath.Join(t.TempDir(), "summary"), strings.Repeat("x", limit-room)
		writeFile(t, path, earlier)
		summarize(t, path, summary, inActions).Ended("report.github_summary.s", schema.StepPassed)
		data, err := os.ReadFile(path)
		if added, kept := strings.CutPrefix(string(data), earlier); err != nil || !kept || added != want {
			t.Errorf("with room for %d bytes it adds %.200q; %v", room, added, err)
		}
	}
}

func TestTheSummaryIsWrittenOnlyWhereAStepHasOne(t *testing.T) {
	t.Parallel()
	const report = "report.github_summary.s"
	path := filepath.Join(t.TempDir(), "summary")
	summarize(t, path, "text", engine.Options{}).Ended(report, schema.StepSkipped)
	summarize(t, "", "text", inActions).Ended(report, schema.StepPassed)
	summarize(t, filepath.Join(path, "gone"), "text", inActions).Ended(report, schema.StepErrored, "gone")
	reporttest.Contains(t, summarize(t, path, "text", engine.Options{DryRun: true}).Stdout, "would add summary.md")
	if _, err := os.Stat(path); err == nil {
		t.Fatal("the summary was written")
	}
	summarize(t, path, "text", inActions)
	data, _ := os.ReadFile(path)
	testcheck.Equal(t, string(data), "\ntext")
}
