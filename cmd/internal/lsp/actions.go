package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/cupel/cupel/cmd/internal/watch"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// The commands take ids of mutants. The first takes none, and the second without any retests all survivors.
const (
	runCommand     = "cupel.run"
	retestCommand  = "cupel.retest"
	suggestCommand = "cupel.suggest"
)

// mostAccepts bounds the menu of one finding.
const mostAccepts = 5

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	actions := []protocol.CommandOrCodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	for _, mark := range s.marksIn(realPath(params.TextDocument.URI.FsPath())) {
		// The cursor is seldom on the very operator.
		if at := mark.diagnostic.Range; at.End.Line < params.Range.Start.Line || params.Range.End.Line < at.Start.Line {
			continue
		}
		add := func(verb string, mutant schema.Mutant) *protocol.CodeAction {
			title := valid(fmt.Sprintf("%s %s: %s", verb, mutant.ID, describeChange(summary.MutantAnswer(s.findings.all, mutant))))
			action := &protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{mark.diagnostic}}
			actions = append(actions, action)
			return action
		}
		first := mark.mutants[0]
		add("Retest", first).Command = command(retestCommand, idsOf(mark.mutants)...)
		add("Apply the suggested test for", first).Command = command(suggestCommand, first.ID)
		for _, mutant := range lo.Slice(mark.mutants, 0, mostAccepts) {
			policy := s.document(s.project.Policy)
			if text, ok := accept(policy, summary.MutantAnswer(s.findings.all, mutant)); ok {
				add("Accept", mutant).Edit = s.rewrite(map[string]string{s.project.Policy: text})
			}
		}
	}
	return actions, nil
}

func command(name string, ids ...string) protocol.Command {
	return protocol.Command{Title: name, Command: name, Arguments: lo.Map(ids, func(id string, _ int) protocol.LSPAny { return lo.Must(protocol.Marshal(id)) })}
}

// rewrite gives files new texts, by path, and makes those that are not there. It needs the mutex.
func (s *server) rewrite(texts map[string]string) *protocol.WorkspaceEdit {
	edit := &protocol.WorkspaceEdit{}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		old := s.document(path)
		if old == nil {
			old = newDocument(s.uriOf(path), "")
			edit.DocumentChanges = append(edit.DocumentChanges, &protocol.CreateFile{Kind: "create", URI: old.uri})
		}
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI, change.TextDocument.Version = old.uri, old.version
		for _, each := range old.editsTo(texts[path]) {
			change.Edits = append(change.Edits, &each)
		}
		edit.DocumentChanges = append(edit.DocumentChanges, change)
	}
	return edit
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	ids := make([]string, len(params.Arguments))
	for i, argument := range params.Arguments {
		if err := protocol.Unmarshal(argument, &ids[i]); err != nil || ids[i] == "" || strings.HasPrefix(ids[i], "-") {
			return nil, jsonrpc2.NewError(jsonrpc2.ErrInvalidParams.Code, params.Command+" takes the ids of mutants")
		}
	}
	switch {
	case params.Command == runCommand:
		offer(s.requests, watch.Request{Run: &watch.Pick{}})
	case params.Command == retestCommand:
		offer(s.requests, watch.Request{Run: &watch.Pick{Survivors: len(ids) == 0, Mutants: ids}})
	case params.Command == suggestCommand && len(ids) == 1:
		// Editors give up on a command that takes as long as a search.
		s.background.Go(func() {
			if err := s.applySuggestion(ids[0]); err != nil && s.alive.Err() == nil {
				s.tell(protocol.MessageTypeWarning, err.Error())
			}
		})
	default:
		return nil, jsonrpc2.NewError(jsonrpc2.ErrInvalidParams.Code, fmt.Sprintf("there is no command %s with %d arguments", params.Command, len(ids)))
	}
	return protocol.LSPAny("null"), ctx.Err()
}

// applySuggestion leaves the test unsaved, for the user to read.
func (s *server) applySuggestion(id string) error {
	searching := &progress{client: s.client, wanted: s.progress.wanted}
	searching.say(s.alive, "Looking for a test that kills "+id)
	defer searching.end(s.alive)
	files, err := s.project.Suggest(s.alive, id)
	if err != nil {
		return err
	}
	edit, err := s.suggestionEdit(files)
	if err != nil {
		return err
	}
	answer, err := s.client.ApplyEdit(s.alive, &protocol.ApplyWorkspaceEditParams{Label: new("A test for " + id), Edit: *edit})
	if err == nil && !answer.Applied {
		err = errors.New("the editor did not take the test. " + lo.FromPtr(answer.FailureReason))
	}
	if err == nil {
		s.tell(protocol.MessageTypeInfo, fmt.Sprintf("the test for %s is in %s. Read it, and save.", id, strings.Join(slices.Sorted(maps.Keys(files)), ", ")))
	}
	return err
}

func (s *server) suggestionEdit(files map[string]string) (*protocol.WorkspaceEdit, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	texts := lo.MapKeys(files, func(_, file string) string { return s.absolute(file) })
	for path := range texts {
		// The new text was made from the saved one.
		saved, _ := os.ReadFile(path)
		if open := s.open[path]; open != nil && strings.TrimSpace(open.text) != strings.TrimSpace(plain(string(saved))) {
			return nil, fmt.Errorf("the suggested test would undo your edits to %s: save it, and ask again", s.relative(path))
		}
	}
	return s.rewrite(texts), nil
}
