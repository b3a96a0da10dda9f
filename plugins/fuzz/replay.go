package fuzz

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
)

// Replay runs one target of a fuzz block on one input, in a workspace. It writes
// what happened to the session's standard output, and reports whether the input passed.
func Replay(ctx context.Context, call *engine.Call, name string, input []byte, engines ...*Engine) (bool, error) {
	b, err := readBlock(ctx, call, engines)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(b.targets, func(one target) bool { return one.Name == name || one.ID == name })
	if at < 0 {
		known := strings.Join(shares(b.targets, 1)[0].Items, ", ")
		return false, &engine.UsageError{Message: fmt.Sprintf("%s has no target %q; it has %s", call.Block.Address, name, known)}
	}
	workspace, err := call.Open(ctx, b.world)
	if err != nil {
		return false, err
	}
	defer workspace.Close()
	fuzzer, err := b.build(ctx, b.targets[at], workspace)
	if err != nil {
		return false, err
	}
	failure, err := fuzzer.Replay(ctx, input)
	if err != nil {
		return false, err
	}
	if failure == nil {
		_, err := fmt.Fprintln(call.Stdout, console.Line(name), "passes on this input.")
		return true, err
	}
	finding := b.targets[at].describe(input, *failure)
	_, err = fmt.Fprintf(call.Stdout, "%s\n  Input: %s\n\n%s", console.Line(headline(*finding)),
		console.Line(quoteInput(finding.Input)), console.Indent("  ", finding.Output))
	return false, err
}
