package exec_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/exec"
	"github.com/cupel/cupel/schema"
)

func report(fields string, options engine.Options) reporttest.Case {
	return reporttest.Case{
		Policy: "report \"exec\" \"chat\" {\n" + fields + "\n}", Plugins: []engine.Plugin{exec.Report}, Stages: reporttest.Code(reporttest.Shop()), Options: options,
	}
}

func TestOutputGoesToAFileOrSafelyToTheLog(t *testing.T) {
	t.Parallel()
	saved := report("command = [\"cat\"]\npath = \"chat/copy.json\"", engine.Options{Publish: true}).Execute(t)
	reporttest.Contains(t, saved.File("chat/copy.json"), `"format":1`, `"logic_score":20`)
	printed := report(`command = ["sh", "-c", "cat $CUPEL_INPUTS/summary.md"]`, engine.Options{Publish: true, Summarize: reporttest.Summary("::x")}).Execute(t)
	reporttest.Contains(t, printed.Stdout, `\::x`)
}

func TestItRunsOnlyWhenAskedTo(t *testing.T) {
	t.Parallel()
	const failing = `command = ["false"]`
	report(failing, engine.Options{}).Execute(t).Ended("report.exec.chat", schema.StepSkipped)
	report(failing, engine.Options{Publish: true}).Execute(t).Ended("report.exec.chat", schema.StepErrored, "false exited with 1")
	dry := report(failing, engine.Options{Publish: true, DryRun: true}).Execute(t)
	dry.Ended("report.exec.chat", schema.StepPassed)
	reporttest.Contains(t, dry.Stdout, `would run ["false"]`)
}

func TestSecretsAreNamed(t *testing.T) {
	t.Parallel()
	_, policy, err := report("command = [\"cat\"]\nsecrets = [\"CHAT_TOKEN\"]", engine.Options{}).Load()
	if err != nil || !slices.Equal(exec.Report.Secrets(policy.Block("report.exec.chat")), []string{"CHAT_TOKEN"}) {
		t.Errorf("the secret is missing; %v", err)
	}
}

func TestBadFieldsArePolicyErrors(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		"":                                   "command",
		"command = []":                       "needs a program",
		"command = [\"a\"]\npath = \"../a\"": "inside the output folder",
		"command = [\"a\"]\npath = \"a/\"":   "inside the output folder",
		"command = [\"a\"]\npath = \"/a\"":   "inside the output folder",
		"command = [\"a\"]\npath = \"./Result.json\"": "itself",
	} {
		_, _, err := report(fields, engine.Options{}).Load()
		reporttest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestASilentProgramLeavesNothingInTheLog(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{`["true"]`: "", `["printf", "x"]`: "x\n"} {
		run := report("command = "+command, engine.Options{Publish: true}).Execute(t)
		run.Ended("report.exec.chat", schema.StepPassed)
		testcheck.Equal(t, run.Stdout, want)
	}
}

func TestTheProgramRunsInTheProjectAndItsInputsAreRemovedAfterIt(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	run := report(`command = ["sh", "-c", "touch here; echo $CUPEL_BLOCK $CUPEL_INPUTS"]`, engine.Options{Publish: true, Root: root}).Execute(t)
	inputs, named := strings.CutPrefix(strings.TrimSpace(run.Stdout), "report.exec.chat ")
	_, inputsErr := os.Stat(inputs)
	if _, err := os.Stat(filepath.Join(root, "here")); err != nil || !named || inputsErr == nil {
		t.Errorf("it printed %q; its file: %v; its inputs: %v", run.Stdout, err, inputsErr)
	}
}

func TestTheInputsAreThoseThatTheRunHas(t *testing.T) {
	t.Parallel()
	const list = `command = ["sh", "-c", "ls $CUPEL_INPUTS"]`
	all := report(list, engine.Options{Publish: true, Previous: &schema.Result{}, Summarize: reporttest.Summary("text")})
	testcheck.Equal(t, all.Execute(t).Stdout, "mutation.json\nprevious.json\nsummary.md\n")
	none := report(list, engine.Options{Publish: true})
	none.Stages = reporttest.Code(reporttest.Scored(1, 1))
	testcheck.Equal(t, none.Execute(t).Stdout, "")
}

func TestAProgramThatIsMissingOrNeverStopsPrintingIsAnError(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		`["./tools/gone"]`:                        "tools/gone",
		`["head", "-c", "67208864", "/dev/zero"]`: "head printed more than 64 MiB",
	} {
		report("command = "+command+"\npath = \"out\"", engine.Options{Publish: true}).Execute(t).Ended("report.exec.chat", schema.StepErrored, want)
	}
}
