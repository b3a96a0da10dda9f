package bill

import (
	"testing"

	"pgregory.net/rapid"
)

func TestSharesAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cents := rapid.IntRange(0, 1_000_000).Draw(t, "cents")
		people := rapid.IntRange(1, 20).Draw(t, "people")
		sum := 0
		for _, share := range Split(cents, people) {
			sum += share
		}
		if sum != cents {
			t.Fatalf("the shares add up to %d", sum)
		}
	})
}
