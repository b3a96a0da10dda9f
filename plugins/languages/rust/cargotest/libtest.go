package cargotest

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/cupel/cupel/engine"
)

// longestTranscript bounds what is kept of a process that prints without end.
const longestTranscript = 32 << 20

// A transcript is what a process printed, and when.
type transcript struct {
	mutex sync.Mutex
	text  []byte
	// sizes and times are those after each write.
	sizes []int
	times []time.Time
	// failed is called when a test seems to have. It may be nil.
	failed func()
}

func (t *transcript) Write(chunk []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.text) > longestTranscript {
		t.text = slices.Delete(t.text, longestTranscript/2, len(t.text)-longestTranscript/4)
		kept := sort.SearchInts(t.sizes, longestTranscript/2)
		t.sizes, t.times = t.sizes[:kept], t.times[:kept]
	}
	t.text = append(t.text, chunk...)
	t.sizes, t.times = append(t.sizes, len(t.text)), append(t.times, time.Now())
	if t.failed != nil && strings.Contains(string(t.text[max(0, len(t.text)-len(chunk)-len(failedWord)):]), failedWord) {
		t.failed()
	}
	return len(chunk), nil
}

// timeOf returns when it first had a size, or else a later time.
func (t *transcript) timeOf(size int, later time.Time) time.Time {
	if at := sort.SearchInts(t.sizes, size); at < len(t.times) {
		return t.times[at]
	}
	return later
}

const failedWord = " ... FAILED"

// An entry is what libtest printed of one test, with one thread.
type entry struct {
	name string
	// status is empty for a test that did not end.
	status engine.TestStatus
	// start and end are the offsets between which it ran.
	start, end int
	// output is what it printed, if that was shown.
	output string
}

var (
	header   = regexp.MustCompile(`(?m)^test (.+?)(?: - should panic(?: with ".*")?)? \.\.\. `)
	summary  = regexp.MustCompile(`(?m)(?:^failures:\r?\n((?:    .+\n)+)\r?\n)?^test result: (?:ok|FAILED)\. \d+ passed;`)
	details  = regexp.MustCompile(`(?m)^\r?\n(?:failures|successes):\r?\n`)
	captured = regexp.MustCompile(`(?m)^---- (.+) stdout ----\r?\n|^(?:failures|successes):\r?\n`)
)

// readEntries reads one run of libtest. A test's own child may print the like, so only the names that isDue
// accepts count, once each, and the last summary decides. ended says that there is one after the last test.
func readEntries(text string, isDue func(name string) bool) (entries []entry, ended bool) {
	seen := map[string]bool{}
	var headers []int
	for _, at := range header.FindAllStringSubmatchIndex(text, -1) {
		if name := text[at[2]:at[3]]; isDue(name) && !seen[name] {
			entries, headers, seen[name] = append(entries, entry{name: name, start: at[1]}), append(headers, at[0]), true
		}
	}
	if len(entries) == 0 {
		return nil, summary.MatchString(text)
	}
	last := entries[len(entries)-1].start
	end, failures := len(text), ""
	if all := summary.FindAllStringSubmatchIndex(text[last:], -1); all != nil {
		at := all[len(all)-1]
		if ended, end = true, last+at[0]; at[2] >= 0 {
			failures = "\n" + strings.ReplaceAll(text[last+at[2]:last+at[3]], "\r", "")
		}
		if more := details.FindStringIndex(text[last:end]); more != nil {
			end = last + more[0]
		}
	}
	headers, outputs := append(headers, end), outputsIn(text[end:])
	for i := range entries {
		e := &entries[i]
		e.end = headers[i+1]
		own := strings.TrimSpace(text[e.start:e.end])
		switch e.output = outputs[e.name]; {
		case ended && strings.Contains(failures, "\n    "+e.name+"\n"), !ended && strings.HasSuffix(own, "FAILED"):
			e.status = engine.TestFailed
		case strings.HasPrefix(own, "ignored") && (own == "ignored" || own[len("ignored")] == ','):
			e.status = engine.TestSkipped
		case ended || i < len(entries)-1 || own == "ok":
			e.status = engine.TestPassed
		default:
			e.output = own
		}
	}
	return entries, ended
}

// outputsIn returns what libtest shows of each test at its end.
func outputsIn(text string) map[string]string {
	outputs, all := map[string]string{}, captured.FindAllStringSubmatchIndex(text, -1)
	for i, at := range all[:max(0, len(all)-1)] {
		if at[2] >= 0 {
			outputs[text[at[2]:at[3]]] = text[at[1]:all[i+1][0]]
		}
	}
	return outputs
}
