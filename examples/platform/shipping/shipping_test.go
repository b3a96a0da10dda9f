package shipping

import "testing"

func TestPrice(t *testing.T) {
	for grams, want := range map[int]int{
		100:  400,
		509:  400,
		1500: 500,
	} {
		if got := Price(grams); got != want {
			t.Errorf("Price(%d) = %d, want %d", grams, got, want)
		}
	}
}

func TestDays(t *testing.T) {
	for _, trip := range []struct {
		kilometres int
		express    bool
		want       int
	}{
		{10, true, 1},
		{10, false, 2},
		{999, true, 1},
		{1000, true, 4},
	} {
		if got := Days(trip.kilometres, trip.express); got != trip.want {
			t.Errorf("%+v took %d days", trip, got)
		}
	}
}
