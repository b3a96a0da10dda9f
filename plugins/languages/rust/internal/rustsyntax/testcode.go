package rustsyntax

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/syntax"
)

var (
	// MayHaveExamples matches the text of a file with a documentation test, and MayHaveTests that of one with any test.
	MayHaveExamples = regexp.MustCompile("(?m)^\\s*(//[/!]|\\*)? *(```|~~~)|//[/!]\\s*\\n\\s*//[/!] {5}")
	MayHaveTests    = regexp.MustCompile(`#\[(\w+::)*(test|rstest|test_case|quickcheck|proptest)\b|` + MayHaveExamples.String())

	docComment = regexp.MustCompile(`^(///([^/]|$)|//!|/\*\*[^*/]|/\*!)`)
	// hasExample matches a fence, or an indented line after an empty one.
	hasExample = regexp.MustCompile("```|~~~|//[/!]\\s*\\n\\s*//[/!] {5}")
)

// A sorter finds the test code of one file.
type sorter struct {
	engine.TestCode
	text string
	// docs are the runs of documentation comments that no item has claimed yet.
	docs [][2]int
}

func testCode(file *syntax.File, tests []Test) engine.TestCode {
	if IsTestOnly(file.Root) {
		return engine.TestCode{Whole: true}
	}
	s := &sorter{TestCode: engine.TestCode{Places: map[string]int{}}, text: file.Root.Text}
	for _, comment := range file.Comments {
		last := len(s.docs) - 1
		switch {
		case !docComment.MatchString(s.text[comment[0]:comment[1]]):
		case last >= 0 && s.isInner(s.docs[last]) == s.isInner(comment) && strings.TrimSpace(s.text[s.docs[last][1]:comment[0]]) == "":
			s.docs[last][1] = comment[1]
		default:
			s.docs = append(s.docs, comment)
		}
	}
	s.items(file.Root, "", len(s.text)-len(strings.TrimPrefix(s.text, "\ufeff")), len(s.text))
	for _, doc := range s.docs {
		s.addExamples(doc)
	}
	slices.SortFunc(s.Ranges, func(a, b engine.TestRange) int { return a.Start - b.Start })
	s.Support = s.support(tests)
	return s.TestCode
}

func (s *sorter) isInner(doc [2]int) bool { return s.text[doc[0]+2] == '!' }

// claim takes the documentation between two offsets.
func (s *sorter) claim(start, end int, picks func([2]int) bool) (claimed [][2]int) {
	for i := sort.Search(len(s.docs), func(i int) bool { return s.docs[i][0] >= start }); i < len(s.docs) && s.docs[i][0] < end; {
		if picks(s.docs[i]) {
			claimed, s.docs = append(claimed, s.docs[i]), slices.Delete(s.docs, i, i+1)
		} else {
			i++
		}
	}
	return claimed
}

func every([2]int) bool { return true }

// items sorts those of a file, a module, a trait or an impl, which lie between two offsets.
func (s *sorter) items(list *node, scope string, start, end int) {
	s.Places["in "+scope], s.Places["end of "+scope] = s.lineEnd(start), s.lineStart(end)
	// waiting are the ranges that the next item of the product gives a place.
	var waiting []int
	after := start
	for _, item := range list.Named() {
		if item.Is("attribute_item", "inner_attribute_item") {
			continue
		}
		for _, doc := range s.claim(after, item.Start, s.isInner) {
			s.addExamples(doc, "in "+scope)
		}
		docs, lead := s.claim(after, item.Start, every), Lead(item).Start
		if after = item.End; len(docs) > 0 {
			lead = min(lead, docs[0][0])
		}
		if IsTestOnly(item) || item.Is("macro_invocation", "expression_statement") && strings.Contains(item.Text, "#[test]") {
			s.claim(lead, item.End, every)
			waiting = append(waiting, len(s.Ranges))
			s.Ranges = append(s.Ranges, engine.TestRange{Start: s.lineStart(lead), End: s.lineEnd(item.End), Places: []string{"end of " + scope}})
			continue
		}
		name := scope + "/" + key(item)
		if _, taken := s.Places["before "+name]; !taken {
			s.Places["before "+name] = s.lineStart(lead)
		}
		for _, index := range waiting {
			s.Ranges[index].Places = []string{"before " + name, "end of " + scope}
		}
		waiting = nil
		for _, doc := range docs {
			s.addExamples(doc, "before "+name)
		}
		if body := item.Child("body"); body.Is("declaration_list") {
			s.items(body, name, body.Start+1, body.End-1)
		} else {
			s.addHooks(item)
		}
	}
	for _, doc := range s.claim(after, end, s.isInner) {
		s.addExamples(doc, "in "+scope)
	}
}

// key tells an item from its neighbours.
func key(item *node) string {
	switch {
	case item.Is("impl_item"):
		return LastName(item.Child("trait")) + " for " + LastName(item.Child("type"))
	case item.Child("name") != nil:
		return item.Kind + " " + item.Child("name").Text
	}
	first, _, _ := strings.Cut(item.Text, "\n")
	return first
}

func (s *sorter) addExamples(doc [2]int, places ...string) {
	if hasExample.MatchString(s.text[doc[0]:doc[1]]) {
		s.Ranges = append(s.Ranges, engine.TestRange{Start: s.lineStart(doc[0]), End: s.lineEnd(doc[1]), Places: places})
	}
}

// addHooks finds what an item of the product does only for tests. That can't be moved.
func (s *sorter) addHooks(item *node) {
	if !strings.Contains(item.Text, "test") {
		return
	}
	item.Walk(func(n *node) bool {
		condition := n.Child("condition")
		isHook := !n.Token && IsTestOnly(n) || MacroName(condition) == "cfg" && needsTest(condition.Children[len(condition.Children)-1], false)
		if isHook {
			end := n.End
			if condition != nil && n.Child("consequence") != nil && !IsTestOnly(n) {
				end = n.Child("consequence").End
			}
			s.claim(Lead(n).Start, end, every)
			s.Ranges = append(s.Ranges, engine.TestRange{Start: Lead(n).Start, End: end})
		}
		return !isHook
	})
}

// lineStart and lineEnd move an offset to the edge of its line, if only space lies between.
func (s *sorter) lineStart(offset int) int {
	if before := strings.TrimRight(s.text[:offset], " \t"); strings.HasSuffix(before, "\n") {
		return len(before)
	}
	return offset
}

func (s *sorter) lineEnd(offset int) int {
	rest := strings.TrimLeft(s.text[offset:], " \t\r")
	if offset > 0 && s.text[offset-1] != '\n' && strings.HasPrefix(rest, "\n") {
		return len(s.text) - len(rest) + 1
	}
	return offset
}

func (s *sorter) support(tests []Test) string {
	text := []byte(s.text)
	for _, test := range tests {
		Blank(text[test.Start:test.End])
	}
	var words []string
	for _, r := range s.Ranges {
		for line := range strings.Lines(string(text[r.Start:r.End])) {
			if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
				words = append(words, strings.Fields(line)...)
			}
		}
	}
	return strings.Join(words, " ")
}

// Blank turns code into spaces, and keeps its lines.
func Blank(code []byte) {
	for i, character := range code {
		if character != '\n' {
			code[i] = ' '
		}
	}
}
