package python

import (
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

// bodies marks the outermost functions of the files that have some mutants.
func bodies(sites []syntax.Site, numbers []int, firstMark int) []engine.Body {
	var all []engine.Body
	seen := map[*syntax.File]bool{}
	for _, number := range numbers {
		file := sites[number-1].File
		if seen[file] {
			continue
		}
		seen[file] = true
		file.Root.Walk(func(n *pattern.Node) bool {
			if !n.Is("function_definition") {
				return true
			}
			if !file.IsIntact(n) {
				return false
			}
			if start := hiddenFrom(n); start < n.End {
				all = append(all, engine.Body{File: file.Path, Start: start, End: n.End, Mark: firstMark + len(all)})
			}
			return false
		})
	}
	return all
}

// hiddenFrom returns where the code starts that shows only when a function runs. Its
// docstring can be read without that, and so can the yield that makes it a generator.
func hiddenFrom(function *pattern.Node) int {
	body := function.Child("body")
	for n := range body.All() {
		if n.Token && n.Is("yield") && n.Inside("function_definition", "lambda") == function {
			return n.End
		}
	}
	if first := firstStatement(function); isDocstring(first) {
		return first.End
	}
	return body.Start
}
