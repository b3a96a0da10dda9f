package python

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

var (
	// variant matches the decorators that tell functions of one name apart.
	variant = regexp.MustCompile(`\b(overload|setter|deleter|register)\b`)
	// laterExample leaves out the messages that only start like one.
	laterExample = regexp.MustCompile(`\n[ \t]*>>> \S`)
)

// testCode finds the docstrings that have examples.
func testCode(project engine.Tree, name string) engine.TestCode {
	code := engine.TestCode{Places: map[string]int{}, Slots: map[string]engine.TestSlot{}}
	text, _ := project.ReadFile(name) // A file that is gone has no tests.
	file, err := parser.Parse(name, text)
	if err != nil {
		return code
	}
	placeOf, seen := map[*pattern.Node]string{}, map[string]int{}
	file.Root.Walk(func(n *pattern.Node) bool {
		if first := firstStatement(n); first != nil {
			place := qualifiedName(n)
			seen[place]++
			place = fmt.Sprint(place, " ", seen[place])
			code.Places[place], code.Slots[place] = first.Start, slotAt(file.Root.Text, first)
			if isDocstring(first) {
				placeOf[first] = place
			}
		}
		place, isDoc := placeOf[n]
		switch {
		case isDoc && pyenv.HasExamples([]byte(n.Text)):
			// The product may read its docstrings, so their words stay.
			code.Ranges = append(code.Ranges, engine.TestRange{Start: n.Start, End: n.End, Places: []string{place}, StandIn: strings.ReplaceAll(n.Text, ">>>", "...")})
		// doctest may get any other text too, by way of __test__ or __doc__.
		case n.Is("string") && laterExample.MatchString(n.Text), n.Is("assignment") && strings.HasPrefix(n.Text, "__test__") && strings.Contains(n.Text, ">>>"):
			code.Ranges = append(code.Ranges, engine.TestRange{Start: n.Start, End: n.End})
		default:
			return true
		}
		return false
	})
	return code
}

// firstStatement returns that of a module, a class or a function, or nil.
func firstStatement(n *pattern.Node) *pattern.Node {
	if n.Is("function_definition", "class_definition") {
		n = n.Child("body")
	} else if n.Parent != nil {
		return nil
	}
	if n == nil || len(n.Named()) == 0 {
		return nil
	}
	return n.Named()[0]
}

func isDocstring(statement *pattern.Node) bool {
	return statement.Is("expression_statement") && statement.Children[0].Is("string", "concatenated_string")
}

func qualifiedName(n *pattern.Node) (name string) {
	for ; n != nil; n = n.Parent {
		switch {
		case n.Is("function_definition", "class_definition") && n.Child("name") != nil:
			name = "." + n.Child("name").Text + name
		case n.Is("decorated_definition") && n.Child("definition") != nil:
			name = variant.FindString(n.Slice(n.Start, n.Child("definition").Start)) + name
		}
	}
	return name
}

// slotAt says how a docstring takes the place of a first statement, or goes before it.
func slotAt(text string, first *pattern.Node) engine.TestSlot {
	if isDocstring(first) {
		return engine.TestSlot{End: first.End}
	}
	lead := strings.TrimPrefix(text[strings.LastIndexByte(text[:first.Start], '\n')+1:first.Start], "\ufeff")
	if strings.TrimSpace(lead) != "" {
		return engine.TestSlot{End: first.Start, Then: "; "}
	}
	return engine.TestSlot{End: first.Start, Then: "\n" + lead}
}
