package summary_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// toy is a stage whose sections name their block. It can't show one named "damaged".
func toy(blockType string) *engine.Stage {
	section := func(name, text string) (string, error) {
		if name == "damaged" {
			return "", errors.New(blockType + " is damaged")
		}
		return text, nil
	}
	return &engine.Stage{
		Kind: schema.Kind{Type: blockType},
		Markdown: func(_ *engine.Results, name string) (string, error) {
			return section(name, fmt.Sprintf("## %s.%s\n\n\n", blockType, name))
		},
		Console: func(_ *engine.Results, name string, color bool) (string, error) {
			return section(name, fmt.Sprintf("%s.%s, colour %t", blockType, name, color))
		},
	}
}

var toys = &engine.Registry{Stages: []*engine.Stage{toy("second"), {Kind: schema.Kind{Type: "silent"}}, toy("first")}}

func withBlocks(t *testing.T, blocks ...[2]string) *engine.Results {
	results := &engine.Results{}
	for _, block := range blocks {
		if err := results.SetStage(block[0], block[1], struct{}{}); err != nil {
			t.Fatal(err)
		}
	}
	return results
}

func summarize(t *testing.T, results *engine.Results) (markdown, console string) {
	t.Helper()
	markdown, markdownErr := summary.Markdown(toys, results)
	console, consoleErr := summary.Console(toys, results, true)
	if err := errors.Join(markdownErr, consoleErr); err != nil {
		t.Fatal(err)
	}
	return markdown, reporttest.NameColors(console)
}

func TestWhatWentWrongOpensThePageAndClosesTheTerminal(t *testing.T) {
	t.Parallel()
	results := withBlocks(t, [2]string{"first", "a"}, [2]string{"second", "b"}, [2]string{"second", "a"}, [2]string{"silent", "a"})
	results.LostParts = []string{"Part 2 is missing.", "Part 3 is of *other* code."}
	results.Verdicts = map[string]schema.Verdict{
		"drop.score":   {Status: schema.Warn, Message: "The score | dropped"},
		"assert.floor": {Status: schema.Fail, Message: "Too low"},
		"assert.good":  {Status: schema.Pass},
		"exec.own":     {Status: schema.Skipped, Message: "second.c did not run"},
	}
	steps := []schema.Step{
		{Address: "first.a", Status: schema.StepPassed},
		{Address: "second.b", Status: schema.StepFailed, Reason: "its section says why"},
		{Address: "world.base", Status: schema.StepErrored, Reason: "\nsetup exited with 1\nno such package\nsee above\n"},
		{Address: "second.c", Status: schema.StepSkipped, Reason: "world.base could not finish"},
		{Address: "verdict.exec.own", Status: schema.StepSkipped, Reason: "its line says why"},
		{Address: "verdict.exec.other", Status: schema.StepErrored, Reason: "check exited with 4"},
		{Address: "first.d", Status: schema.StepInterrupted, Reason: "interrupted"},
	}
	results.Steps = slices.Clone(steps)
	markdown, console := summarize(t, results)
	reporttest.Golden(t, "troubled.md", markdown)
	reporttest.Golden(t, "troubled.txt", console)
	testcheck.Equal(t, results.Steps, steps)
}

func TestAQuietRunHasOnlyItsStages(t *testing.T) {
	t.Parallel()
	markdown, console := summarize(t, withBlocks(t, [2]string{"first", "a"}))
	testcheck.Equal(t, markdown, "# cupel\n\n## first.a\n")
	testcheck.Equal(t, console, "first.a, colour true\n")
}

func TestAPartSaysWhichItIs(t *testing.T) {
	t.Parallel()
	markdown, _ := summarize(t, &engine.Results{Result: schema.Result{Part: &schema.Part{Index: 2, Count: 8}}})
	testcheck.Equal(t, markdown, "# cupel, part 2 of 8\n")
}

func TestOneLostPartIsNamed(t *testing.T) {
	t.Parallel()
	markdown, _ := summarize(t, &engine.Results{Result: schema.Result{LostParts: []string{"Part 2 is missing."}}})
	reporttest.Contains(t, markdown, "Not every part could be used", "- Part 2 is missing.")
}

func TestASectionThatCannotBeShownHidesNoOther(t *testing.T) {
	t.Parallel()
	results := withBlocks(t, [2]string{"second", "damaged"}, [2]string{"second", "sound"}, [2]string{"first", "damaged"})
	markdown, markdownErr := summary.Markdown(toys, results)
	console, consoleErr := summary.Console(toys, results, false)
	testcheck.Equal(t, markdown+console, "# cupel\n\n## second.sound\nsecond.sound, colour false\n")
	for _, err := range []error{markdownErr, consoleErr} {
		testcheck.Equal(t, fmt.Sprint(err), "second is damaged\nfirst is damaged")
	}
}

func TestAnUnknownStatusIsShownAsText(t *testing.T) {
	t.Parallel()
	markdown, console := summarize(t, &engine.Results{Result: schema.Result{Verdicts: map[string]schema.Verdict{"exec.own": {Status: "<b>\x1b"}}}})
	reporttest.Contains(t, markdown, `| \<b\>\\x1b |`)
	testcheck.Equal(t, console, `«dim <b>\x1b» verdict.exec.own`+"\n")
}
