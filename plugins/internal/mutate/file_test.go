package mutate

import (
	"slices"
	"strings"
	"testing"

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
