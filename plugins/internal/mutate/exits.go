package mutate

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// Exits returns what stays out of the analysis: code, and the tests of the suites that have run.
func (a *Analysis) Exits() (exits []schema.Exit) {
	// An outside tool may mutate what cupel's own search leaves alone.
	mutated := filesOf(a.Mutants)
	exits = where(a.exits, func(exit schema.Exit) bool {
		return exit.Kind != schema.ExitGenerated || !slices.Contains(mutated, exit.File)
	})
	for _, target := range a.targets {
		exits = append(exits, a.testExits(target)...)
	}
	return exits
}

// Base returns the analysis that this one was compared with, or nil.
func (a *Analysis) Base() *Analysis { return a.base }

// noteExits keeps the exits of cupel's own search, whose mutants an outside tool may replace.
func (a *Analysis) noteExits() {
	var last *Mutant
	for _, mutant := range a.Mutants {
		switch {
		case mutant.Status != schema.Ignored:
			// A line's mutants come in the order of their columns, among those of lines around it.
			if last != nil && mutant.Line > last.Line {
				last = nil
			}
			continue
		case last != nil && last.File == mutant.File && last.Function == mutant.Function && last.Reason == mutant.Reason:
			a.exits[len(a.exits)-1].Mutants++
		default:
			a.exits = append(a.exits, schema.Exit{Kind: schema.ExitIgnored, File: mutant.File, Line: mutant.Line, Name: mutant.Function, Reason: mutant.Reason, Mutants: 1})
		}
		last = mutant
	}
	for _, target := range a.targets {
		if target.findings != nil {
			a.exits = append(a.exits, target.findings.Exits...)
		}
	}
	a.exits = append(a.exits, a.linkExits()...)
}

// linkExits finds the links in scope that lead to code which is not.
func (a *Analysis) linkExits() (exits []schema.Exit) {
	for _, entry := range a.World.Snapshot.Entries {
		if entry.Link == "" || entry.Installed {
			continue
		}
		behind := a.behind(entry.Path)
		if slices.ContainsFunc(slices.Collect(maps.Keys(behind)), func(name string) bool { return a.wants(name) && !a.wants(behind[name]) }) {
			exits = append(exits, schema.Exit{Kind: schema.ExitLink, File: entry.Path, Reason: "it links to " + entry.Link + ", which is not mutated"})
		}
	}
	return exits
}

// mostLinked bounds the search for code behind a link to a folder.
const mostLinked = 10_000

// behind has the files that a link shows, by their path through it. The value is a file's
// own path, or empty if it is outside the project or installed.
func (a *Analysis) behind(link string) map[string]string {
	files := map[string]string{}
	start, err := filepath.EvalSymlinks(filepath.Join(a.Session.Root, filepath.FromSlash(link)))
	if err != nil {
		return nil
	}
	_ = filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		own, _ := filepath.Rel(a.Session.Root, file)
		own = filepath.ToSlash(own)
		if known, inside := a.World.Snapshot.Entry(own); !inside || known.Installed {
			own = ""
		}
		files[path.Join(link, strings.ReplaceAll(strings.TrimPrefix(file, start), string(os.PathSeparator), "/"))] = own
		if len(files) >= mostLinked {
			return filepath.SkipAll
		}
		return nil
	})
	return files
}

// A scope is the files of one language that one suite is to mutate.
type scope struct {
	language *engine.Language
	wanted   func(file string) bool
}

func (a *Analysis) wants(file string) bool {
	language := a.Session.Plugins.LanguageOf(file)
	return language != nil && slices.ContainsFunc(a.scopes, func(s scope) bool { return s.language == language && s.wanted(file) })
}
