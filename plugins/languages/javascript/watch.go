package javascript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

// maxWatched bounds the text that a watch repeats.
const maxWatched = 200

// oftenSame are the mutators that often leave the value of their own site as it was.
// The others are watched only in a wider expression, which may hide their change.
var oftenSame = []pattern.Name{
	pattern.Arithmetic, pattern.Bitwise, pattern.Boundary, pattern.Logical, pattern.Condition, pattern.ReturnValue, pattern.Fallback,
	pattern.SwapCall, pattern.UnwrapCall, pattern.DropArgument,
}

// A watcher compares one mutant with the original, in a traced run.
type watcher struct {
	number, mark int
	// at is the expression that is compared, and text the inert form of it with the mutant.
	at   *node
	text string
}

// watcherOf returns false for a mutant that is sure to differ, or that can't be compared.
func watcherOf(site syntax.Site, place *node) (watcher, bool) {
	if site.Mutator.Custom() || !isExpression(place) || isReactive(site.File.Path) {
		return watcher{}, false
	}
	at := place
	// A survivor's reason says what no test has, which must be true of the site itself.
	if differsWhen(site.Change) == "" {
		at = widest(place)
	}
	alwaysDiffers := bare(at) == bare(place) && (isLiteral(bare(at)) || !slices.Contains(oftenSame, pattern.Name(site.Mutator.Name)))
	if alwaysDiffers || len(at.Text) > maxWatched || inert(at).never {
		return watcher{}, false
	}
	parsed, err := parserFor(site.File.Path).Parse("", []byte("("+changed(site, at)+"\n)"))
	if err != nil || len(parsed.Errors) > 0 {
		return watcher{}, false
	}
	mutated := inert(parsed.Root.Children[0].Children[0])
	return watcher{at: at, text: mutated.text}, !mutated.never
}

// widest returns the largest expression around a site that can always be evaluated again.
func widest(site *node) *node {
	for n := site.Parent; len(n.Text) <= maxWatched; n = n.Parent {
		// A call decides for its arguments and for the method that it names.
		if n.Is("arguments") || n.Is("member_expression") && n.Field == "function" {
			continue
		}
		if !isExpression(n) || inert(n).partial {
			break
		}
		if isValue(n, strings.Contains(n.Text, "?.")) {
			site = n
		}
	}
	return site
}

// watchCall returns the call that compares an expression's watched mutants, and a comma.
func watchCall(at *node, watchers []watcher) string {
	if len(watchers) == 0 {
		return ""
	}
	mutants := ""
	for _, w := range watchers {
		mutants += fmt.Sprintf(",[%d,%d,%s=>%s]", w.number, w.mark, tools, w.text)
	}
	// Old loaders and bundlers, such as esm and webpack 4, can't parse `?.`.
	return fmt.Sprintf("%[1]s.watch&&%[1]s.watch(%t,%s=>%s%s),", nodejs.Runtime, isCondition(at), tools, inert(at).text, mutants)
}

// isCondition reports whether only the truth of an expression counts.
func isCondition(n *node) bool {
	switch parent := n.Parent; {
	case n.Field == "condition":
		return true
	case parent.Is("parenthesized_expression"), isShortCircuit(parent) && parent.Operator() != "??":
		return isCondition(parent)
	default:
		return parent.Is("unary_expression") && parent.Operator() == "!"
	}
}

// differsWhen says what must hold for a change to matter, where that is short.
func differsWhen(c change) string {
	n := c.Node
	switch {
	case pattern.Name(c.Mutator.Name) == pattern.Boundary:
		return oneLine(n.Child("left")) + " === " + oneLine(n.Child("right"))
	case !slices.Contains(oftenSame, pattern.Name(c.Mutator.Name)):
	case c.Text == "false":
		return oneLine(n)
	case c.Text == "true":
		return "!(" + oneLine(n) + ")"
	}
	return ""
}
