// Package atheris drives Atheris, the fuzzer for Python.
package atheris

import (
	"context"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/libfuzzer"
	"github.com/cupel/cupel/plugins/internal/testoutput/stack"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/schema"
)

// Engine is the fuzz engine "atheris". Each target is a script.
var Engine = &fuzz.Engine{
	Name:       "atheris",
	Usual:      []string{"**/fuzz/**/*.py"},
	Extensions: []string{".py"},
	Find:       find,
	Build:      build,
}

var (
	// A script that leaves Atheris to a shared helper still has the usual function.
	aboutFuzzing = regexp.MustCompile(`\b(?:import|from) .*atheris\b|(?i:def (?:test|fuzz)_?one_?input)`)
	isScript     = regexp.MustCompile(`(?m)\b__main__\b|^(?:\w+\.)?(?:Setup|Fuzz|main|run)\(`)

	uncaught = regexp.MustCompile(`=== Uncaught Python exception: ===\r?\n([^:\r\n]*)(.*)`)
	stopped  = regexp.MustCompile(`=== Timeout: .*`)
	// The stack of a timeout is printed in ASCII.
	escaped = regexp.MustCompile(`\\(?:x[89a-f][[:xdigit:]]|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
	// A traceback has a comma after the line, and the stack of a timeout has none.
	stackLine = regexp.MustCompile(`(?m)^ +File "(.+)", line (\d+),? in `)
)

func find(_ engine.Test, file string, source []byte) []fuzz.Target {
	if !aboutFuzzing.Match(source) || !isScript.Match(source) {
		return nil
	}
	return libfuzzer.Target(file)
}

func build(ctx context.Context, job fuzz.Job) (fuzz.Fuzzer, error) {
	job.Suite.Dir = libfuzzer.Home(job, "pyproject.toml", "setup.py", "setup.cfg")
	python, err := pyenv.Find(ctx, job.Suite)
	if err != nil {
		return nil, err
	}
	// A script sees only its own folder, and the project may not be installed.
	home := job.Suite.Path()
	folders := []string{python.Getenv("PYTHONPATH"), home, filepath.Join(home, "src")}
	python.Set("PYTHONPATH", strings.Join(folders, string(filepath.ListSeparator)))
	// libFuzzer leaves without flushing, and must see a fatal signal to save its input.
	python.Set("PYTHONUNBUFFERED", "1")
	python.Set("PYTHONFAULTHANDLER", "")
	if python.Getenv("PYTHONHASHSEED") == "" {
		python.Set("PYTHONHASHSEED", "0") // A replay must iterate over sets as the fuzzing did.
	}
	workspace := job.Suite.Workspace
	script := python.Process(filepath.Join(workspace.Dir, job.Target.File))
	return &libfuzzer.Fuzzer{
		Job: job, Fuzzing: script, Replaying: script,
		Explain: func(output string) *fuzz.Failure { return explain(workspace, output) },
	}, nil
}

func explain(workspace *world.Workspace, output string) *fuzz.Failure {
	if at := stopped.FindStringIndex(output); at != nil {
		failure := &fuzz.Failure{Kind: schema.FindingTimeout, Output: escaped.ReplaceAllStringFunc(output[at[0]:], unescape)}
		failure.Frame = stack.First(stack.Frames(workspace, stackLine, failure.Output))
		return failure
	}
	at := uncaught.FindStringSubmatchIndex(output)
	if at == nil {
		return nil
	}
	failure := &fuzz.Failure{
		Kind: schema.FindingCrash, Type: output[at[2]:at[3]],
		Message: strings.TrimSuffix(strings.TrimSpace(output[at[2]:at[5]]), ": <EMPTY MESSAGE>"), Output: output[at[2]:],
	}
	if failure.Type == "MemoryError" {
		failure.Kind = schema.FindingMemory
	}
	if start := strings.Index(failure.Output, "Traceback (most recent call last):"); start >= 0 {
		failure.Output = failure.Output[start:]
	}
	failure.Frame = stack.Last(stack.Frames(workspace, stackLine, failure.Output))
	return failure
}

func unescape(escape string) string {
	character, _ := strconv.ParseInt(escape[2:], 16, 32)
	return string(rune(character))
}
