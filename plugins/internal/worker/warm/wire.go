package warm

import (
	"errors"
	"time"

	"github.com/cupel/cupel/engine"
)

// A Request is an engine.Trial on the wire.
type Request struct {
	Mutant   int      `json:"mutant"`
	Tests    []string `json:"tests"`
	Whole    bool     `json:"whole"`
	Trace    bool     `json:"trace"`
	Follow   bool     `json:"follow"`
	FailFast bool     `json:"fail_fast"`
	Fresh    bool     `json:"fresh"`
	Probe    bool     `json:"probe"`
	Steps    int64    `json:"steps"`
	// Timeout is in seconds.
	Timeout float64 `json:"timeout"`
	Detail  any     `json:"detail,omitempty"`
}

func newRequest(trial engine.Trial) *Request {
	return &Request{
		Mutant: trial.Mutant, Tests: append([]string{}, trial.Tests...), Whole: trial.Whole, Trace: trial.Trace, Follow: trial.Follow,
		FailFast: trial.FailFast, Fresh: trial.Fresh, Probe: trial.Probe, Steps: trial.Steps, Timeout: trial.Timeout.Seconds(),
	}
}

// A Reply is an engine.TestRun on the wire. A failure is
// {"kind", "message", "stack": [{"file", "line"}]}.
type Reply struct {
	Ready bool `json:"ready"`
	// Error says why the helper can't tell what the trial gives.
	Error string `json:"error"`
	// Retire asks for a new helper before the next trial.
	Retire bool `json:"retire"`

	Tests     []Test           `json:"tests"`
	Ran       int              `json:"ran"`
	Failure   *engine.Failure  `json:"failure"`
	Output    string           `json:"output"`
	Startup   map[string][]int `json:"startup"`
	Contained bool             `json:"contained"`
	Entered   []int            `json:"entered"`
	Followed  bool             `json:"followed"`
}

// A Test is an engine.TestResult on the wire.
type Test struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Parent  string            `json:"parent"`
	File    string            `json:"file"`
	Line    int               `json:"line"`
	EndLine int               `json:"end_line"`
	Group   string            `json:"group"`
	Status  engine.TestStatus `json:"status"`
	Failure *engine.Failure   `json:"failure"`
	Seconds float64           `json:"seconds"`
	Reached []int             `json:"reached"`
	Steps   int64             `json:"steps"`
}

// Result returns the test as the engine has it.
func (t Test) Result() engine.TestResult {
	return engine.TestResult{
		ID: t.ID, Name: t.Name, Parent: t.Parent, File: t.File, Line: t.Line, EndLine: t.EndLine, Group: t.Group,
		Status: t.Status, Failure: t.Failure, Duration: time.Duration(t.Seconds * float64(time.Second)),
		Reached: t.Reached, Steps: t.Steps,
	}
}

func (r *Reply) testRun() (*engine.TestRun, error) {
	if r.Error != "" {
		return nil, errors.New(r.Error)
	}
	run := &engine.TestRun{
		Ran: max(r.Ran, len(r.Tests)), Failure: r.Failure, Output: r.Output, Startup: r.Startup,
		Contained: r.Contained, Entered: r.Entered, Followed: r.Followed,
	}
	for _, test := range r.Tests {
		run.Tests = append(run.Tests, test.Result())
	}
	return run, nil
}
