package issue

import (
	"testing"

	"github.com/cupel/cupel/schema"
)

// People edit an issue's body. What they add after the state does not change it.
func FuzzIssueBody(f *testing.F) {
	score := 80.5
	state, err := remember(schema.DropState{Before: &schema.Measurement{Score: &score}, Last: &schema.Measurement{}})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(state)
	f.Add("<!-- cupel-state edited -->")
	f.Fuzz(func(t *testing.T, text string) {
		remembered(text)
		if drop := remembered(state + text); drop.Before == nil || *drop.Before.Score != score {
			t.Errorf("got %+v", drop)
		}
	})
}
