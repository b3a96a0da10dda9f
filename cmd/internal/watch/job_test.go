package watch

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOneJobDoesAllThatTwoAskedFor(t *testing.T) {
	all, survivors, a, b := &Pick{}, &Pick{Survivors: true}, &Pick{Mutants: []string{"a"}}, &Pick{Mutants: []string{"b"}}
	for _, picks := range [][3]*Pick{
		{all, survivors, all}, {all, a, all}, {survivors, a, survivors}, {nil, a, a}, {nil, nil, nil}, {survivors, survivors, survivors},
	} {
		for _, order := range [][2]*Pick{{picks[0], picks[1]}, {picks[1], picks[0]}} {
			if got := (&job{pick: order[0], tests: true}).join(&job{pick: order[1]}); !cmp.Equal(got.pick, picks[2]) || !got.tests {
				t.Errorf("%+v and %+v gave %+v", order[0], order[1], got.pick)
			}
		}
	}
	if got := (&job{pick: a}).join(&job{pick: b}).pick.Mutants; !cmp.Equal(got, []string{"a", "b"}) {
		t.Error(got)
	}
}

func TestEditorsScratchFilesAreNoNews(t *testing.T) {
	for file, want := range map[string]bool{
		"a/.shop.go.swp": true, "4913": true, "shop.py~": true, "a/.#shop.js": true, "shop.go___jb_tmp___": true, "var/dev.log": true,
		"log.go": false, "tmp/shop.py": false, "a.swift": false, ".env": false,
	} {
		if isScratch(file) != want {
			t.Errorf("%s: %t", file, !want)
		}
	}
}
