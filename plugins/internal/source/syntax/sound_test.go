package syntax_test

import (
	"slices"
	"testing"

	"github.com/cupel/cupel/plugins/internal/source/syntax"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestAWeavingThatDoesNotParseCostsOnlyTheFunctionsToBlame(t *testing.T) {
	t.Parallel()
	found, err := search(t.Context(), "def f(): a + 1\ndef g(): a + 2; a + 3\ndef h(): a + 4\ndef i(): a + 5\n")
	testcheck.Must(t, err)
	all := []int{1, 2, 3, 4, 5}
	for name, c := range map[string]struct {
		breaks   func([]int) bool
		sound    []int
		weavable bool
	}{
		"none":           {func([]int) bool { return false }, all, true},
		"one":            {func(numbers []int) bool { return slices.Contains(numbers, 3) }, []int{1, 4, 5}, true},
		"two":            {func(numbers []int) bool { return slices.Contains(numbers, 1) || slices.Contains(numbers, 5) }, []int{2, 3, 4}, true},
		"only together":  {func(numbers []int) bool { return len(numbers) == 5 }, nil, true},
		"even its marks": {func([]int) bool { return true }, nil, false},
	} {
		sound, weavable := found.Sound(found.Files[0], all, func(numbers []int) [][]byte {
			if c.breaks(numbers) {
				return [][]byte{[]byte("a"), []byte("a +")}
			}
			return [][]byte{[]byte("a"), nil}
		})
		if !slices.Equal(sound, c.sound) || weavable != c.weavable {
			t.Errorf("where %s breaks it, %v are sound and weavable is %t", name, sound, weavable)
		}
	}
	testcheck.Equal(t, syntax.Without(all, []int{4, 1}), []int{2, 3, 5})
}

func TestAWeavingMayKeepTheErrorsOfItsFile(t *testing.T) {
	t.Parallel()
	const source = "a + 1\nf(b c)\n"
	found, err := search(t.Context(), source)
	testcheck.Must(t, err)
	for form, want := range map[string]bool{source: true, source + "g(d e)\n": false} {
		_, weavable := found.Sound(found.Files[0], nil, func([]int) [][]byte { return [][]byte{[]byte(form)} })
		testcheck.Equal(t, weavable, want)
	}
}
