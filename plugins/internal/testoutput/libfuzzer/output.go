package libfuzzer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/schema"
)

// libFuzzer's exit codes.
const (
	exitTimeout = 70
	exitMemory  = 71
)

var (
	// A target's own output may stand before these, on the same line.
	statusLine = regexp.MustCompile(`#(\d+)\t(\w+) +(?:cov: (\d+))?`)
	totalLine  = regexp.MustCompile(`stat::number_of_executed_units: +(\d+)`)
	errorLine  = regexp.MustCompile(`==\d+== ?ERROR: (?:libFuzzer: )?(.*)`)
	// chatter is what libFuzzer prints that says nothing of a failure.
	chatter = regexp.MustCompile(`(?m)^(?:(?:INFO:|stat::|#\d+\t|\*\*\*|Executed |Running: |SUMMARY: libFuzzer|==\d+== ERROR: libFuzzer: fuzz target exited).*)\n?`)
)

// read takes note of one line of output.
func (a *attempt) read(line string) {
	if status := statusLine.FindStringSubmatch(line); status != nil {
		a.Runs, _ = strconv.ParseInt(status[1], 10, 64)
		coverage, _ := strconv.Atoi(status[3])
		if a.Coverage = max(a.Coverage, coverage); !a.loaded {
			a.StartCoverage, a.loaded = a.Coverage, status[2] == "INITED"
		}
	} else if total := totalLine.FindStringSubmatch(line); total != nil {
		a.Runs, _ = strconv.ParseInt(total[1], 10, 64)
	}
	if !a.started && strings.Contains(line, "INFO: Seed: ") {
		a.started, a.began = true, time.Now()
	}
}

func (f *Fuzzer) failure(run attempt) *fuzz.Failure {
	output := run.Output
	if _, afterStart, found := strings.Cut(output, "\nRunning: "); found {
		_, output, _ = strings.Cut(afterStart, "\n")
	}
	failure := f.Explain(output)
	if failure == nil {
		failure = &fuzz.Failure{Kind: schema.FindingCrash, Message: fmt.Sprintf("the process ended with exit code %d", run.ExitCode)}
		if said := errorLine.FindStringSubmatch(output); said != nil {
			failure.Message = said[1]
		}
	}
	switch {
	case run.ExitCode == exitTimeout || run.TimedOut:
		failure.Kind, failure.Message = schema.FindingTimeout, ""
	case run.ExitCode == exitMemory:
		failure.Kind, failure.Message = schema.FindingMemory, ""
	}
	if failure.Output == "" {
		failure.Output = process.Tail(output, 60)
	}
	failure.Output = strings.TrimSpace(chatter.ReplaceAllString(failure.Output, ""))
	return failure
}
