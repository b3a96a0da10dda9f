package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A tool is a mutation tester's command, and how to tell how many mutants it tested.
type tool struct {
	name  string
	args  []string
	count *regexp.Regexp
	// isCupel asks for a folder for the results, outside the project.
	isCupel bool
}

// Uncovered mutants, and those that do not compile, are not tested.
var (
	gremlinsCount = regexp.MustCompile(`Killed: (\d+), Lived: (\d+),.*\nTimed out: (\d+)`)
	cupelCount    = regexp.MustCompile(`mutants?(?: in the change)?: (?:([\d,]+) killed)?(?:, )?(?:([\d,]+) timed out)?(?:, )?(?:([\d,]+) survived)?`)
)

func parseTools(cupel, args string, peers, counts []string) ([]tool, error) {
	own, err := shellquote.Split(args)
	if err != nil {
		return nil, fmt.Errorf("--args: %w", err)
	}
	tools := []tool{{name: "cupel", args: append([]string{cupel, "run"}, own...)}}
	for _, peer := range peers {
		name, command, _ := strings.Cut(peer, "=")
		args, err := shellquote.Split(command)
		if err != nil || len(args) == 0 {
			return nil, fmt.Errorf("--peer %q is not NAME=COMMAND", peer)
		}
		tools = append(tools, tool{name: name, args: args})
	}
	for _, count := range counts {
		name, expression, _ := strings.Cut(count, "=")
		i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
		if i < 0 {
			return nil, fmt.Errorf("--count %q names no peer", count)
		}
		if tools[i].count, err = regexp.Compile(expression); err != nil {
			return nil, fmt.Errorf("--count %q: %w", count, err)
		}
	}
	for i := range tools {
		if err := tools[i].complete(cupel); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

func (t *tool) complete(cupel string) (err error) {
	switch t.isCupel = t.args[0] == cupel; {
	case t.count != nil:
	case t.isCupel:
		t.count = cupelCount
	case t.name == "gremlins":
		t.count = gremlinsCount
	default:
		return fmt.Errorf("the peer %s needs --count, to tell how many mutants it tested", t.name)
	}
	if t.isCupel && filepath.Base(cupel) != cupel {
		// It runs in the projects' folders.
		t.args[0], err = filepath.Abs(cupel)
	}
	return err
}

// A measurement is of one whole run. cpu covers all its processes, and peak is the largest's.
type measurement struct {
	wall, cpu time.Duration
	peak      int64
	mutants   int
	// scaled is what cupel's own times suggest for more cores.
	scaled string
}

// scale is empty for a peer, which writes no such result.
func scale(out string) string {
	var result struct{ Mutation map[string]schema.Mutation }
	text, _ := os.ReadFile(filepath.Join(out, engine.ResultFile))
	_ = json.Unmarshal(text, &result)
	var on16, on64 float64
	for _, block := range result.Mutation {
		if timing := block.Timing; timing != nil {
			on16, on64 = on16+timing.Estimate(timing.Work(), 16), on64+timing.Estimate(timing.Work(), 64)
		}
	}
	return lo.Ternary(on16 > 0, fmt.Sprintf("%.1f s, %.1f s", on16, on64), "")
}

func (m measurement) rate() float64 { return float64(m.mutants) / m.wall.Seconds() }

func (t tool) measure(ctx context.Context, project string) (measurement, error) {
	scratch, err := os.MkdirTemp("", "cupel-bench-")
	if err != nil {
		return measurement{}, err
	}
	defer os.RemoveAll(scratch)
	command := exec.CommandContext(ctx, t.args[0], t.args[1:]...)
	if t.isCupel {
		command.Args = append(command.Args, "--out", filepath.Join(scratch, "out"))
	}
	command.Dir = project
	command.Env = append(command.Environ(), "CUPEL_CACHE_DIR="+filepath.Join(scratch, "cache"))
	began := time.Now()
	output, err := command.CombinedOutput()
	if command.ProcessState == nil || ctx.Err() != nil {
		return measurement{}, err
	}
	// Some tools exit with an error when mutants survive, so only the count matters.
	ended := command.ProcessState
	measured := measurement{time.Since(began), ended.UserTime() + ended.SystemTime(), peakMemory(ended), t.tested(string(output)), scale(filepath.Join(scratch, "out"))}
	if measured.mutants == 0 {
		return measured, fmt.Errorf("it tested no mutant (%s):\n%s", ended, process.Tail(string(output), 20))
	}
	return measured, nil
}

// colors are removed from the output, since NO_COLOR would reach the project's tests too.
var colors = regexp.MustCompile("\x1b\\[[0-9;]*m")

// tested adds up the groups of the last match or, as cupel prints one for each block, of all.
func (t tool) tested(output string) (total int) {
	matches := t.count.FindAllStringSubmatch(colors.ReplaceAllString(output, ""), -1)
	if !t.isCupel {
		matches = matches[max(0, len(matches)-1):]
	}
	for _, match := range matches {
		for _, group := range match[1:] {
			number, _ := strconv.Atoi(strings.ReplaceAll(group, ",", ""))
			total += number
		}
	}
	return total
}
