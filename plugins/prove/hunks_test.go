package prove

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEachHunkIsUndoneAlone(t *testing.T) {
	t.Parallel()
	want := []hunk{
		{file: "f", line: 1, diff: "-a\n+A\n+A2\n", undone: []byte("a\r\nb\r\nd\r\ne")},
		{file: "f", line: 4, diff: "-c\n", undone: []byte("A\r\nA2\r\nb\r\nc\r\nd\r\ne")},
		{file: "f", line: 5, diff: "+e\n", undone: []byte("A\r\nA2\r\nb\r\nd\r\n")},
	}
	if diff := cmp.Diff(want, hunksOf("f", "a\r\nb\r\nc\r\nd\r\n", "A\r\nA2\r\nb\r\nd\r\ne"), cmp.AllowUnexported(hunk{})); diff != "" {
		t.Error(diff)
	}
}
