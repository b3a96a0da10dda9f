package nodejs

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	sitter "github.com/tree-sitter/go-tree-sitter"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

var (
	grammarTS  = sitter.NewLanguage(typescript.LanguageTypescript())
	grammarTSX = sitter.NewLanguage(typescript.LanguageTSX())
)

// Grammar returns the parser for a file. That of TSX reads JavaScript too, but
// not TypeScript's <T>value.
func Grammar(file string) *sitter.Language {
	switch path.Ext(file) {
	case ".ts", ".cts", ".mts", ".vue", ".svelte":
		return grammarTS
	}
	return grammarTSX
}

// addEndLines widens each test's line to the call that declares it.
func addEndLines(root string, tests []engine.TestResult) {
	spans := map[string]map[int][2]int{}
	for i := range tests {
		test := &tests[i]
		if test.Line == 0 {
			continue
		}
		if spans[test.File] == nil {
			source, _ := os.ReadFile(filepath.Join(root, filepath.FromSlash(test.File)))
			spans[test.File] = callSpans(test.File, source)
		}
		if span, ok := spans[test.File][test.Line]; ok {
			test.Line, test.EndLine = span[0], span[1]
		}
	}
}

// callSpans gives the first and last line of calls that take a function, by the
// lines at which a framework may place them: `test.each(rows)(...)` has two.
func callSpans(name string, source []byte) map[int][2]int {
	spans := map[int][2]int{}
	file, err := syntax.Parse(Grammar(name), name, source)
	if err != nil {
		return spans
	}
	for n := range file.Root.All() {
		if arguments := n.Child("arguments"); n.Is("call_expression") && slices.ContainsFunc(arguments.Named(), isFunction) {
			for _, at := range []int{file.Line(n.Start), file.Line(arguments.Start)} {
				if _, taken := spans[at]; !taken {
					spans[at] = [2]int{file.Line(n.Start), file.Line(n.End - 1)}
				}
			}
		}
	}
	return spans
}

func isFunction(n *pattern.Node) bool { return n.Is("arrow_function", "function_expression") }
