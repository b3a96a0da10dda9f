package lines

import (
	"slices"
	"strings"
	"testing"
)

func TestLinesComeWholeAndBounded(t *testing.T) {
	t.Parallel()
	var got []string
	w := &Writer{Each: func(line string) { got = append(got, line) }}
	for _, chunk := range []string{"a", "b\r\n\nc", strings.Repeat("c", longest), "c\nd\nunfinished"} {
		if count, err := w.Write([]byte(chunk)); count != len(chunk) || err != nil {
			t.Errorf("it took %d of %d bytes: %v", count, len(chunk), err)
		}
	}
	if !slices.Equal(got, []string{"ab", "", strings.Repeat("c", longest), "d"}) {
		t.Errorf("got %.20q", got)
	}
}
