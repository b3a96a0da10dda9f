package python

import (
	"context"
	"unicode/utf8"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/python/internal/harness"
	"github.com/cupel/cupel/plugins/languages/python/internal/mutmutconfig"
	"github.com/cupel/cupel/plugins/languages/python/internal/suggest"
	"github.com/cupel/cupel/schema"
)

var grammar = syntax.Grammar{
	Dialect:  dialect,
	Parser:   func(string) *syntax.Parser { return parser },
	Coded:    coded,
	Skip:     skip,
	Allow:    allow,
	Flow:     control,
	Declares: declares,
}

func find(ctx context.Context, search engine.Search) (*engine.Findings, error) {
	return findIn(ctx, search, search.Suite.Workspace.Fs())
}

func findIn(ctx context.Context, search engine.Search, project afero.Fs) (*engine.Findings, error) {
	var notes []string
	var exits []schema.Exit
	found, err := grammar.FindIn(ctx, search, func(path string) ([]byte, error) {
		source, err := afero.ReadFile(project, path)
		if !utf8.Valid(source) {
			notes = append(notes, path+" is not UTF-8, and has no mutants.")
			exits = append(exits, schema.Exit{Kind: schema.ExitUnread, File: path, Reason: "it is not UTF-8"})
			return nil, err
		}
		return source, err
	})
	if err != nil {
		return nil, err
	}
	found.Notes, found.Exits = append(found.Notes, notes...), append(found.Exits, exits...)

	settings := &mutmutconfig.Settings{}
	if search.OwnSettings {
		if settings, err = mutmutconfig.Read(project, search.Suite.Dir); err != nil {
			return nil, err
		}
	}
	// Only the project's own Python can compile for itself, so the runner weaves.
	found.Weave = func(_ context.Context, numbers []int) (*engine.Weaving, error) {
		watched := watches(found.Sites, numbers)
		weaving := &engine.Weaving{Plan: numbers, Watches: watched, Bodies: bodies(found.Sites, numbers, len(found.Sites)+len(watched)+1)}
		weaving.Wire = harness.Wire(weaving, found.Mutants)
		weaving.Drive = suggest.Drive(weaving)
		return weaving, nil
	}
	return &found.Findings, spare(found, settings.SpareLines)
}

// declares names mutants after the outermost function, with its decorators, and its class.
func declares(n *pattern.Node) (string, syntax.Declaration) {
	declared := n
	if n.Is("decorated_definition") {
		declared = n.Child("definition")
	}
	switch {
	case n.Field == "definition":
	case declared.Is("function_definition") && n.Inside("function_definition") == nil:
		return declared.Child("name").Text, syntax.Function
	case declared.Is("class_definition") && n.Inside("function_definition") == nil:
		return declared.Child("name").Text, syntax.Type
	case n.Is("assignment") && n.Child("left").Is("identifier"):
		return n.Child("left").Text, syntax.Value
	}
	return "", syntax.None
}
