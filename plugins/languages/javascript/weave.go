package javascript

import (
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/nodejs"
	"github.com/cupel/cupel/plugins/internal/syntax"
)

// A branch is a site's text with one mutant in it.
type branch struct {
	number int
	text   string
	// mark is that of its Watch, or zero.
	mark int
}

// weave puts each mutant behind a switch. An expression becomes
//
//	(__cupel(7) ? (a - b) : (a + b))
//
// and a statement the same with `if`. No function is added, so `this`, `await`
// and `yield` keep their meaning, and no line moves.
func weave(sites []syntax.Site, numbers []int) *engine.Weaving {
	weaving := &engine.Weaving{Files: map[string][]byte{}, Watches: map[int]engine.Watch{}, Plan: nodejs.Plan{Numbers: numbers}}
	lastMark := len(sites)
	var files []*syntax.File
	branches := map[*syntax.File]map[*node][]branch{}
	for _, number := range numbers {
		site := sites[number-1]
		at := siteOf(site.Change)
		text, ok := branchText(site, at)
		if !ok {
			weaving.Alone = append(weaving.Alone, number)
			continue
		}
		if branches[site.File] == nil {
			branches[site.File], files = map[*node][]branch{}, append(files, site.File)
		}
		next := branch{number: number, text: text}
		if canWatch(site.Change, at) {
			lastMark++
			next.mark, weaving.Watches[number] = lastMark, engine.Watch{Mark: lastMark, Condition: differsWhen(site.Change)}
		}
		branches[site.File][at] = append(branches[site.File][at], next)
	}
	for _, file := range files {
		w := writer{branches: branches[file], entries: map[*node]int{}}
		for _, body := range outermostBodies(file.Root, w.branches) {
			lastMark++
			w.entries[body] = lastMark
			weaving.Bodies = append(weaving.Bodies, engine.Body{File: file.Path, Start: body.Start, End: body.End, Mark: lastMark})
		}
		w.write(file.Root)
		weaving.Files[file.Path] = []byte(w.String())
	}
	return weaving
}

// branchText returns a site with its mutant in place, on one line.
func branchText(site syntax.Site, at *node) (string, bool) {
	if at == nil {
		return "", false
	}
	text := at.Slice(at.Start, site.Node.Start) + site.Text + at.Slice(site.Node.End, at.End)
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
