package paths

import "testing"

func TestWithin(t *testing.T) {
	t.Parallel()
	for dir, want := range map[string]bool{".": true, "src": true, "src/api/a.go": true, "src/a": false, "api": false} {
		if Within("src/api/a.go", dir) != want {
			t.Errorf("for %s it is %t", dir, !want)
		}
	}
}

func TestMatchAny(t *testing.T) {
	t.Parallel()
	if globs := []string{"*.md", "src/**"}; !MatchAny(globs, "src/api/a.go") || MatchAny(globs, "docs/a.md") || MatchAny(nil, "a.md") {
		t.Error("a name must match one of the globs as a whole")
	}
}
