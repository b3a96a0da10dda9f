package javascript

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// A branch is a site's text with one mutant in it.
type branch struct {
	number int
	text   string
}

// weave puts each mutant behind a switch. An expression becomes
//
//	(__cupel(7) ? (a - b) : (a + b))
//
// and a statement the same with `if`. No function is added, so `this`, `await`
// and `yield` keep their meaning, and no line moves.
func weave(found *syntax.Found, numbers []int) *engine.Weaving {
	weaving := &engine.Weaving{Files: map[string][]byte{}, Watches: map[int]engine.Watch{}, Plan: nodejs.Plan{Numbers: numbers}}
	lastMark, chosen := len(found.Sites), found.ByFile(numbers)
	for _, file := range found.Files {
		if len(chosen[file]) == 0 {
			continue
		}
		f := newFileWeaver(found, file, chosen[file])
		sound, weavable := found.Sound(file, f.placed, func(numbers []int) [][]byte {
			trial := &engine.Weaving{Files: map[string][]byte{}, Watches: map[int]engine.Watch{}}
			f.weave(trial, numbers, lastMark)
			return [][]byte{trial.Files[file.Path]}
		})
		weaving.Alone = append(weaving.Alone, syntax.Without(chosen[file], sound)...)
		if weavable {
			lastMark = f.weave(weaving, sound, lastMark)
		}
	}
	return weaving
}

// A fileWeaver weaves one file.
type fileWeaver struct {
	file   *syntax.File
	sites  []syntax.Site
	static []*node
	// placed are the mutants that have a place for a switch. Each has it in places, and its branch in texts.
	placed []int
	places map[int]*node
	texts  map[int]string
	// watchers has those of them that can be compared with the original.
	watchers map[int]watcher
}

func newFileWeaver(found *syntax.Found, file *syntax.File, numbers []int) *fileWeaver {
	f := &fileWeaver{file: file, sites: found.Sites, static: staticCode(file), places: map[int]*node{}, texts: map[int]string{}, watchers: map[int]watcher{}}
	for _, number := range numbers {
		site := f.sites[number-1]
		at := siteOf(site.Change)
		if at == nil || slices.ContainsFunc(f.static, overlapping(at)) {
			continue
		}
		if text, ok := branchText(site, at); ok {
			f.placed, f.places[number], f.texts[number] = append(f.placed, number), at, text
			if watching, ok := watcherOf(site, at); ok && !slices.ContainsFunc(f.static, overlapping(watching.at)) {
				f.watchers[number] = watching
			}
		}
	}
	return f
}

// weave adds the file to a weaving, with some of the placed mutants. It returns the last mark that is then taken.
func (f *fileWeaver) weave(weaving *engine.Weaving, numbers []int, lastMark int) int {
	w := writer{branches: map[*node][]branch{}, watchers: map[*node][]watcher{}, entries: map[*node]int{}, static: f.static}
	for _, number := range numbers {
		at := f.places[number]
		w.branches[at] = append(w.branches[at], branch{number, f.texts[number]})
		if next, ok := f.watchers[number]; ok {
			lastMark++
			next.number, next.mark = number, lastMark
			w.watchers[next.at] = append(w.watchers[next.at], next)
			weaving.Watches[number] = engine.Watch{Mark: lastMark, Condition: differsWhen(f.sites[number-1].Change)}
		}
	}
	for _, body := range outermostBodies(f.file.Root, w.branches, f.static) {
		lastMark++
		w.entries[body] = lastMark
		weaving.Bodies = append(weaving.Bodies, engine.Body{File: f.file.Path, Start: body.Start, End: body.End, Mark: lastMark})
	}
	w.write(f.file.Root)
	weaving.Files[f.file.Path] = []byte(w.String())
	return lastMark
}

// changed returns the text of a node that holds a mutant.
func changed(site syntax.Site, at *node) string {
	return at.Slice(at.Start, site.Node.Start) + site.Text + at.Slice(site.Node.End, at.End)
}

// branchText returns a site with its mutant in place, on one line.
func branchText(site syntax.Site, at *node) (string, bool) {
	text := changed(site, at)
	if isPlain(site, text) {
		return text, true
	}
	open, shut := "(", "\n)"
	if isStatement(at) {
		open, shut = "{", "\n}"
	}
	parsed, err := parserFor(site.File.Path).Parse("", []byte(open+text+shut))
	if err != nil || len(parsed.Errors) > 0 || !isContained(site.Change, at, parsed.Root) {
		return "", false
	}
	return strings.TrimSuffix(oneLine(parsed.Root), ";"), true
}

func oneLine(n *node) string {
	w := writer{oneLine: true}
	w.write(n)
	return w.String()
}

// isPlain spares the parser a built-in's text that has no line break, comment or loop.
func isPlain(site syntax.Site, text string) bool {
	return !site.Mutator.Custom() && !strings.ContainsAny(text, "\r\n") &&
		!strings.Contains(text, "//") && !strings.Contains(text, "for") && !strings.Contains(text, "while")
}
