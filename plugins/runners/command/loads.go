package command

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/loads"
)

var (
	interpreter = regexp.MustCompile(`^((ba|da|z|k)?sh|source|\.|python[\d.]*|node|tsx|php[\d.]*|ruby|perl|pwsh|lua|Rscript)$`)
	launcher    = regexp.MustCompile(`^([;&|]+|env|exec|time|nice|run|-c|-exec|\w+=.*)$`)
	// taskFiles has the files in which each task runner finds its commands.
	taskFiles = map[string][]string{
		"make": {"GNUmakefile", "makefile", "Makefile"}, "just": {"justfile", "Justfile"}, "task": {"Taskfile.yml", "Taskfile.yaml"},
		"rake": {"Rakefile"}, "tox": {"tox.ini"}, "nox": {"noxfile.py"},
	}
	makeRule = regexp.MustCompile(`(?m)^([^\s:=#][^:=\n]*):([^=\n].*)?((?:\n[\t ].*)*)`)
)

// loaded returns the scripts that a suite's command starts, whatever its runner. What
// those start in turn may be the product.
func loaded(tree engine.Tree, test engine.Test) []string {
	set := loads.New(tree, test)
	words := set.Words()
	addScripts(set, words)
	for i, word := range words {
		names := taskFiles[path.Base(word)]
		if names != nil {
			names = append(loads.Values(words[i:], "-f", "--file"), names...)
		}
		for _, name := range names {
			if file := set.Add(name); file != "" {
				addRecipes(set, set.Text(file), words[i+1:])
				break
			}
		}
	}
	return set.Files()
}

// addScripts adds each word that stands where a program, or an interpreter's script, does.
func addScripts(set *loads.Set, words []string) {
	starts := true
	for _, word := range words {
		word = strings.TrimPrefix(word, "-exec=")
		switch {
		case launcher.MatchString(word) || interpreter.MatchString(path.Base(word)):
			starts = starts || !strings.Contains(word, "=")
		case starts && !strings.HasPrefix(word, "-"):
			set.Add(word)
			starts = false
		}
	}
}

// addRecipes adds the scripts of the named targets. Their prerequisites build the product.
func addRecipes(set *loads.Set, makefile string, targets []string) {
	for _, rule := range makeRule.FindAllStringSubmatch(makefile, -1) {
		if slices.ContainsFunc(strings.Fields(rule[1]), func(target string) bool { return slices.Contains(targets, target) }) {
			for line := range strings.Lines(rule[3]) {
				addScripts(set, loads.Split(strings.TrimLeft(line, "\t @-")))
			}
		}
	}
}
