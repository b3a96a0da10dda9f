package prove

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
)

// armedAt is the note of an armed snapshot that says when it was taken.
const armedAt = "armed at"

func toolchainNote(test engine.Test) string { return "toolchain of " + test.Runner + " in " + test.Dir }

// Arm saves a prove block's after world, as it is now, to be the before world of
// later proofs. It returns what it saved.
func Arm(ctx context.Context, call *engine.Call) (*world.Snapshot, error) {
	var settings settings
	if err := call.Block.Decode(&settings); err != nil {
		return nil, err
	}
	now, err := call.World(ctx, settings.After)
	if err != nil {
		return nil, err
	}
	armed := *now.Snapshot
	armed.Notes = map[string]string{armedAt: time.Now().Format(time.DateTime)}
	workspace, err := call.Open(ctx, now)
	if err != nil {
		return nil, err
	}
	for _, test := range likelyTests(call, settings.Test, now.Snapshot) {
		// A runner whose tools are not installed has nothing to record; a proof says so.
		if tools, err := toolchain(ctx, call.Session, test, workspace); err == nil {
			encoded, _ := json.Marshal(tools)
			armed.Notes[toolchainNote(test)] = string(encoded)
		}
	}
	if err := errors.Join(context.Cause(ctx), workspace.Close()); err != nil {
		return nil, err
	}
	return &armed, call.Store.Save(world.Armed, &armed)
}

// likelyTests returns the suites that a later proof may use. A project may get
// its first test with the fix, so without any, every runner of its languages counts.
func likelyTests(call *engine.Call, address string, snapshot *world.Snapshot) []engine.Test {
	tests, err := testsOf(call, address)
	if err == nil {
		return tests
	}
	files := snapshot.Files()
	for _, runner := range call.Plugins.Runners {
		if slices.ContainsFunc(files, func(file string) bool {
			language := call.Plugins.LanguageOf(file)
			return language != nil && language.Name == runner.Language
		}) {
			tests = append(tests, engine.Test{Runner: runner.Name, Dir: "."})
		}
	}
	return tests
}
