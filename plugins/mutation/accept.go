package mutation

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// An acceptance is one `accept` section.
type acceptance struct{ Reason, Expires string }

func isReason(value cty.Value) error {
	if strings.TrimSpace(value.AsString()) == "" {
		return errors.New("say why no test should notice this mutant")
	}
	return nil
}

func isDate(value cty.Value) error {
	if _, err := time.Parse(time.DateOnly, value.AsString()); err != nil {
		return fmt.Errorf(`%q is not a date, such as "2027-03-31"`, value.AsString())
	}
	return nil
}

// accept marks the accepted mutants, and returns the entries that no longer
// apply. Only a complete run can tell that a mutant is gone.
func accept(entries map[string]acceptance, mutants []schema.Mutant, today time.Time, complete bool) (stale []schema.StaleAccepted) {
	byID := map[string]*schema.Mutant{}
	for i := range mutants {
		mutants[i].Accepted, byID[mutants[i].ID] = "", &mutants[i]
	}
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		entry, mutant, why := entries[id], byID[id], ""
		switch {
		case entry.Expires != "" && entry.Expires < today.Format(time.DateOnly):
			why = "it expired on " + entry.Expires
		case mutant == nil && complete:
			why = "there is no such mutant any more"
		case mutant == nil:
		case mutant.Status.Detected():
			why = "the tests now detect it"
		case mutant.Status == schema.Survived, mutant.Status == schema.NoCoverage:
			mutant.Accepted = entry.Reason
		}
		if why != "" {
			stale = append(stale, schema.StaleAccepted{ID: id, Why: why})
		}
	}
	return stale
}
