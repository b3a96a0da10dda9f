package gotest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine/process"
)

// maxCrash bounds the text of a crash, of which the start matters.
const maxCrash = 32 << 10

func keep(output *process.Window, text string) { _, _ = output.Write([]byte(text)) }

// events reads the output of `go test -json`.
type events struct {
	partial  []byte
	packages map[string]*packageLog
	// build has what the compiler printed.
	build  strings.Builder
	output *process.Window
}

// A packageLog is what one test binary did.
type packageLog struct {
	// tests are in the order in which they started.
	tests  []*testLog
	latest map[string]*testLog
	// failing has the tests whose failures were printed since the last one ran.
	failing []*testLog
	// crash has the output from the start of a panic or fatal error.
	crash strings.Builder
	// loose has the output that belongs to no test.
	loose process.Window
	// failed is false until the binary ends.
	failed, unbuilt bool
}

// A testLog is what one test did.
type testLog struct {
	name, parent string
	// action is the last of run, pause, cont, pass, fail and skip.
	action   string
	duration time.Duration
	output   process.Window
	// parallel says that it called t.Parallel.
	parallel bool
}

func newEvents(output *process.Window) *events {
	return &events{packages: map[string]*packageLog{}, output: output}
}

func (e *events) Write(data []byte) (int, error) {
	e.partial = append(e.partial, data...)
	for {
		line, rest, whole := bytes.Cut(e.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		e.read(line)
		e.partial = rest
	}
}

type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

func (e *events) read(line []byte) {
	var next event
	if json.Unmarshal(line, &next) != nil {
		next = event{Action: "build-output", Output: string(line) + "\n"}
	}
	if !isProgress(next.Output) {
		keep(e.output, next.Output)
	}
	if next.Package == "" {
		e.build.WriteString(next.Output)
		return
	}
	if e.packages[next.Package] == nil {
		e.packages[next.Package] = &packageLog{latest: map[string]*testLog{}}
	}
	e.packages[next.Package].add(next)
}

// isProgress reports whether a line is one that only a verbose run prints.
func isProgress(line string) bool {
	line = strings.TrimLeft(line, " ")
	return strings.HasPrefix(line, "=== ") || strings.HasPrefix(line, "--- PASS: ") || strings.HasPrefix(line, "--- SKIP: ")
}

func (p *packageLog) add(next event) {
	test := p.latest[next.Test]
	switch {
	case next.Action == "output":
		p.print(test, next.Output)
	case next.Test == "":
		p.failed = next.Action == "fail"
	case next.Action == "run":
		test = &testLog{name: next.Test, parent: p.parentOf(next.Test), action: "run"}
		p.tests, p.latest[next.Test] = append(p.tests, test), test
		p.goOn()
	case test != nil && slices.Contains([]string{"pause", "cont", "pass", "fail", "skip"}, next.Action):
		test.action, test.duration = next.Action, time.Duration(next.Elapsed*float64(time.Second))
		test.parallel = test.parallel || next.Action == "pause"
		// Parallel tests go on while the runtime reports a stack overflow.
		if next.Action != "fail" && !strings.HasPrefix(p.crash.String(), "fatal error: stack overflow") {
			p.goOn()
		}
	}
}

// goOn notes that the binary is alive: what looked like a crash was a test's own output.
func (p *packageLog) goOn() {
	p.failing = nil
	p.crash.Reset()
}

// parentOf copes with the name of a subtest that has slashes of its own.
func (p *packageLog) parentOf(name string) string {
	for end := strings.LastIndex(name, "/"); end > 0; end = strings.LastIndex(name[:end], "/") {
		if parent := p.latest[name[:end]]; parent != nil && !parent.hasEnded() {
			return parent.name
		}
	}
	return ""
}

func (t *testLog) hasEnded() bool {
	return t.action == "pass" || t.action == "fail" || t.action == "skip"
}

func (p *packageLog) print(test *testLog, line string) {
	switch {
	case test == nil && (strings.HasSuffix(line, " [build failed]\n") || strings.HasSuffix(line, " [setup failed]\n")):
		p.unbuilt = true
	case test != nil && strings.HasPrefix(strings.TrimLeft(line, " "), "--- FAIL: "+test.name+" "):
		p.crash.Reset()
		p.failing = append(p.failing, test)
	case test == nil && line == "FAIL\n":
		p.goOn()
	case isProgress(line) || strings.HasPrefix(line, "FAIL\t"):
	default:
		if (p.crash.Len() > 0 || startsCrash(line)) && p.crash.Len() < maxCrash {
			p.crash.WriteString(line)
		}
		if test != nil {
			keep(&test.output, line)
		} else {
			keep(&p.loose, line)
		}
	}
}
