package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate/cache"
	"github.com/cupel/cupel/plugins/internal/mutate/flaky"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/schema"
)

// A target is the files of one language that one suite tests.
type target struct {
	session *engine.Session
	world   *engine.World
	test    engine.Test
	// suite is the place of test among the request's.
	suite    int
	runner   *engine.Runner
	language *engine.Language
	search   engine.Search
	findings *engine.Findings

	// tests numbers those that its mutants refer to.
	tests testNumbers
	// skipped are the tests that it goes on without, because they fail anyway.
	skipped []schema.FailedTest
	// notes are those of its executions that the analysis does not have yet.
	notes []string
	// opened has the project's files that its processes have opened.
	opened world.OpenLog
	// store is set once results may be remembered.
	store *cache.Store
	// collision is set once its tests are known to collide.
	collision *flaky.Collision
	// lacksTests is set once a comparison has found that its suite is empty.
	lacksTests bool
	// ran is set once its whole suite has run.
	ran atomic.Pointer[[]engine.TestResult]
	// failure says why it could not be tested as the base of a change.
	failure error
}

// openSuite makes a workspace for its tests.
func (t *target) openSuite(ctx context.Context) (suite engine.Suite, err error) {
	workspace, err := t.session.Store.Checkout(ctx, t.world.Snapshot, len(t.world.Setup) > 0)
	if err != nil {
		return suite, err
	}
	t.opened.Watch(workspace)
	if err := t.session.Setup(ctx, t.world, workspace); err != nil {
		return suite, errors.Join(err, workspace.Close())
	}
	return t.session.Suite(t.test, workspace).ForMutants(), nil
}

// takeSuite hands over the workspace in which the mutants were found, if it is still there.
func (t *target) takeSuite() engine.Suite {
	suite := t.search.Suite
	t.search.Suite = engine.Suite{}
	return suite
}

func (t *target) pending(mutants []*Mutant) []*Mutant {
	return where(mutants, func(m *Mutant) bool { return m.target == t && m.Status == schema.Pending })
}

func (t *target) isCode(file string) bool { return t.session.Plugins.LanguageOf(file) == t.language }

// divide gives each file to mutate to the suite that tests it.
func (a *Analysis) divide() error {
	files, taken := a.World.Snapshot.Files(), map[string]bool{}
	// The deepest suite has the first claim on a file.
	tests := slices.Clone(a.Tests)
	slices.SortStableFunc(tests, func(a, b engine.Test) int { return depth(b.Dir) - depth(a.Dir) })
	for suite, test := range tests {
		runner := a.Session.Plugins.Runner(test.Runner)
		for _, language := range a.Session.Plugins.Languages {
			if language.Find == nil || runner.Language != "" && runner.Language != language.Name {
				continue
			}
			wanted, err := a.scope(language, test)
			if err != nil {
				return err
			}
			a.scopes = append(a.scopes, scope{language, wanted})
			next := &target{session: a.Session, world: a.World, test: test, suite: suite, runner: runner, language: language}
			own := where(files, func(file string) bool { return !taken[file] && next.isCode(file) && wanted(file) })
			for _, file := range own {
				taken[file] = true
			}
			next.search.Files = where(own, func(file string) bool { return (a.Only == nil || a.Only(file)) && a.fits(file) })
			if len(own) > 0 {
				a.targets = append(a.targets, next)
			}
		}
	}
	return nil
}

// maxSource is the size of the largest file that is mutated.
const maxSource = 2 << 20

func (a *Analysis) fits(file string) bool {
	entry, _ := a.World.Snapshot.Entry(file)
	if entry.Size > maxSource {
		a.Notes = append(a.Notes, fmt.Sprintf("%s: it is larger than %d MiB, and has no mutants.", file, maxSource>>20))
		a.exits = append(a.exits, schema.Exit{Kind: schema.ExitUnread, File: file, Reason: "it is too large"})
	}
	return entry.Size <= maxSource
}

// HasFiles reports whether any file was in scope, whatever Only left of them.
func (a *Analysis) HasFiles() bool { return len(a.targets) > 0 }

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

func (a *Analysis) scope(language *engine.Language, test engine.Test) (func(string) bool, error) {
	included := func(file string) bool { return matches(a.Include, file) }
	if a.Include == nil && language.Sources != nil {
		var err error
		if included, err = language.Sources(a.Session.Project, test, !a.Locked); err != nil {
			return nil, err
		}
	}
	// A lone suite may test code that `include` names outside its own folder.
	anywhere := a.Include != nil && len(a.Tests) == 1
	return func(file string) bool {
		isTest := language.IsTestSide != nil && language.IsTestSide(file) && !slices.Contains(a.Include, file)
		return (anywhere || paths.Within(file, test.Dir)) && included(file) && !isTest && !matches(a.Exclude, file)
	}, nil
}

// matches also takes a pattern that names a folder to mean all that is in it.
func matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}
