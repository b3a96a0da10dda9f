package gofuzz

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/stack"
	"github.com/cupel/cupel/schema"
)

var (
	// testFlag matches the flags that `go test` would pass on with a prefix.
	testFlag = regexp.MustCompile(`^--?(fuzzminimizetime|parallel|short)\b`)

	runsLine     = regexp.MustCompile(`^fuzz: elapsed: \w+, execs: (\d+)`)
	corpusLine   = regexp.MustCompile(`^fuzz: elapsed: .*: \d+/(\d+) completed`)
	coverageLine = regexp.MustCompile(`^[-\d :.]+ DEBUG .*, (initial coverage|total) bits: (\d+)`)
	seedLine     = regexp.MustCompile(`^failure while testing seed corpus entry: [^/]+/(.+)`)
	writtenLine  = regexp.MustCompile(`^ {4}Failing input written to testdata.fuzz.[^/\\]+.(\w+)$`)
	progressLine = regexp.MustCompile(`(?m)^(?:fuzz: |[-\d :.]+ DEBUG |(?:PASS|FAIL)$| *--- FAIL: ).*\n?`)
	// endedOnTime is the fuzzer's own error: what a test logs has a place or a deeper indent.
	endedOnTime = regexp.MustCompile(`(?m)^--- FAIL: .*\n(?: {4}.*\n)* {4}context deadline exceeded$`)

	hungLine   = regexp.MustCompile(`(?m)^(?:cupel: the input took more than|panic: test timed out after) .*`)
	memoryLine = regexp.MustCompile(`(?m)^fatal error: .*(?:out of memory|cannot allocate memory)`)
	// While fuzzing, the testing package recovers a panic and logs it.
	crashLine   = regexp.MustCompile(`(?m)^(?: +.*/testing/testing\.go:\d+: )?((?:panic|fatal error): .*?)(?: \[recovered.*)?$`)
	stackLine   = regexp.MustCompile(`(?m)^\s*\t(.+\.go):(\d+)(?: |$)`)
	messageLine = regexp.MustCompile(`(?m)^ +(\S.*?\.go):(\d+): ?(.*)`)
	// plumbing is a frame of the runtime, the testing package or package watch.
	plumbing = regexp.MustCompile(`(?m)^(?:created by )?(?:(?:runtime|testing|reflect)\.|panic\(|.*/cupelwatch\.).*\n\t.*\n?`)
)

// progress is what the fuzzer has said so far.
type progress struct {
	fuzz.Round
	// failedSeed and written name a failing input in the target's folder of seeds.
	failedSeed, written string
	// began says that fuzzing did, with so many inputs in its corpus.
	began     bool
	corpus    int
	minimized bool
}

func (p *progress) read(line string) {
	if match := runsLine.FindStringSubmatch(line); match != nil {
		p.Runs, _ = strconv.ParseInt(match[1], 10, 64)
	} else if match := coverageLine.FindStringSubmatch(line); match != nil {
		if p.Coverage, _ = strconv.Atoi(match[2]); match[1] != "total" {
			p.StartCoverage = p.Coverage
		}
	} else if match := corpusLine.FindStringSubmatch(line); match != nil {
		p.corpus, _ = strconv.Atoi(match[1])
	} else if match := seedLine.FindStringSubmatch(line); match != nil {
		p.failedSeed = match[1]
	} else if match := writtenLine.FindStringSubmatch(line); match != nil {
		p.written = match[1]
	}
	p.began = p.began || strings.HasPrefix(line, "fuzz: elapsed: ")
	p.minimized = p.minimized || strings.HasPrefix(line, "fuzz: minimizing ")
}

func withoutProgress(output string) string {
	return strings.Trim(progressLine.ReplaceAllString(output, ""), "\r\n")
}

// explain reads what a target printed when it failed.
func explain(workspace *world.Workspace, output string) *fuzz.Failure {
	output = onlyTheTarget(withoutProgress(output))
	failure := &fuzz.Failure{Kind: schema.FindingCrash, Message: "the process ended", Output: strings.TrimSpace(plumbing.ReplaceAllString(output+"\n", ""))}
	failure.Frame = stack.First(stack.Frames(workspace, stackLine, output))
	crash, messages := crashLine.FindStringSubmatch(output), messageLine.FindAllStringSubmatch(output, -1)
	switch {
	case hungLine.MatchString(output):
		failure.Kind, failure.Message = schema.FindingTimeout, ""
	case memoryLine.MatchString(output):
		failure.Kind, failure.Message = schema.FindingMemory, ""
	case crash != nil:
		failure.Type, failure.Message = "panic", crash[1]
	case messages != nil:
		// What a target logs comes before what fails it.
		failure.Type, failure.Message = "check", firstLineOf(messages[len(messages)-1], output)
		failure.Frame = stack.Last(stack.Frames(workspace, messageLine, output))
	}
	return failure
}

// firstLineOf copes with a message that starts on the line after its place.
func firstLineOf(message []string, output string) string {
	rest := output[strings.LastIndex(output, message[0])+len(message[0]):]
	first, _, _ := strings.Cut(strings.TrimSpace(message[3]+rest), "\n")
	return first
}

// onlyTheTarget drops the other goroutines of a dump, where the first may just be waiting.
func onlyTheTarget(output string) string {
	const mark = "/cupelwatch.Wrap.func1("
	paragraphs := strings.Split(output, "\n\n")
	isOther := func(text string) bool { return strings.HasPrefix(text, "goroutine ") && !strings.Contains(text, mark) }
	// A panic shows one goroutine, which may be one that the target started.
	if !strings.Contains(output, mark) {
		return output
	}
	return strings.Join(slices.DeleteFunc(paragraphs, isOther), "\n\n")
}
