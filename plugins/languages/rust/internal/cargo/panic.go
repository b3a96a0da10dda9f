package cargo

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
)

var (
	panicLine  = regexp.MustCompile(`(?m)thread '.*'(?: \(\d+\))? panicked at (.+):(\d+):\d+:\r?\n`)
	afterPanic = regexp.MustCompile(`(?m)^(?:note: run with .RUST_BACKTRACE|stack backtrace:|Stack backtrace:|==\d+== ?ERROR)`)
	frameLine  = regexp.MustCompile(`(?m)^ +at (.+):(\d+):\d+\r?$`)
)

// A Panic is what a program printed of one.
type Panic struct {
	Message string
	// Offset is where it starts in the output.
	Offset int
	// Place is the one that it names, and Backtrace has those of its callers, innermost first. Both have only files of the project.
	Place, Backtrace []engine.Frame
}

// Stack is its place and its backtrace.
func (p *Panic) Stack() []engine.Frame { return slices.Compact(slices.Concat(p.Place, p.Backtrace)) }

// LastPanic reads the output of a program that ran in a folder. It returns nil if there is none.
func (p *Project) LastPanic(dir, output string) *Panic {
	panics := panicLine.FindAllStringSubmatchIndex(output, -1)
	if panics == nil {
		return nil
	}
	at := panics[len(panics)-1]
	found := &Panic{
		Message: strings.TrimSpace(afterPanic.Split(output[at[1]:], 2)[0]), Offset: at[0],
		Place: p.frame(p.Root, output[at[2]:at[3]], output[at[4]:at[5]]),
	}
	for _, match := range frameLine.FindAllStringSubmatch(output[at[1]:], -1) {
		found.Backtrace = append(found.Backtrace, p.frame(dir, match[1], match[2])...)
	}
	return found
}

func (p *Project) frame(dir, name, line string) []engine.Frame {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	file, inside := p.File(name)
	if !inside || strings.Contains("/"+file, "/vendor/") {
		return nil
	}
	number, _ := strconv.Atoi(line)
	return []engine.Frame{{File: file, Line: number}}
}
