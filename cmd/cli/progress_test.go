package cli

import (
	"testing"
	"time"
)

func TestTimeLeftIgnoresWhatWasSettledAtOnce(t *testing.T) {
	t.Parallel()
	now, counted := time.Unix(1000, 0), &count{}
	for _, next := range []struct {
		done int
		want string
	}{
		{900, "900 of 1000 mutants"},
		{901, "901 of 1000 mutants"},
		{910, "910 of 1000 mutants, about 4m30s left"},
		{945, "945 of 1000 mutants, about 55s left"},
	} {
		now = now.Add(lineEvery)
		if got := counted.line(now, next.done, 1000, "mutants"); got != next.want {
			t.Errorf("got %q, want %q", got, next.want)
		}
	}
}
