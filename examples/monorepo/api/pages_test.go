package api

import "testing"

func TestPages(t *testing.T) {
	for items, want := range map[int]int{0: 1, 10: 1, 11: 2} {
		if got := Pages(items, 10); got != want {
			t.Errorf("%d items fill %d pages, want %d", items, got, want)
		}
	}
}
