package suggest

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// formatters are tried in this order, as far as they are installed. The last ones are linters that many projects format with.
var formatters = [][]string{
	{"prettier", "--write"}, {"oxfmt"}, {"biome", "format", "--write"}, {"dprint", "fmt"}, {"standard", "--fix"}, {"xo", "--fix"}, {"eslint", "--fix"},
}

func polish(ctx context.Context, suite engine.Suite, file string, before, after []byte) []byte {
	for _, formatter := range formatters {
		program := nodejs.Program(suite, formatter[0])
		if program == "" {
			continue
		}
		spec := suite.Process(slices.Concat([]string{program}, formatter[1:], []string{filepath.Join(suite.Workspace.Dir, file)})...)
		if formatted, used := driverkit.Format(ctx, suite, file, before, after, spec); used {
			after = formatted
			break
		}
	}
	if strings.Contains(path.Ext(file), "ts") {
		return expectTypeErrors(ctx, suite, file, bytes.Count(before, []byte("\n")), after)
	}
	return after
}

var (
	typeError  = regexp.MustCompile(`(?m)^(.+)\((\d+),\d+\): error TS`)
	whiteStart = regexp.MustCompile(`^[ \t]*`)
)

// expectTypeErrors marks the lines, after the first so many, that the project's compiler rejects. A test may
// well give a function what its types rule out, as callers in JavaScript can.
func expectTypeErrors(ctx context.Context, suite engine.Suite, file string, old int, text []byte) []byte {
	compiler := nodejs.Program(suite, "tsgo")
	if compiler == "" {
		compiler = nodejs.Program(suite, "tsc")
	}
	if _, configured := suite.Workspace.Snapshot.Entry(path.Join(suite.Dir, "tsconfig.json")); !configured || compiler == "" || suite.Workspace.Write(file, text) != nil {
		return text
	}
	spec := suite.Process(compiler, "--noEmit", "--pretty", "false")
	spec.Timeout = time.Minute
	result, _ := process.Run(ctx, spec) // Without an answer, no line is marked.
	lines := strings.SplitAfter(string(text), "\n")
	marked := map[int]bool{}
	for _, match := range typeError.FindAllStringSubmatch(result.Output, -1) {
		if line, _ := strconv.Atoi(match[2]); path.Join(suite.Dir, filepath.ToSlash(match[1])) == file && line > old && line <= len(lines) && !marked[line] {
			own := lines[line-1]
			lines[line-1] = whiteStart.FindString(own) + "// @ts-expect-error: the types do not allow this" + own[len(strings.TrimRight(own, "\r\n")):] + own
			marked[line] = true
		}
	}
	return []byte(strings.Join(lines, ""))
}
