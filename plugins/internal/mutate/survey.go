// Package mutate finds a world's mutants and tests them. It knows no language:
// it holds what they all share, which is selection, order, limits and doubt.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// A Request says what to mutate.
type Request struct {
	*engine.Session
	// Address is the step that progress is shown for.
	Address string
	World   *engine.World
	Tests   []engine.Test
	// Include replaces the languages' own choice of files, unless it is nil.
	Include, Exclude []string
	// Only narrows the files further. It may be nil.
	Only func(file string) bool
	// Mutators are addresses; nil is all of them. Without takes some away.
	Mutators, Without []string
	SpareCalls        []string
	// Locked overrides the project's own settings for other mutation tools.
	Locked bool
}

// A Survey is the mutants of a world, before and after they are tested.
type Survey struct {
	Request
	// Mutants are in the same order on every run.
	Mutants []*Mutant
	Sources map[string]schema.Source
	// Used are the mutators that were looked for.
	Used  []engine.Mutator
	Notes []string

	areas []*area
	tests testNames
}

// A Mutant is one that was found, with its place in lines.
type Mutant struct {
	schema.Mutant
	Line, EndLine int
	// FellBack says that it had to leave the fast path, and Cached that an earlier run judged it.
	FellBack, Cached bool

	area *area
	// number is its place in its area's findings, from 1.
	number int
	// mark is reached where it can make a difference: its Watch's, else its number.
	mark int
	// suspect is the ID of the test that killed it, or of what stood for one.
	suspect string
}

// An area is the files of one language that one suite tests.
type area struct {
	test engine.Test
	// suite is the place of test among the request's.
	suite    int
	runner   *engine.Runner
	language *engine.Language
	search   engine.Search
	findings *engine.Findings
	// opened has the project's files that its processes have opened.
	opened world.OpenLog
	// setting is what its results depend on outside the project, once that has been worked out.
	setting []byte
	// collision is set once its tests are known to collide.
	collision *collision
	// lacksTests is set once a comparison has found that its suite is empty.
	lacksTests bool
}

// takeSuite hands over the workspace in which the mutants were found, if it is still there.
func (a *area) takeSuite() engine.Suite {
	suite := a.search.Suite
	a.search.Suite = engine.Suite{}
	return suite
}

// Find lists the mutants. It runs no test. Close the survey after use.
func Find(ctx context.Context, request Request) (*Survey, error) {
	survey := &Survey{Request: request, Sources: map[string]schema.Source{}}
	err := survey.divide()
	for _, area := range survey.areas {
		if err == nil {
			err = survey.search(ctx, area)
		}
	}
	if err != nil {
		return nil, errors.Join(err, survey.Close())
	}
	return survey, nil
}

// Close gives back the workspaces that the survey still holds.
func (s *Survey) Close() (err error) {
	for _, area := range s.areas {
		area.opened.Close()
		if workspace := area.search.Suite.Workspace; workspace != nil {
			err = errors.Join(err, workspace.Close())
		}
	}
	return err
}

func (s *Survey) search(ctx context.Context, area *area) error {
	mutators, err := s.MutatorsOf(area.language, s.Mutators)
	if err != nil {
		return err
	}
	mutators = slices.DeleteFunc(mutators, func(m engine.Mutator) bool { return slices.Contains(s.Without, m.Address()) })
	s.Used = append(s.Used, mutators...)
	area.search.Mutators, area.search.OwnSettings = mutators, !s.Locked
	area.search.SpareCalls = slices.DeleteFunc(slices.Clone(s.SpareCalls), func(call string) bool {
		return area.language.CheckRule == nil || area.language.CheckRule(engine.Rule{Match: call}) != nil
	})
	if len(area.search.Files) == 0 {
		return nil
	}
	release, err := s.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	if area.search.Suite, err = s.openSuite(ctx, area); err != nil {
		return err
	}
	if area.findings, err = area.language.Find(ctx, area.search); err != nil {
		return err
	}
	return s.adopt(area)
}

// mutantVariable lets a test know that it runs against mutants.
const mutantVariable = "MUTANT_UNDER_TEST=1"

func (s *Survey) openSuite(ctx context.Context, area *area) (engine.Suite, error) {
	workspace, err := s.Store.Checkout(ctx, s.World.Snapshot, len(s.World.Setup) > 0)
	if err != nil {
		return engine.Suite{}, err
	}
	area.opened.Watch(workspace)
	if err := s.Setup(ctx, s.World, workspace); err != nil {
		return engine.Suite{}, errors.Join(err, workspace.Close())
	}
	suite := s.Suite(area.test, workspace)
	suite.Mutating, suite.Environ = true, append(suite.Environ, mutantVariable)
	return suite, nil
}

// adopt turns an area's findings into the survey's mutants.
func (s *Survey) adopt(area *area) error {
	s.Notes = append(s.Notes, area.findings.Notes...)
	files := map[string]*file{}
	var mutants []*Mutant
	for index, found := range area.findings.Mutants {
		if files[found.File] == nil {
			text, err := readSource(area.search.Suite.Workspace, found.File)
			if err != nil {
				return err
			}
			files[found.File] = newFile(text, area.findings.Comments[found.File])
			s.Sources[found.File] = schema.Source{Language: area.language.Name, Text: text}
		}
		if found.Start < 0 || found.Start > found.End || found.End > len(files[found.File].text) {
			return fmt.Errorf("%s gave a mutant outside %s", area.language.Name, found.File)
		}
		found.Status = cmp.Or(found.Status, schema.Pending)
		if files[found.File].isNew(found) {
			mutants = append(mutants, &Mutant{Mutant: found, area: area, number: index + 1, mark: index + 1})
		}
	}
	slices.SortStableFunc(mutants, func(a, b *Mutant) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start))
	})
	for _, mutant := range mutants {
		files[mutant.File].label(mutant)
	}
	s.Mutants = append(s.Mutants, mutants...)
	return nil
}

func readSource(workspace *world.Workspace, name string) (string, error) {
	text, err := os.ReadFile(filepath.Join(workspace.Dir, name))
	return string(text), err
}

// Export returns the chosen mutants as mutation.json holds them.
func (s *Survey) Export(block string, chosen []*Mutant) *schema.Mutants {
	set := &schema.Mutants{Sources: map[string]schema.Source{}, Tests: s.tests.list}
	for _, mutant := range chosen {
		mutant.Block = block
		set.Sources[mutant.File], set.List = s.Sources[mutant.File], append(set.List, mutant.Mutant)
	}
	return schema.JoinMutants(set)
}
