package mutation

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/suggest"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// SuggestOptions are those of `cupel suggest`.
type SuggestOptions struct {
	// IDs pick mutants by the start of their ids. Without any, tests are looked for all missed ones.
	IDs       []string
	TimeLimit time.Duration
	// Unconfined allows a search where the sandbox does not keep tests from the network and the user's files.
	Unconfined bool
}

func refuse(format string, args ...any) error {
	return &engine.UsageError{Message: fmt.Sprintf(format, args...)}
}

// A suggestion is one use of `cupel suggest`.
type suggestion struct {
	*engine.Session
	SuggestOptions
	results *engine.Results
	answer  *schema.SuggestAnswer
	edited  map[string][]byte
	kept    witnesses
	// searched counts the mutants for which a search could start, and failed says that one broke down.
	searched int
	failed   bool
}

// Suggest looks for tests that kill the missed mutants of the results in the session's output folder.
// It writes their patch there, and the results again with the witnesses.
func Suggest(ctx context.Context, session *engine.Session, results *engine.Results, options SuggestOptions) (*schema.SuggestAnswer, error) {
	deadline := time.Now().Add(options.TimeLimit)
	s := &suggestion{Session: session, SuggestOptions: options, results: results, kept: readWitnesses(session.Out)}
	s.answer = &schema.SuggestAnswer{Files: []schema.SuggestedFile{}, Tests: []schema.SuggestedTest{}, Mutants: []schema.MutantAnswer{}}
	wanted, err := s.wanted()
	if err != nil {
		return nil, err
	}
	blocks, err := mutantview.ReadBlocks(results)
	if err != nil {
		return nil, refuse("%v", err)
	}
	left := len(wanted)
	for _, result := range blocks {
		own := lo.Filter(wanted, func(mutant *schema.Mutant, _ int) bool { return mutant.Block == result.Name })
		if result.Suggested = nil; len(own) > 0 {
			share := time.Until(deadline) * time.Duration(len(own)) / time.Duration(left)
			if result.Suggested, err = s.searchBlock(ctx, result.Name, own, time.Now().Add(share)); err != nil {
				return nil, err
			}
			left -= len(own)
		}
		if err := results.SetStage(kind.Type, result.Name, result.Mutation); err != nil {
			return nil, err
		}
	}
	if len(wanted) > 0 && s.searched == 0 {
		return nil, refuse("%s", strings.Join(s.answer.Notes, " "))
	}
	if s.failed && len(s.answer.Tests) == 0 {
		return nil, errors.New(strings.Join(s.answer.Notes, "\n"))
	}
	return s.answer, s.write(wanted, blocks)
}

// wanted returns the mutants that the user asks for, or says why not.
func (s *suggestion) wanted() ([]*schema.Mutant, error) {
	all := s.results.Mutants
	for _, id := range s.IDs {
		named := pick(all, func(mutant schema.Mutant) bool { return id != "" && strings.HasPrefix(mutant.ID, id) })
		switch ids := lo.UniqMap(named, func(mutant *schema.Mutant, _ int) string { return mutant.ID }); {
		case len(ids) == 0:
			return nil, refuse("the last run has no mutant %q; survivors.md and report.html have the ids", id)
		case len(ids) > 1:
			return nil, refuse("%d mutants start with %q; give more of the id: %s", len(ids), id, clip.List(ids, 5))
		case !lo.SomeBy(named, func(mutant *schema.Mutant) bool { return mutant.Status.Missed() }):
			return nil, refuse("the mutant %s needs no test: its status is %s", ids[0], named[0].Status)
		}
	}
	wanted := pick(all, func(mutant schema.Mutant) bool {
		asked := slices.ContainsFunc(s.IDs, func(id string) bool { return strings.HasPrefix(mutant.ID, id) })
		return asked && mutant.Status.Missed() || len(s.IDs) == 0 && isWorthATest(mutant)
	})
	if len(wanted) == 0 && !slices.ContainsFunc(all.List, func(mutant schema.Mutant) bool { return mutant.Status.Detected() || mutant.Status.Missed() }) {
		return nil, refuse("the last run judged no mutant: mend what stopped it, and run `cupel run` again")
	}
	for file, hash := range s.kept.Patched {
		if text, _ := afero.ReadFile(s.Project, file); len(s.IDs) == 0 && s.kept.Run.Equal(s.results.Run.Started) && hashOf(text) == hash {
			return nil, refuse("the results are stale: %s has got the suggested tests since. Run `cupel run` again", file)
		}
	}
	return wanted, nil
}

func hashOf(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

func (s *suggestion) searchBlock(ctx context.Context, name string, wanted []*schema.Mutant, deadline time.Time) (_ *schema.Suggested, err error) {
	declared := s.Policy.Block(kind.Type + "." + name)
	if declared == nil {
		return nil, refuse("the results are stale: the policy has no block %s.%s. Run `cupel run` again", kind.Type, name)
	}
	b, err := decode(&engine.Call{Session: s.Session, Block: declared})
	if err != nil {
		return nil, err
	}
	if b.Engine != native {
		s.answer.Notes = append(s.answer.Notes, fmt.Sprintf("cupel suggests tests only for its own mutants, and %s uses %s.", declared.Address, b.Engine))
		return nil, nil
	}
	b.Since = ""
	found, err := b.search(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, found.Close()) }()
	today := lo.KeyBy(found.Mutants, func(mutant *mutate.Mutant) string { return mutant.ID })
	for _, mutant := range wanted {
		if text, _ := found.World.Snapshot.ReadFile(mutant.File); string(text) != s.results.Mutants.Sources[mutant.File].Text {
			return nil, refuse("the results are stale: %s has changed since the run. Run `cupel run` again", mutant.File)
		}
	}
	gone := lo.Filter(wanted, func(mutant *schema.Mutant, _ int) bool { return today[mutant.ID] == nil })
	if len(gone) > 0 {
		s.answer.Notes = append(s.answer.Notes, fmt.Sprintf("The results are stale: today's policy does not make %s. Run `cupel run` again.",
			clip.List(lo.Map(gone, func(mutant *schema.Mutant, _ int) string { return mutant.ID }), 3)))
	}
	if code := codeOf(s.Plugins, found.World.Snapshot); code != s.kept.Code || s.kept.Found == nil || s.kept.Weak == nil {
		s.kept.Code, s.kept.Found, s.kept.Weak = code, map[string]string{}, map[string]bool{}
	}
	request := suggest.Request{Analysis: found.Analysis, Deadline: deadline, Unconfined: s.Unconfined, Edited: s.edited}
	result, suggested, err := suggestFor(ctx, request, s.results.Mutants, wanted)
	if errors.Is(err, suggest.ErrUnconfined) {
		return nil, refuse("%v. It needs isolation by namespaces, with a private network and no `writable` folder: `cupel doctor` says what this system gives. "+
			"With --unconfined it runs anyway", err)
	}
	if err != nil {
		return nil, err
	}
	s.edited, s.searched, s.failed = result.Files, s.searched+result.Searched, s.failed || result.Failed
	s.answer.Tests, s.answer.Notes = append(s.answer.Tests, result.Tests...), append(s.answer.Notes, result.Notes...)
	return suggested, nil
}

func (s *suggestion) write(wanted []*schema.Mutant, blocks []*mutantview.Block) error {
	s.kept.Run, s.kept.Patched = s.results.Run.Started, lo.MapValues(s.edited, func(text []byte, _ string) string { return hashOf(text) })
	for _, mutant := range wanted {
		if s.answer.Mutants = append(s.answer.Mutants, summary.MutantAnswer(s.results.Mutants, *mutant)); mutant.Witness != "" || mutant.LikelyEquivalent {
			s.kept.Found[mutant.ID], s.kept.Weak[mutant.ID] = mutant.Witness, mutant.WeakWitness
		}
	}
	for _, file := range slices.Sorted(maps.Keys(s.edited)) {
		s.answer.Files = append(s.answer.Files, schema.SuggestedFile{Path: file, Text: string(s.edited[file])})
	}
	kept, err := json.Marshal(s.kept)
	if err != nil {
		return err
	}
	files := map[string][]byte{witnessesFile: kept}
	if patch := filepath.Join(s.Out, suggest.PatchFile); len(s.edited) > 0 {
		s.answer.Patch, files[suggest.PatchFile] = patch, patchOf(blocks)
	} else if err := os.Remove(patch); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Another run may have ended meanwhile, whose results are newer.
	if now, err := engine.ReadResults(afero.NewOsFs(), s.Out); err == nil && !now.Run.Started.Equal(s.results.Run.Started) {
		return s.WriteOutput(files)
	}
	return s.Rewrite(s.results, files)
}
