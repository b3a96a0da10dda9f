package fuzz

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// A block is a fuzz block with its targets found.
type block struct {
	settings
	call  *engine.Call
	world *engine.World
	test  engine.Test
	// targets are those of all parts, in the same order on every machine.
	targets []target
}

// A target is a Target with its engine. Its Name is unique in the block.
type target struct {
	Target
	engine *Engine
	test   engine.Test
}

func readBlock(ctx context.Context, call *engine.Call, engines []*Engine) (*block, error) {
	b := &block{call: call, test: engine.Test{Dir: "."}}
	err := call.Block.Decode(&b.settings)
	if err != nil {
		return nil, err
	}
	if b.Test != "" {
		// Its runner is not needed, so a project may have nothing but fuzz targets.
		if b.test, err = engine.DecodeTest(call.Policy.Block(b.Test)); err != nil {
			return nil, err
		}
	}
	if b.world, err = call.World(ctx, b.World); err != nil {
		return nil, err
	}
	engines = slices.DeleteFunc(slices.Clone(engines), func(tool *Engine) bool {
		return b.Engine != "" && tool.Name != b.Engine
	})
	for _, tool := range engines {
		if err := b.findTargets(tool); err != nil {
			return nil, err
		}
	}
	qualifyNames(b.targets)
	return b, b.checkTargets(engines)
}

// testFor returns the named test block, or else the innermost one that serves a file.
func (b *block) testFor(file string) engine.Test {
	if b.Test != "" {
		return b.test
	}
	best, found, language := b.test, false, b.call.Plugins.LanguageOf(file)
	for _, block := range b.call.DefaultTests() {
		test, err := engine.DecodeTest(block)
		runner := b.call.Plugins.Runner(test.Runner)
		if err != nil || !test.Holds(file) || found && test.Holds(best.Dir) {
			continue
		}
		if runner != nil && runner.Language == "" {
			test.Command = nil // It names no interpreter and no build flags.
		} else if runner != nil && (language == nil || language.Name != runner.Language) {
			continue
		}
		best, found = test, true
	}
	return best
}

func (b *block) findTargets(tool *Engine) error {
	for _, file := range b.world.Snapshot.Files() {
		named := paths.MatchAny(b.Targets, file) && slices.Contains(tool.Extensions, path.Ext(file))
		if !paths.Within(file, b.test.Dir) || paths.MatchAny(b.Exclude, file) || !named && !paths.MatchAny(tool.Usual, file) {
			continue
		}
		source, err := b.world.Snapshot.ReadFile(file)
		if err != nil {
			return err
		}
		for _, one := range tool.Find(b.testFor(file), file, source) {
			if (b.Targets == nil || one.matches(b.Targets...)) && !one.matches(b.Exclude...) {
				b.targets = append(b.targets, target{one, tool, b.testFor(one.File)})
			}
		}
	}
	return nil
}

// checkTargets makes sure that a target which was renamed or lost is not a pass.
func (b *block) checkTargets(engines []*Engine) error {
	for _, pattern := range b.Targets {
		if !slices.ContainsFunc(b.targets, func(one target) bool { return one.matches(pattern) }) {
			return fmt.Errorf("no fuzz target matches %q", pattern)
		}
	}
	if len(b.targets) > 0 {
		return nil
	}
	var places []string
	for _, tool := range engines {
		places = append(places, strings.Join(tool.Usual, ", ")+" ("+tool.Name+")")
	}
	return fmt.Errorf("no fuzz target was found in %s; name other files with `targets`", strings.Join(places, ", "))
}

func qualifyNames(targets []target) {
	count := lo.CountValuesBy(targets, func(one target) string { return one.Name })
	for i, one := range targets {
		if count[one.Name] > 1 {
			targets[i].Name = one.ID
		}
	}
}

func (t Target) matches(patterns ...string) bool {
	return paths.MatchAny(patterns, t.ID) || paths.MatchAny(patterns, t.Name) || paths.MatchAny(patterns, t.File)
}
