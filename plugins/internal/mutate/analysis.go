package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// A Request says what to mutate.
type Request struct {
	Session *engine.Session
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
	// LoggingCalls gives those of a language. It may be nil.
	LoggingCalls func(*engine.Language) []string
	// Locked overrides the project's own settings for other mutation tools.
	Locked bool
}

// An Analysis is the mutants of a world, before and after they are tested.
type Analysis struct {
	Request
	// Mutants are in the same order on every run.
	Mutants []*Mutant
	Sources map[string]schema.Source
	// Used are the mutators that were looked for.
	Used  []engine.Mutator
	Notes []string

	targets []*target
	scopes  []scope
	exits   []schema.Exit
	base    *Analysis
	crew    crew
	// judged counts the mutants of the executions that are under way.
	judged tally
	// judging runs while any of them is past its trace.
	judging stopwatch
}

// A Mutant is one that was found, with its place in lines.
type Mutant struct {
	schema.Mutant
	Line, EndLine int
	// FellBack says that it had to leave the fast path, and Cached that an earlier run judged it.
	FellBack, Cached bool
	// Took is how long a job spent on it, in the run that judged it.
	Took time.Duration

	target *target
	// source is the text of its file.
	source string
	// number is its place in its target's findings, from 1.
	number int
	// mark is reached where it can make a difference: its Watch's, else its number.
	mark int
	// killerID is that of the outermost test that killed it, or of what stood for one.
	killerID string
	// affected says that a change to other lines can have cost it its kill.
	affected bool
}

// Find lists the mutants. It runs no test. Close the analysis after use.
func Find(ctx context.Context, request Request) (*Analysis, error) {
	analysis := &Analysis{Request: request, Sources: map[string]schema.Source{}}
	err := analysis.divide()
	if err == nil {
		err = analysis.findAll(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, analysis.Close())
	}
	analysis.noteExits()
	return analysis, nil
}

// Close gives back the workspaces that the analysis still holds.
func (a *Analysis) Close() (err error) {
	for _, target := range a.targets {
		target.opened.Close()
		err = errors.Join(err, closeSuite(&target.search.Suite))
	}
	return err
}

// findAll searches the targets side by side, and takes in their mutants in order.
func (a *Analysis) findAll(ctx context.Context) error {
	failures := make([]error, len(a.targets))
	var searching sync.WaitGroup
	for i, target := range a.targets {
		searching.Go(func() { failures[i] = guarded(func() error { return a.find(ctx, target) }) })
	}
	searching.Wait()
	err := cmp.Or(failures...)
	for _, target := range a.targets {
		if a.Used = append(a.Used, target.search.Mutators...); err == nil && target.findings != nil {
			err = a.adopt(target)
		}
	}
	return err
}

func (a *Analysis) find(ctx context.Context, target *target) error {
	language := target.language
	mutators, err := a.Session.MutatorsOf(language, a.Mutators)
	if err != nil {
		return err
	}
	mutators = slices.DeleteFunc(mutators, func(m engine.Mutator) bool { return slices.Contains(a.Without, m.Address()) })
	target.search.Mutators, target.search.OwnSettings = mutators, !a.Locked
	target.search.SpareCalls = where(a.SpareCalls, func(call string) bool {
		return language.CheckRule != nil && language.CheckRule(engine.Rule{Match: call}) == nil
	})
	if a.LoggingCalls != nil {
		target.search.LoggingCalls = a.LoggingCalls(language)
	}
	if len(target.search.Files) == 0 {
		return nil
	}
	release, err := a.Session.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	if target.search.Suite, err = target.openSuite(ctx); err != nil {
		return err
	}
	target.findings, err = language.Find(ctx, target.search)
	return err
}

// adopt turns a target's findings into the analysis's mutants.
func (a *Analysis) adopt(target *target) error {
	a.Notes = append(a.Notes, target.findings.Notes...)
	files := map[string]*file{}
	var mutants []*Mutant
	for index, found := range target.findings.Mutants {
		if files[found.File] == nil {
			text, err := afero.ReadFile(target.search.Suite.Workspace.Fs(), found.File)
			if err != nil {
				return err
			}
			files[found.File] = newFile(string(text), target.findings.Comments[found.File])
			a.Sources[found.File] = schema.Source{Language: target.language.Name, Text: files[found.File].text}
		}
		file := files[found.File]
		if found.Start < 0 || found.Start > found.End || found.End > len(file.text) {
			return fmt.Errorf("%s gave a mutant outside %s", target.language.Name, found.File)
		}
		found.Status = cmp.Or(found.Status, schema.Pending)
		if file.isNew(found) {
			mutants = append(mutants, &Mutant{Mutant: found, target: target, source: file.text, number: index + 1, mark: index + 1})
		}
	}
	slices.SortStableFunc(mutants, func(a, b *Mutant) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start))
	})
	for _, mutant := range mutants {
		files[mutant.File].label(mutant)
	}
	equivalent := lo.Keyify(target.findings.Equivalent)
	a.Mutants = append(a.Mutants, where(mutants, func(mutant *Mutant) bool { return !lo.HasKey(equivalent, mutant.number) })...)
	return nil
}

// Export returns the chosen mutants as mutation.json holds them.
func (a *Analysis) Export(block string, chosen []*Mutant) *schema.Mutants {
	sets := map[*target]*schema.Mutants{}
	for _, target := range a.targets {
		sets[target] = &schema.Mutants{Sources: map[string]schema.Source{}, Tests: target.tests.list}
	}
	for _, mutant := range chosen {
		set := sets[mutant.target]
		mutant.Block = block
		set.Sources[mutant.File], set.List = a.Sources[mutant.File], append(set.List, mutant.Mutant)
	}
	return schema.JoinMutants(lo.Map(a.targets, func(target *target, _ int) *schema.Mutants { return sets[target] })...)
}

func (a *Analysis) say(format string, args ...any) {
	a.Session.Observer.Say(a.Address, fmt.Sprintf(format, args...))
}

// ByFunction groups mutants by file and function, in order of appearance.
func ByFunction(mutants []*Mutant) [][]*Mutant {
	return lo.PartitionBy(mutants, func(mutant *Mutant) [2]string { return [2]string{mutant.File, mutant.Function} })
}

// ByFile groups mutants by file, in order of appearance.
func ByFile(mutants []*Mutant) [][]*Mutant {
	return lo.PartitionBy(mutants, func(mutant *Mutant) string { return mutant.File })
}

func filesOf(mutants []*Mutant) []string {
	return lo.UniqMap(mutants, func(mutant *Mutant, _ int) string { return mutant.File })
}

// where returns, in a new list, the items that pass a check.
func where[T any, List ~[]T](items List, keep func(T) bool) List {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
