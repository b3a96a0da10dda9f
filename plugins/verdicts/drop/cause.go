package drop

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cupel/cupel/schema"
)

// A shift counts the mutants that can make a score fall between two runs.
type shift struct {
	// lost were caught and are now missed, added are new and missed, and removed were caught and are gone.
	lost, added, removed int
}

// shiftOf compares function by function. It is nil where a run has no such counts.
func shiftOf(from, to *schema.Measurement) *shift {
	if from.Mutants == nil || to.Mutants == nil {
		return nil
	}
	var lost, regained int
	for file, functions := range from.Mutants {
		for function, was := range functions {
			now := to.Mutants[file][function]
			lost += max(0, min(was.Caught-now.Caught, now.Missed-was.Missed))
			regained += max(0, min(now.Caught-was.Caught, was.Missed-now.Missed))
		}
	}
	// The rest is taken from the totals, where a function that only moved or was renamed cancels out.
	was, now := total(from), total(to)
	return &shift{lost, max(0, now.Missed-was.Missed-lost+regained), max(0, was.Caught-now.Caught-lost+regained)}
}

func total(run *schema.Measurement) (sum schema.Catch) {
	for _, functions := range run.Mutants {
		for _, catch := range functions {
			sum.Caught, sum.Missed = sum.Caught+catch.Caught, sum.Missed+catch.Missed
		}
	}
	return sum
}

// cause says why the scores fell, as far as the two runs show it.
func cause(from, to *schema.Measurement) string {
	moved := shiftOf(from, to)
	if moved == nil {
		return ""
	}
	var sentences []string
	if moved.lost > 0 {
		sentences = append(sentences, "Tests were lost or weakened: "+english.Plural(moved.lost, "mutant is", "mutants are")+" no longer caught.")
	}
	if moved.added > 0 {
		sentences = append(sentences, "Weakly tested code was added: "+english.Plural(moved.added, "more mutant is", "more mutants are")+" missed.")
	}
	if moved.removed > 0 {
		sentences = append(sentences, "Tested code was removed: "+english.Plural(moved.removed, "caught mutant is", "caught mutants are")+" gone.")
	}
	return strings.Join(sentences, " ")
}
