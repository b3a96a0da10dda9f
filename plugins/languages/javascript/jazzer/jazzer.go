// Package jazzer drives Jazzer.js, the fuzzer for Node.
package jazzer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/libfuzzer"
	"github.com/cupel/cupel/plugins/internal/testoutput/stack"
	"github.com/cupel/cupel/schema"
)

// Engine is the fuzz engine "jazzer". Each target is a module that exports `fuzz`.
var Engine = &fuzz.Engine{
	Name:       "jazzer",
	Usual:      []string{"**/fuzz/**/*.{js,cjs,mjs}"},
	Extensions: []string{".js", ".cjs", ".mjs"},
	Find:       find,
	Build:      build,
}

var (
	exportsFuzz = regexp.MustCompile(`\bexports(?:\.fuzz|\[["']fuzz["']\])\s*=|\bexport\s+(?:async\s+)?(?:function|const|let|var)\s+fuzz\b|` +
		`(?s:\bmodule\.exports\s*=\s*\{.*\bfuzz\s*[,:(}])|\bexport\s*\{[^}]*\bfuzz\s*[,}]`)
	forLibFuzzer = regexp.MustCompile(`^-\w\w+=`)

	// A bug detector's finding has no "Uncaught Exception". libFuzzer's lines have ERROR.
	findingLine = regexp.MustCompile(`(?m)==\d+== (?:Uncaught Exception: )?(.*)`)
)

func find(_ engine.Test, file string, source []byte) []fuzz.Target {
	if !exportsFuzz.Match(source) {
		return nil
	}
	return libfuzzer.Target(file)
}

func build(_ context.Context, job fuzz.Job) (fuzz.Fuzzer, error) {
	workspace := job.Suite.Workspace
	cli, err := findJazzer(workspace, job.Target.File)
	if err != nil {
		return nil, err
	}
	job.Suite.Dir = libfuzzer.Home(job, "package.json")
	command := []string{"node", cli, filepath.Join(workspace.Dir, job.Target.File), fmt.Sprint("--timeout=", max(job.Timeout.Milliseconds(), 1))}
	var rest []string
	for _, arg := range job.Args {
		if forLibFuzzer.MatchString(arg) {
			rest = append(rest, arg)
		} else {
			command = append(command, arg)
		}
	}
	job.Args = rest
	return &libfuzzer.Fuzzer{
		Job:     job,
		Fuzzing: job.Suite.Process(slices.Concat(command, []string{"--"})...),
		// With instrumentation, the stack of an ES module has the wrong lines.
		Replaying: job.Suite.Process(slices.Concat(command, []string{"--dryRun", "--"})...),
		Explain:   func(output string) *fuzz.Failure { return explain(workspace, output) },
	}, nil
}

func findJazzer(workspace *world.Workspace, file string) (string, error) {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		cli := filepath.Join(workspace.Dir, dir, "node_modules/@jazzer.js/core/dist/cli.js")
		if _, err := os.Stat(cli); err == nil {
			return cli, nil
		}
		if dir == "." {
			return "", errors.New("the project does not have Jazzer.js: install it with `npm install --save-dev @jazzer.js/core`")
		}
	}
}

func explain(workspace *world.Workspace, output string) *fuzz.Failure {
	if strings.Contains(output, "JavaScript heap out of memory") {
		return &fuzz.Failure{Kind: schema.FindingMemory, Message: "JavaScript heap out of memory"}
	}
	at := findingLine.FindStringSubmatchIndex(output)
	if at == nil || strings.HasPrefix(output[at[2]:], "ERROR: ") {
		return nil
	}
	failure := &fuzz.Failure{Kind: schema.FindingCrash, Message: strings.TrimSpace(output[at[2]:at[3]]), Output: output[at[2]:]}
	failure.Type, _, _ = strings.Cut(failure.Message, ":")
	failure.Frame = stack.First(stack.Frames(workspace, stack.Node, failure.Output))
	return failure
}
