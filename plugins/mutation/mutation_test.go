package mutation

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// onLines makes a mutant of each spec, with the id of its index.
func onLines(specs ...schema.Mutant) *schema.Mutants {
	mutants := &schema.Mutants{Sources: map[string]schema.Source{"a": {Text: "\n\n\n\n"}}}
	for i, mutant := range specs {
		mutant.ID, mutant.File, mutant.Block, mutant.End = fmt.Sprint(i), "a", "code", mutant.Start
		mutants.List = append(mutants.List, mutant)
	}
	return mutants
}

func TestScores(t *testing.T) {
	var result schema.Mutation
	tally(&result, onLines(
		schema.Mutant{Function: "f", Status: schema.Killed, Class: schema.Text},
		schema.Mutant{Function: "f", Status: schema.Timeout},
		schema.Mutant{Function: "f", Status: schema.Survived, Class: schema.Text},
		schema.Mutant{Function: "f", Status: schema.Survived, Class: schema.Argument},
		schema.Mutant{Function: "g", Status: schema.Survived, Class: schema.Logic, Start: 2, Accepted: "why"},
		schema.Mutant{Function: "g", Status: schema.NoCoverage},
		schema.Mutant{Function: "g", Status: schema.Ignored},
		schema.Mutant{Function: "g", Status: schema.CompileError},
		schema.Mutant{Function: "g", Status: schema.RuntimeError},
		schema.Mutant{Function: "g", Status: schema.Pending},
	))
	want := schema.Mutation{
		Score: new(40.0), LogicScore: new(66.67), TotalScore: new(33.33),
		Mutants: 10, Detected: 2, Killed: 1, TimedOut: 1, Survived: 3, LogicSurvivors: 1, ArgumentSurvivors: 1, TextSurvivors: 1,
		Accepted: 1, Uncovered: 1, Ignored: 1, NotViable: 1, Undecided: 1, Pending: 1,
		Functions: []schema.Function{
			{File: "a", Name: "g", Line: 3, Mutants: 6, LogicSurvivors: 1, Uncovered: 1},
			{File: "a", Name: "f", Line: 1, Mutants: 4, Detected: 2, ArgumentSurvivors: 1, TextSurvivors: 1},
		},
	}
	if diff := cmp.Diff(want, result); diff != "" {
		t.Error(diff)
	}
	if percent(0, 0) != nil || *percent(1_000_000, 1) == 100 || *percent(3, 0) != 100 {
		t.Error("a score must be null without mutants, and 100 only without survivors")
	}
}

func TestAcceptedSurvivorsGoStale(t *testing.T) {
	survivor := schema.Mutant{Status: schema.Survived}
	mutants := onLines(survivor, survivor, schema.Mutant{Status: schema.Killed}).List
	entries := map[string]acceptance{"0": {"same", "2027-03-31"}, "1": {"old", "2027-03-30"}, "2": {"dead", ""}, "3": {"gone", ""}}
	today := time.Date(2027, 3, 31, 23, 0, 0, 0, time.UTC)
	want := []schema.StaleAccepted{{ID: "1", Why: "it expired on 2027-03-30"}, {ID: "2", Why: "the tests now detect it"}, {ID: "3", Why: "there is no such mutant any more"}}
	if diff := cmp.Diff(want, accept(entries, mutants, today, true)); diff != "" || mutants[0].Accepted != "same" || mutants[1].Accepted != "" {
		t.Error(diff, mutants)
	}
	if diff := cmp.Diff(want[:2], accept(entries, mutants, today, false)); diff != "" {
		t.Error("an incomplete run:", diff)
	}
}

func TestCapsShowLogicFirstAndSpreadOverLines(t *testing.T) {
	survivor := func(class schema.Class, line int) schema.Mutant {
		return schema.Mutant{Status: schema.Survived, Class: class, Start: line}
	}
	for limits, want := range map[[2]int]string{{0, 0}: "0123", {1, 0}: "13", {0, 2}: "13", {0, 3}: "123", {2, 0}: "123"} {
		mutants := onLines(survivor(schema.Text, 0), survivor(schema.Logic, 0), survivor(schema.Logic, 0), survivor(schema.Logic, 1))
		capped, shown := capSurvivors(mutants, limits[0], limits[1]), ""
		for _, mutant := range mutants.List {
			if !mutant.Capped {
				shown += mutant.ID
			}
		}
		if shown != want || capped != 4-len(want) {
			t.Errorf("%v: shown %s, capped %d", limits, shown, capped)
		}
	}
}

func TestPartsAreEvenAndKeepFunctionsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var mutants []*mutate.Mutant
		for file := 0; len(mutants) < 4000; file++ {
			for function, size := range rapid.SliceOfN(rapid.IntRange(5, 40), 1, 80).Draw(t, "file") {
				for range size {
					mutants = append(mutants, &mutate.Mutant{Mutant: schema.Mutant{File: fmt.Sprint(file), Function: fmt.Sprint(function)}})
				}
			}
		}
		functions, sizes := 0, []int{}
		parts := (&block{Engine: native}).divide(mutants, rapid.IntRange(1, 8).Draw(t, "parts"), forecast{})
		for _, part := range parts {
			functions, sizes = functions+len(mutate.ByFunction(part)), append(sizes, len(part))
		}
		if len(slices.Concat(parts...)) != len(mutants) || functions != len(mutate.ByFunction(mutants)) || 100*slices.Max(sizes) > 115*slices.Min(sizes) {
			t.Fatalf("%d mutants in %v", len(mutants), sizes)
		}
	})
}

func TestATableLargerThanAPartIsShared(t *testing.T) {
	table := slices.Repeat([]*mutate.Mutant{{Mutant: schema.Mutant{File: "a", Function: "LICENSES"}}}, 9600)
	for _, part := range (&block{Engine: native}).divide(table, 4, forecast{}) {
		if len(part) != 2400 {
			t.Errorf("a part of %d", len(part))
		}
	}
}

func TestAMergeLeavesOutPartsThatDoNotBelong(t *testing.T) {
	part := func(index int, plan string, claimed int, incomplete ...string) *engine.Results {
		results := &engine.Results{Dir: "dir", Mutants: onLines(schema.Mutant{Status: schema.Killed})}
		results.Part = &schema.Part{Index: index, Count: 4}
		result := schema.Mutation{Plan: plan, Mutants: 1, Detected: claimed, Incomplete: append(incomplete, partReason(*results.Part))}
		if err := results.SetStage("mutation", "code", result); err != nil {
			t.Fatal(err)
		}
		return results
	}
	call := &engine.Call{Session: &engine.Session{Plugins: &engine.Registry{}}, Block: &schema.Block{Name: "code"}}
	outcome, err := merge(call, []*engine.Results{part(1, "other", 1), part(2, "same", 1), part(3, "same", 1, "it was interrupted"), part(4, "same", 0)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	result := outcome.Result.(*schema.Mutation)
	want := []string{
		"the part in dir is damaged: its mutation.json does not match its result.json",
		"part 1/4 tested other code, or in another way, than the rest",
		"part 3/4: it was interrupted",
	}
	if diff := cmp.Diff(want, result.Incomplete); diff != "" || result.Complete || result.Killed != 2 {
		t.Error(diff, result.Killed)
	}
}
