package cargo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
)

// A Build is what one run of the compiler over the project gave.
type Build struct {
	// Errors is empty if it succeeded.
	Errors, Warnings []Diagnostic
	// Artifacts are those of the project's own crates.
	Artifacts []Artifact
	// Generated has the folders that build scripts fill.
	Generated []string
	// Output is what cargo itself printed.
	Output string
}

// A Diagnostic is a message of the compiler, or of cargo.
type Diagnostic struct {
	Code, Message string
	// Spans are those in the project, the primary first.
	Spans []Span
	// Target is the crate that was being compiled, if it is known.
	Target *Target
}

// A Span is some bytes of a file of the project.
type Span struct {
	File             string
	Start, End, Line int
}

// An Artifact is a compiled crate.
type Artifact struct {
	Target *Target
	Files  []string
	// Program is set for one that can be run, and Test says that it runs tests.
	Program         string
	Test, Optimized bool
}

// String gives it with its place.
func (d Diagnostic) String() string {
	if len(d.Spans) == 0 {
		return d.Message
	}
	return fmt.Sprintf("%s:%d: %s", d.Spans[0].File, d.Spans[0].Line, d.Message)
}

// Err describes the first errors, if there are any.
func (b *Build) Err() error {
	if len(b.Errors) == 0 {
		return nil
	}
	return errors.New(strings.Join(lo.Slice(lo.UniqMap(b.Errors, func(d Diagnostic, _ int) string { return d.String() }), 0, 5), "\n"))
}

// BuildTests compiles the tests of some targets, or with none those that cargo would.
func (p *Project) BuildTests(ctx context.Context, targets ...string) (*Build, error) {
	return p.Build(ctx, nil, "test", append([]string{"--no-run"}, targets...)...)
}

// Check checks the libraries and programs, and generates no code.
func (p *Project) Check(ctx context.Context) (*Build, error) {
	// What it checks is never the same twice.
	return p.Build(ctx, []string{"CARGO_INCREMENTAL=0"}, "check")
}

// endlessConstant is the lint that would end a constant's endless loop, were lints not capped.
const endlessConstant = "long_running_const_eval"

// Build runs a subcommand that compiles, with some further variables.
func (p *Project) Build(ctx context.Context, env []string, subcommand string, args ...string) (*Build, error) {
	spec, cores, done := p.Suite.Build(p.Line(subcommand, append([]string{"--message-format=json-diagnostic-short"}, args...)...)...)
	defer done()
	limited, stop := context.WithCancel(ctx)
	defer stop()
	reader := &messageReader{project: p, stop: stop}
	spec.Env, spec.Stdout = slices.Concat([]string{fmt.Sprint("CARGO_BUILD_JOBS=", cores)}, spec.Env, env), reader
	result, err := p.Run(limited, spec)
	build := &reader.build
	build.Output = result.Output
	switch {
	case ctx.Err() != nil || err != nil && limited.Err() == nil:
		return nil, cmp.Or(context.Cause(ctx), err)
	case result.TimedOut:
		return nil, fmt.Errorf("the build did not end within %s", spec.Timeout)
	case result.ExitCode == 0 || len(build.Errors) > 0:
	case strings.Contains(result.Output, "signal: killed") || strings.Contains(result.Output, "No space left on device"):
		return nil, fmt.Errorf("the machine could not finish the build: %s", process.Tail(result.Output, 10))
	case p.fetched.problem != nil:
		build.Errors = []Diagnostic{{Message: p.fetched.problem.Error()}}
	default:
		build.Errors = []Diagnostic{{Message: process.Tail(result.Output, 30)}}
	}
	return build, nil
}

// A messageReader reads cargo's JSON as it comes.
type messageReader struct {
	project *Project
	stop    func()
	build   Build
	partial []byte
}

func (r *messageReader) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		if r.partial = append(r.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			r.read(r.partial)
			r.partial = r.partial[:0]
		}
	}
	return len(chunk), nil
}

type spanMessage struct {
	File      string `json:"file_name"`
	Start     int    `json:"byte_start"`
	End       int    `json:"byte_end"`
	Line      int    `json:"line_start"`
	Primary   bool   `json:"is_primary"`
	Expansion *struct{ Span spanMessage }
}

func (r *messageReader) read(line []byte) {
	var message struct {
		Reason     string
		Target     targetMessage
		Filenames  []string
		Executable string
		OutDir     string `json:"out_dir"`
		Profile    struct {
			Test bool
			Opt  string `json:"opt_level"`
		}
		Message struct {
			Level, Message string
			Code           struct{ Code string }
			Spans          []spanMessage
		}
	}
	// A macro may print what it likes.
	if json.Unmarshal(line, &message) != nil {
		return
	}
	first, own := r.project.relative(message.Target.Source)
	target, _ := lo.Find(r.project.targets, func(t *Target) bool {
		return t.File == first && t.Kind == message.Target.kind() && t.Name == message.Target.Name
	})
	switch said := message.Message; {
	case message.Reason == "build-script-executed":
		r.build.Generated = append(r.build.Generated, message.OutDir)
	case message.Reason == "compiler-artifact" && own && message.Target.kind() != "custom-build":
		r.build.Artifacts = append(r.build.Artifacts, Artifact{
			Target: target, Files: message.Filenames, Program: message.Executable, Test: message.Profile.Test, Optimized: message.Profile.Opt != "0",
		})
	case message.Reason != "compiler-message" || strings.HasPrefix(said.Message, "aborting due to"):
	case strings.HasPrefix(said.Level, "error") || said.Code.Code == endlessConstant && r.project.Mutating:
		r.build.Errors = append(r.build.Errors, Diagnostic{said.Code.Code, said.Message, r.spans(said.Spans), target})
		if said.Code.Code == endlessConstant {
			r.stop()
		}
	case said.Level == "warning":
		r.build.Warnings = append(r.build.Warnings, Diagnostic{said.Code.Code, said.Message, r.spans(said.Spans), target})
	}
}

// spans follows each out of the macros that made it.
func (r *messageReader) spans(all []spanMessage) (spans []Span) {
	primary, others := lo.FilterReject(all, func(span spanMessage, _ int) bool { return span.Primary })
	for _, span := range append(primary, others...) {
		for span.Expansion != nil {
			span = span.Expansion.Span
		}
		if file, inside := r.project.File(span.File); inside {
			spans = append(spans, Span{file, span.Start, span.End, span.Line})
		}
	}
	return spans
}
