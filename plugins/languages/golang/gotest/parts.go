package gotest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// parts are the methods of a testify suite, or the specs of a Ginkgo suite, within one test.
// The fast path runs them singly, as "TestSuite/part", in place of that test.
type parts struct {
	list []*part
	open *part
	// common is the work around them, such as their setup.
	common work
	// areSpecs says that Ginkgo picks them, and not -run. tangled says that they overlapped.
	areSpecs, tangled bool
}

type part struct {
	work
	name, message string
	failed        bool
	duration      time.Duration
}

func (p *parts) begin(quoted string, isSpec bool) {
	name, _ := strconv.Unquote(quoted)
	p.tangled, p.areSpecs = p.tangled || p.open != nil || len(p.list) > 0 && p.areSpecs != isSpec, isSpec
	if p.open, _ = lo.Find(p.list, func(known *part) bool { return known.name == name }); p.open == nil {
		p.open = &part{name: name}
		p.list = append(p.list, p.open)
	}
}

func (p *parts) end(args []string) {
	if open := p.open; open != nil && !open.failed {
		nanoseconds, _ := strconv.ParseInt(args[1], 10, 64)
		open.failed, open.duration = args[0] == "true", open.duration+time.Duration(nanoseconds)
		open.message, _ = strconv.Unquote(args[2])
	}
	p.open = nil
}

func (p *parts) current() *work {
	if p.open != nil {
		return &p.open.work
	}
	return &p.common
}

// partsOf returns those of the test that a line of the log names, or with "-" of the only one under way.
func (l *eventLog) partsOf(name string) *parts {
	if name == "-" && len(l.running) == 1 {
		name = l.running[0].name
	}
	if test := l.byName[name]; test != nil {
		return &test.parts
	}
	return &parts{}
}

// divided returns the tests that are worth running in parts, and whether those are specs.
func (l *eventLog) divided() map[string]bool {
	divided := map[string]bool{}
	for _, test := range l.tests {
		if len(test.parts.list) > 1 && !test.parts.tangled && test.status == engine.TestPassed {
			divided[test.name] = test.parts.areSpecs
		}
	}
	return divided
}

// split puts the parts of each divided test in its place.
func (w *warmWorker) split(run *engine.TestRun, log *eventLog, divided map[string]bool) {
	var tests []engine.TestResult
	for _, whole := range run.Tests {
		logged := log.byName[whole.Name]
		if !lo.HasKey(divided, whole.Name) || logged == nil {
			tests = append(tests, whole)
			continue
		}
		own := logged.parts
		if len(own.list) == 0 && whole.Failure != nil && run.Failure == nil {
			run.Failure = whole.Failure
		}
		// Each part needs the setup, and is taken to need whatever none of them did.
		unclaimed, _ := lo.Difference(logged.sites, lo.FlatMap(own.list, func(each *part, _ int) []int { return each.sites }))
		common := slices.Concat(own.common.sites, unclaimed)
		culprit := own.culprit(whole.Name, run.Output)
		for _, each := range own.list {
			next := whole
			next.ID, next.Name, next.Duration = whole.ID+"/"+each.name, whole.Name+"/"+each.name, each.duration
			if whole.Reached != nil {
				next.Reached, next.Steps = w.mutantsAt(slices.Concat(common, each.sites)), own.common.steps+each.steps
			}
			switch {
			case whole.Failure == nil:
			case each != culprit:
				next.Status, next.Failure = engine.TestPassed, nil
			case each.message != "" && whole.Failure.Kind == engine.Assertion:
				next.Failure = &engine.Failure{Kind: engine.Assertion, Message: each.message}
			}
			tests = append(tests, next)
		}
	}
	run.Tests = tests
}

// culprit is the part to blame if their test failed: the first that did, else the last to begin.
func (p *parts) culprit(test, output string) *part {
	return lo.FindOrElse(p.list, lo.LastOrEmpty(p.list), func(each *part) bool {
		return each.failed || strings.Contains(output, "--- FAIL: "+test+"/"+each.name+" (")
	})
}

// specsApart takes Ginkgo's specs out of some names, and leaves their test. It returns the flags that pick them.
func specsApart(names []string, divided map[string]bool) (rest, flags []string) {
	var specs []string
	for _, name := range names {
		if test, spec, isPart := strings.Cut(name, "/"); isPart && divided[test] {
			name, specs = test, append(specs, regexp.QuoteMeta(spec))
		}
		rest = append(rest, name)
	}
	// Ginkgo matches the suite's description and the spec's text.
	if focus := strings.Join(specs, "|"); len(specs) > 0 && len(focus) < longestFilter && !strings.Contains(focus, "\x00") {
		flags = []string{"-ginkgo.focus= (?:" + focus + ")$"}
	}
	return lo.Uniq(rest), flags
}
