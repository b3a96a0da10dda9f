package checkout

import (
	"errors"
	"testing"
)

func TestTotal(t *testing.T) {
	got, err := Total([]Line{{Price: 250, Pieces: 3}, {Price: 100, Pieces: 1}})
	if got != 1349 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestEmptyOrder(t *testing.T) {
	if _, err := Total(nil); !errors.Is(err, ErrEmpty) {
		t.Errorf("got %v", err)
	}
}

// This covers every line of Shipping, but no order is near the limit. cupel shows it.
func TestShipping(t *testing.T) {
	if large, small := Shipping(9000), Shipping(100); large != 0 || small != 499 {
		t.Errorf("got %d and %d", large, small)
	}
}
