package exec_test

import (
	"fmt"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/verdicts/exec"
	"github.com/cupel/cupel/schema"
)

func ask(t *testing.T, script, fields string, previous *schema.Result) reporttest.Run {
	return reporttest.Case{
		Policy:  fmt.Sprintf("verdict \"exec\" \"own\" {\ncommand = [\"sh\", \"-c\", %q]\n%s\n}", script, fields),
		Plugins: []engine.Plugin{exec.Verdict}, Stages: reporttest.Code(reporttest.Shop()), Options: engine.Options{Previous: previous},
	}.Execute(t)
}

func TestTheProgramReadsResultsAndKeepsAState(t *testing.T) {
	t.Parallel()
	first := ask(t, `grep -q '"score":14.3' && grep -q aa01 "$CUPEL_INPUTS/mutation.json" && echo '{"status": "fail", "message": "too low", "state": "kept"}'`, "", nil)
	first.Ended("verdict.exec.own", schema.StepFailed, "too low")
	second := ask(t, `grep -q '"state":"kept"' "$CUPEL_INPUTS/previous.json" && echo '{"status": "pass"}'`, "", &first.Result)
	second.Ended("verdict.exec.own", schema.StepPassed)
}

func TestAProgramThatGivesNoAnswerIsNeverAPass(t *testing.T) {
	t.Parallel()
	for _, test := range [][3]string{
		{`echo '{"status": "pass"}'; echo broken >&2; exit 4`, "", "sh exited with 4: broken"},
		{`true`, "", `but it printed ""`},
		{`echo '{"status": "ok"}'`, "", `"status" is one of`},
		{`echo '{"status": "pass", "message": 1}'`, "", "one JSON object"},
		{`sleep 60`, `timeout = "50ms"`, "did not end within 50ms"},
	} {
		ask(t, test[0], test[1], nil).Ended("verdict.exec.own", schema.StepErrored, test[2])
	}
}

func TestEveryStatusIsTheProgramsToGive(t *testing.T) {
	t.Parallel()
	for _, status := range []schema.VerdictStatus{schema.Warn, schema.Skipped} {
		run := ask(t, fmt.Sprintf(`echo '{"status": %q, "message": "why"}'`, status), "", nil)
		testcheck.Equal(t, run.Verdicts["exec.own"], schema.Verdict{Status: status, Message: "why"})
	}
}
