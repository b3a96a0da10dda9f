package property

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/render/cmdline"
	"github.com/cupel/cupel/schema"
)

// A block is a property block, with the engines that it allows.
type block struct {
	settings
	call    *engine.Call
	engines []*Engine
}

// A suite is one that uses an engine's library, and then what it gave.
type suite struct {
	engine *Engine
	test   engine.Test
	files  []string
	result schema.Property
}

func (b *block) run(ctx context.Context) (engine.Outcome, error) {
	started := time.Now()
	seed := rand.Uint64N(math.MaxInt32) + 1 // Every library takes these as they are.
	if b.call.Seed != nil {
		seed = *b.call.Seed
	}
	from, err := b.call.World(ctx, b.World)
	if err != nil {
		return engine.Outcome{}, err
	}
	suites, err := b.suites(from.Snapshot)
	if err != nil {
		return engine.Outcome{}, err
	}
	result := schema.Property{Seed: strconv.FormatUint(seed, 10), Tests: []schema.PropertyTest{}, Failures: []schema.PropertyFailure{}}
	result.Repeat = cmdline.Cupel(b.call.Session, "run", b.call.Block.Address, "--seed", result.Seed)
	// The log has the seed even if cupel is killed before its summary.
	b.call.Observer.Say(b.call.Block.Address, "seed "+result.Seed)

	var running sync.WaitGroup
	for _, s := range suites {
		running.Go(func() {
			if err := b.runSuite(ctx, from, s, seed); err != nil {
				s.result.Incomplete = append(s.result.Incomplete, err.Error())
			}
		})
	}
	running.Wait()
	for _, s := range suites {
		result.Tests = append(result.Tests, s.result.Tests...)
		result.Failures = append(result.Failures, s.result.Failures...)
		result.Incomplete = append(result.Incomplete, s.result.Incomplete...)
		result.Examples += s.result.Examples
	}
	result.Seconds = time.Since(started).Seconds()
	return b.conclude(result)
}

func (b *block) suites(snapshot *world.Snapshot) ([]*suite, error) {
	tests, err := b.call.Tests(b.Test)
	// A plain command serves other stages, and can't stand in for the framework here.
	if b.Test == "" && slices.ContainsFunc(tests, func(test engine.Test) bool { return b.call.Plugins.Runner(test.Runner).Language == "" }) {
		tests, err = b.call.Session.Tests("")
	}
	if err != nil {
		return nil, err
	}
	var suites []*suite
	for _, test := range tests {
		language := b.call.Plugins.Language(b.call.Plugins.Runner(test.Runner).Language)
		if language == nil {
			return nil, fmt.Errorf("the %s runner can't run property tests: name the test framework with `runner`", test.Runner)
		}
		files := slices.DeleteFunc(slices.Clone(snapshot.Files()), func(file string) bool {
			return b.call.Plugins.LanguageOf(file) != language || !test.Holds(file)
		})
		for _, tool := range b.engines {
			uses := func(file string) bool {
				source, _ := snapshot.ReadFile(file)
				return tool.Use.Match(source)
			}
			if tool.Language == language.Name && (b.Engine != "" || slices.ContainsFunc(files, uses)) {
				suites = append(suites, &suite{engine: tool, test: test, files: files})
			}
		}
	}
	return suites, nil
}

func (b *block) runSuite(ctx context.Context, from *engine.World, s *suite, seed uint64) error {
	release, err := b.call.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	workspace, err := b.call.Open(ctx, from)
	if err != nil {
		return err
	}
	defer workspace.Close()
	job := Job{
		Suite: b.call.Suite(s.test, workspace), Runner: b.call.Plugins.Runner(s.test.Runner),
		Files: s.files, Seed: seed, Examples: b.Examples,
	}
	return job.Suite.Fit(ctx, engine.OnEvidence, func() (string, error) {
		run, checks, err := s.engine.Run(ctx, job)
		if err == nil {
			s.result = judge(s.engine.Name, run, checks)
		}
		return run.Complaint(), err
	})
}

func (b *block) conclude(result schema.Property) (engine.Outcome, error) {
	if len(result.Tests) == 0 && len(result.Incomplete) == 0 {
		result.Incomplete = append(result.Incomplete, "no property test ran; cupel looked for those of "+english.OxfordWordSeries(namesOf(b.engines), "and"))
	}
	result.Complete = len(result.Incomplete) == 0
	result.Passed = result.Complete && len(result.Failures) == 0
	outcome := engine.Outcome{Result: result}
	switch {
	case len(result.Failures) > 0:
		outcome.Failure = fmt.Sprintf("%s with seed %s: %s",
			english.Plural(len(result.Failures), "failure", ""), result.Seed, result.Failures[0].Test)
	case !result.Complete:
		reason, _, _ := strings.Cut(result.Incomplete[0], "\n")
		return outcome, errors.New(strings.TrimSuffix(reason, ":"))
	}
	return outcome, nil
}
