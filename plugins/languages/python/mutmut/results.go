package mutmut

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
	binding "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/schema"
)

var python = sitter.NewLanguage(binding.Language())

// readResults adds the mutants of one file. mutmut records no positions: it
// writes a copy of a function for each mutant, and an exit code by the copy's name.
func readResults(findings *engine.Findings, suite engine.Suite, file string) error {
	generated := filepath.Join(suite.Path(), resultsFolder, file)
	text, err := os.ReadFile(generated + ".meta")
	if errors.Is(err, fs.ErrNotExist) {
		findings.Notes = append(findings.Notes, "mutmut made no mutants of "+file+".")
		return nil
	}
	var meta struct {
		ExitCodes map[string]*int `json:"exit_code_by_key"`
	}
	if err := cmp.Or(err, json.Unmarshal(text, &meta)); err != nil {
		return err
	}
	source, sourceErr := parse(filepath.Join(suite.Path(), file))
	copies, copiesErr := parse(generated)
	if err := errors.Join(sourceErr, copiesErr); err != nil {
		return err
	}

	file = path.Join(suite.Dir, file)
	findings.Comments[file] = source.Comments
	originals, mutated := functions(source), functions(copies)
	for _, key := range slices.Sorted(maps.Keys(meta.ExitCodes)) {
		mutant, err := locate(key[strings.LastIndexByte(key, '.')+1:], originals, mutated)
		if err != nil {
			return err
		}
		mutant.File = file
		mutant.Status, mutant.Reason = status(meta.ExitCodes[key])
		findings.Mutants = append(findings.Mutants, mutant)
	}
	return nil
}

func parse(file string) (*syntax.File, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return syntax.Parse(python, file, text)
}

// functions returns a file's functions and methods by their own names.
func functions(file *syntax.File) map[string][]*pattern.Node {
	found := map[string][]*pattern.Node{}
	file.Root.Walk(func(n *pattern.Node) bool {
		if n.Is("function_definition") {
			found[n.Child("name").Text] = append(found[n.Child("name").Text], n)
		}
		return !n.Is("function_definition")
	})
	return found
}

// locate finds the change that a copy makes. Its name is x_total__mutmut_3, or xǁCartǁtotal__mutmut_3.
func locate(copyName string, originals, copies map[string][]*pattern.Node) (schema.Mutant, error) {
	mangled := copyName[:max(0, strings.LastIndex(copyName, "__mutmut_"))]
	owners := strings.Split(strings.TrimPrefix(strings.TrimPrefix(mangled, "x_"), "xǁ"), "ǁ")
	mutated, unchanged := copies[copyName], copies[mangled+"__mutmut_orig"]
	for _, original := range originals[owners[len(owners)-1]] {
		head, tail := splitAtName(original)
		class := original.Inside("class_definition").Child("name")
		if len(mutated) == 0 || len(unchanged) == 0 || len(owners) > 1 != (class != nil) || class != nil && class.Text != owners[len(owners)-2] {
			continue
		}
		// A function's name may be defined twice, and mutmut keeps the last.
		if _, kept := splitAtName(unchanged[len(unchanged)-1]); kept != strings.ReplaceAll(tail, "\r\n", "\n") {
			continue
		}
		_, changed := splitAtName(mutated[len(mutated)-1])
		if strings.Contains(tail, "\r\n") {
			changed = strings.ReplaceAll(changed, "\n", "\r\n")
		}
		mutant := schema.Mutant{Function: strings.Join(owners, ".")}
		mutant.Start, mutant.End, mutant.Replacement = pattern.Change{Node: original, Text: head + changed}.Edit()
		mutant.Mutator, mutant.Class = classify(original, mutant)
		return mutant, nil
	}
	return schema.Mutant{}, fmt.Errorf("the source has no function for %s", copyName)
}

func splitAtName(function *pattern.Node) (head, tail string) {
	end := function.Child("name").End
	return function.Slice(function.Start, end), function.Slice(end, function.End)
}

// classify goes by the smallest node that holds the change.
func classify(n *pattern.Node, mutant schema.Mutant) (string, schema.Class) {
	n.Walk(func(below *pattern.Node) bool {
		holds := below.Start <= mutant.Start && mutant.End <= below.End
		if holds {
			n = below
		}
		return holds
	})
	isArgument := n.Parent.Is("argument_list", "keyword_argument")
	// What the whole node becomes counts: an argument that loses its `not` is still there.
	switch replacement := strings.TrimSpace(n.Slice(n.Start, mutant.Start) + mutant.Replacement + n.Slice(mutant.End, n.End)); {
	case isArgument && replacement == "None":
		return string(pattern.NullArgument), schema.Argument
	case n.Is("argument_list") || isArgument && (replacement == "" || n.Field == "name"):
		return string(pattern.DropArgument), schema.Argument
	case replacement != "None" && (n.Is("string") || n.Parent.Is("string", "string_content") && !n.Is("interpolation")):
		return string(pattern.String), schema.Text
	}
	return "mutmut", schema.Logic
}

func status(exitCode *int) (schema.MutantStatus, string) {
	if exitCode == nil {
		return schema.Pending, ""
	}
	switch *exitCode {
	case 0:
		return schema.Survived, ""
	case 1, 3:
		return schema.Killed, ""
	case 5, 33:
		return schema.NoCoverage, ""
	case 24, -24, 36, 152, 255:
		return schema.Timeout, ""
	case 34:
		return schema.Ignored, "mutmut skipped it"
	case 37:
		return schema.CompileError, "the type checker rejected it"
	}
	return schema.RuntimeError, fmt.Sprint("mutmut's run of the tests exited ", *exitCode)
}
