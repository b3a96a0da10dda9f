package mutate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

// labelled returns a mutant for each "+" of a text, in which "#" starts a comment.
func labelled(text string) (mutants []*Mutant) {
	var comments [][2]int
	for offset, character := range text {
		if character == '#' {
			comments = append(comments, [2]int{offset, offset + strings.IndexAny(text[offset:], "\r\n")})
		}
		if character == '+' {
			mutants = append(mutants, &Mutant{Mutant: schema.Mutant{File: "a", Function: "f", Start: offset, End: offset + 1, Replacement: "-"}})
		}
	}
	file := newFile(text, comments)
	for _, mutant := range mutants {
		file.label(mutant)
	}
	return mutants
}

func TestIDsSurviveEditsElsewhere(t *testing.T) {
	before := labelled("x = a + b + c\ny = a + b\ny = a + b\n")
	after := labelled("\ufeffz = 1 + 2\r\n\r\n\tx = a+b+c # sum\r\nnew()\r\ny = a + b\r\ny = a + b\r\n")[1:]
	seen := map[string]bool{}
	for i, mutant := range before {
		if seen[mutant.ID] || mutant.ID != after[i].ID {
			t.Errorf("mutant %d is %s, then %s", i, mutant.ID, after[i].ID)
		}
		seen[mutant.ID] = true
	}
}

func TestThePragmaSparesItsLineOnlyFromAComment(t *testing.T) {
	var ignored []bool
	for _, mutant := range labelled("a + b # pragma: no mutate\nc + d\n'pragma: no mutate' + e\n") {
		ignored = append(ignored, mutant.Status == schema.Ignored)
	}
	if !slices.Equal(ignored, []bool{true, false, false}) {
		t.Error(ignored)
	}
}

func TestMutantsThatGiveOneProgramAreOne(t *testing.T) {
	file := newFile("a + b", nil)
	for _, step := range []struct {
		start, end  int
		replacement string
		isNew       bool
	}{{2, 3, "-", true}, {0, 5, "a - b", false}, {0, 5, "a + b", false}, {0, 5, "a * b", true}} {
		if file.isNew(schema.Mutant{Start: step.start, End: step.end, Replacement: step.replacement}) != step.isNew {
			t.Errorf("%+v", step)
		}
	}
}

func TestAPragmaSparesMutantsThatStartOrEndOnItsLine(t *testing.T) {
	const text = "a\nb /* x\npragma: no mutate\npragma: no mutate */\nc\nd # pragma: no mutate\ne\n"
	file := newFile(text, [][2]int{{4, 47}, {52, 71}})
	for span, want := range map[[2]int]string{
		{0, 2}: "1-1 ", {1, 3}: "1-2 ", {2, 2}: "2-2 ", {2, 10}: "2-3 Ignored", {27, 49}: "4-5 Ignored", {48, 50}: "5-5 ", {50, 51}: "6-6 Ignored", {48, 73}: "5-7 ",
	} {
		mutant := &Mutant{Mutant: schema.Mutant{Start: span[0], End: span[1]}}
		file.label(mutant)
		testcheck.Equal(t, fmt.Sprint(mutant.Line, "-", mutant.EndLine, " ", mutant.Status), want)
	}
}
