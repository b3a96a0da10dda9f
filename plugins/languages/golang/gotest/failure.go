package gotest

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

var (
	// logLine is a message of t.Error or t.Log, with the lines that continue it.
	logLine      = regexp.MustCompile(`(?m)^ +(\S.*?\.go):(\d+): ?(.*(?:\n {8}.*)*)`)
	stackLine    = regexp.MustCompile(`(?m)^\t(.+\.go):(\d+)(?: |$)`)
	crashLine    = regexp.MustCompile(`(?m)^(?:panic|fatal error): .*`)
	runtimeError = regexp.MustCompile(`^(fatal error|panic: (runtime error|interface conversion|assignment to entry in nil map|(close of|send on) ))`)
	compileLine  = regexp.MustCompile(`(?m)^(\S.*?\.go):(\d+)(?::\d+)?: (.*)`)
	missingName  = regexp.MustCompile(`undefined: | undefined \(|unknown field |not exported by|(too many|not enough) (type )?arguments|` +
		`assignment mismatch|used as value|missing method|no required module provides|is not in (std|GOROOT)|cannot find (package|module)|no non-test Go files`)
)

func startsCrash(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}

// A failureReader reads the failures of one package in one workspace.
type failureReader struct {
	project *gotool.Project
	group   *group
}

// assertion reads what a failed test printed.
func (at failureReader) assertion(text string) *engine.Failure {
	failure := &engine.Failure{Kind: engine.Assertion}
	var messages []string
	for _, match := range logLine.FindAllStringSubmatch(text, -1) {
		messages = append(messages, strings.TrimSpace(match[3]))
		if failure.Stack == nil {
			failure.Stack = frame(at.project, at.project.Path(at.group.Folder), match[1], match[2])
		}
	}
	if messages == nil {
		// An example prints what it got and wanted.
		messages = []string{strings.TrimSpace(text)}
	}
	failure.Message = strings.Join(messages, "\n")
	return failure
}

// crash reads a panic or a fatal error, with the stack of its goroutine.
func (at failureReader) crash(text string) *engine.Failure {
	failure := &engine.Failure{Kind: engine.Crash, Message: "the process died"}
	found := crashLine.FindStringIndex(text)
	if found == nil {
		return failure
	}
	failure.Message, _, _ = strings.Cut(text[found[0]:found[1]], " [recovered")
	if strings.HasPrefix(failure.Message, "panic: test timed out") {
		failure.Kind = engine.Clock
		return failure
	}
	_, stack, _ := strings.Cut(text[found[1]:], "\ngoroutine ")
	stack, _, _ = strings.Cut(stack, "\n\n")
	for _, match := range stackLine.FindAllStringSubmatch(stack, -1) {
		file := match[1]
		if inModule, trimmed := strings.CutPrefix(file, at.group.Module.Path+"/"); trimmed {
			// -trimpath puts the module's path in place of its folder.
			file = inModule
		}
		failure.Stack = append(failure.Stack, frame(at.project, at.group.Module.Dir, file, match[2])...)
	}
	if !at.project.Mutating && isDeliberate(failure, stack) {
		failure.Kind = engine.Assertion
	}
	return failure
}

// isDeliberate reports whether test code alone called panic, as some helpers
// do for a check that does not hold.
func isDeliberate(failure *engine.Failure, stack string) bool {
	lines := stackLine.FindAllStringSubmatch(stack[strings.LastIndex(stack, "\npanic(")+1:], 2)
	return len(lines) == 2 && strings.HasSuffix(lines[1][1], "_test.go") && !runtimeError.MatchString(failure.Message) &&
		!slices.ContainsFunc(failure.Stack, func(frame engine.Frame) bool { return !strings.HasSuffix(frame.File, "_test.go") })
}

// buildFailure reads what the go command printed in a folder.
func buildFailure(project *gotool.Project, dir, text string) *engine.Failure {
	failure := &engine.Failure{Kind: engine.Build, Message: strings.TrimSpace(text)}
	for _, match := range compileLine.FindAllStringSubmatch(text, -1) {
		if missing := missingName.MatchString(match[3]); missing || failure.Stack == nil {
			failure.Message, failure.Stack = match[3], frame(project, dir, match[1], match[2])
			if missing {
				break
			}
		}
	}
	if missingName.MatchString(failure.Message) {
		failure.Kind = engine.Missing
	}
	return failure
}

// frame returns one frame for a line of the project's own code, or none.
func frame(project *gotool.Project, dir, file, line string) []engine.Frame {
	if file = filepath.FromSlash(file); !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	relative, inside := project.Workspace.Relative(file)
	if _, err := os.Stat(file); !inside || err != nil || strings.Contains(path.Join("/", relative), "/vendor/") {
		return nil
	}
	number, _ := strconv.Atoi(line)
	return []engine.Frame{{File: relative, Line: number}}
}
