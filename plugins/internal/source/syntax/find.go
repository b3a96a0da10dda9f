package syntax

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/flow"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/schema"
)

// A Grammar describes a language to the search for mutants.
type Grammar struct {
	Dialect *pattern.Dialect
	// Parser returns the parser for a file.
	Parser func(path string) *Parser
	// Coded has the built-in mutators that are code. Each sees every node, and its
	// changes need only Node and Text. A mutator may have both rules and code.
	Coded map[pattern.Name]func(*pattern.Node) []pattern.Change
	// Skip leaves out a node and all below it, such as a type annotation, or the
	// root of a generated file. It may be nil.
	Skip func(*pattern.Node) bool
	// Allow vetoes a change, such as one that can't compile. It may be nil.
	Allow func(pattern.Change) bool
	// Flow finds the mutants that change nothing, or only logging. It may be nil.
	Flow *flow.Language
	// Declares returns the name that a node declares, if any, and what it is.
	Declares func(*pattern.Node) (string, Declaration)
}

// Found is the result of a search. The language adds Weave to its Findings, and
// marks the mutants that its own comments and settings spare.
type Found struct {
	engine.Findings
	// Sites has the place of each mutant, at the same index.
	Sites []Site
	// Files are all that were parsed, in order.
	Files []*File
}

// A Site is a mutant as a change to a whole expression or statement.
type Site struct {
	File *File
	pattern.Change
}

// Find reads the files of a search from its workspace, and finds their mutants.
func (g *Grammar) Find(ctx context.Context, search engine.Search) (*Found, error) {
	return g.FindIn(ctx, search, func(path string) ([]byte, error) {
		return os.ReadFile(filepath.Join(search.Suite.Workspace.Dir, filepath.FromSlash(path)))
	})
}

// FindIn is Find with another source of files.
func (g *Grammar) FindIn(ctx context.Context, search engine.Search, read func(path string) ([]byte, error)) (*Found, error) {
	rules, err := g.Dialect.Compile(search.Mutators, search.SpareCalls)
	if err != nil {
		return nil, err
	}
	w := walker{Grammar: g, rules: rules, found: &Found{}}
	w.found.Comments = map[string][][2]int{}
	for _, mutator := range search.Mutators {
		if code := g.Coded[pattern.Name(mutator.Name)]; code != nil {
			w.coded = append(w.coded, coded{mutator, code})
		}
	}
	logging := flow.CompileLogging(g.Dialect, search.LoggingCalls)
	for _, path := range search.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		source, err := read(path)
		if err != nil {
			return nil, err
		}
		if w.file, err = g.Parser(path).Parse(path, source); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if err := w.file.Root.CheckDepth(); err != nil {
			w.found.Notes = append(w.found.Notes, fmt.Sprintf("%s: %v.", path, err))
			w.found.Exits = append(w.found.Exits, schema.Exit{Kind: schema.ExitUnread, File: path, Reason: err.Error()})
			continue
		}
		if g.Skip != nil && g.Skip(w.file.Root) {
			w.found.Exits = append(w.found.Exits, schema.Exit{Kind: schema.ExitGenerated, File: path, Reason: "it says that it is generated"})
		}
		w.found.Files = append(w.found.Files, w.file)
		w.found.Comments[path] = w.file.Comments
		w.markBroken()
		if w.analysis = nil; g.Flow != nil && len(w.file.Errors) == 0 {
			w.analysis = g.Flow.Analyze(logging)
		}
		w.walk(w.file.Root, moduleScope)
	}
	return w.found, nil
}

// ClassLogging is for a language whose Flow can only tell logging from other code.
func (f *Found) ClassLogging(language *flow.Language, calls []string) {
	analysis := language.Analyze(flow.CompileLogging(language.Dialect, calls))
	for i, site := range f.Sites {
		if len(site.File.Errors) == 0 && analysis.OnlyLogs(site.Change) {
			f.Mutants[i].Class = schema.Logging
		}
	}
}

type coded struct {
	mutator engine.Mutator
	changes func(*pattern.Node) []pattern.Change
}

type walker struct {
	*Grammar
	rules  *pattern.Rules
	coded  []coded
	found  *Found
	file   *File
	broken map[*pattern.Node]bool
	// analysis is nil for a file that did not parse in full.
	analysis *flow.Analysis
}

func (w *walker) walk(n *pattern.Node, in scope) {
	if n.Token || w.broken[n] || w.Skip != nil && w.Skip(n) || w.rules.Spares(n) {
		return
	}
	in = in.enter(w.Declares(n))
	for _, change := range w.rules.At(n) {
		w.add(change, in)
	}
	for _, code := range w.coded {
		for _, change := range code.changes(n) {
			change.Mutator = code.mutator
			// Code may change a node below the one that it was shown.
			if change.Node == n || !w.broken[change.Node] && !w.rules.Spares(change.Node) {
				w.add(change, in)
			}
		}
	}
	for _, child := range n.Children {
		w.walk(child, in)
	}
}

func (w *walker) add(change pattern.Change, in scope) {
	if change.Text == change.Node.Text || w.Allow != nil && !w.Allow(change) {
		return
	}
	start, end, replacement := change.Edit()
	w.found.Sites = append(w.found.Sites, Site{w.file, change})
	w.found.Mutants = append(w.found.Mutants, schema.Mutant{
		File: w.file.Path, Start: start, End: end, Replacement: replacement,
		Mutator: change.Mutator.Name, Class: change.Mutator.Class, Function: in.name,
	})
	if w.analysis != nil {
		w.analysis.Label(&w.found.Findings, change)
	}
}

// markBroken widens each error to its statement, but never over statements or
// functions that did parse, and names these regions in the notes.
func (w *walker) markBroken() {
	sound := func(n *pattern.Node) bool {
		_, sort := w.Declares(n)
		return sort == Function || w.Dialect.Statement(n)
	}
	w.broken = map[*pattern.Node]bool{}
	for _, region := range w.file.Errors {
		for region.Parent != nil && !w.Dialect.Statement(region) && !slices.ContainsFunc(region.Parent.Children, sound) {
			region = region.Parent
		}
		if w.broken[region] {
			continue
		}
		w.broken[region], w.file.Broken = true, append(w.file.Broken, region)
		first, last := w.file.Line(region.Start), w.file.Line(max(region.Start, region.End-1))
		note := fmt.Sprintf("%s: lines %d to %d do not parse, and have no mutants.", w.file.Path, first, last)
		if first == last {
			note = fmt.Sprintf("%s: line %d does not parse, and that code has no mutants.", w.file.Path, first)
		}
		if !slices.Contains(w.found.Notes, note) {
			w.found.Notes = append(w.found.Notes, note)
			w.found.Exits = append(w.found.Exits, schema.Exit{Kind: schema.ExitUnread, File: w.file.Path, Line: first, Reason: "it does not parse"})
		}
	}
}
