package reporttest

import (
	"errors"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// Hostile is text that would be markup, a command or a mention if it were not escaped.
const Hostile = "</script><img src=x onerror=alert(1)> ```\n::error::x ##[error]\x1b[31m @team | [a](http://x.test) {0} 100%\u202e"

// Source is the file that Shop's mutants change.
const Source = "package shop\r\n\r\n" +
	"func Shipping(total int) int {\r\n" +
	"\tif note(\"é😀\") && total >= 5000 {\r\n" +
	"\t\treturn 0\r\n" +
	"\t}\r\n" +
	"\tlog(\"charged\", total)\r\n" +
	"\treturn 499\r\n" +
	"}\r\n\r\n" +
	"func Tax(net int) int { return net * 20 / 100 }\r\n"

// Shop is a mutation block named "code" with a mutant of each status and class.
func Shop() Stage {
	mutant := func(id, function, old, replacement string, class schema.Class, status schema.MutantStatus) schema.Mutant {
		start := strings.Index(Source, old)
		return schema.Mutant{
			ID: id, Block: "code", File: "my shop/shöp.go", Start: start, End: start + len(old), Replacement: replacement,
			Mutator: "change", Class: class, Function: function, Status: status, CoveredBy: []int32{0, 1},
		}
	}
	list := []schema.Mutant{
		mutant("aa01", "Shipping", ">=", ">", schema.Logic, schema.Survived),
		mutant("aa02", "Shipping", "5000", "5001", schema.Logic, schema.Killed),
		mutant("bb03", "Shipping", `"charged"`, `""`, schema.Text, schema.Survived),
		mutant("cc04", "Shipping", "total)", "0)", schema.Argument, schema.Survived),
		mutant("dd05", "Shipping", "499", "500", schema.Logic, schema.NoCoverage),
		mutant("ee06", "Tax", "*", "/", schema.Logic, schema.Survived),
		mutant("ee07", "Tax", "20", "21", schema.Logic, schema.Survived),
		mutant("ff08", "Tax", "100", "101", schema.Logic, schema.Survived),
	}
	list[1].KilledBy, list[4].CoveredBy, list[7].Accepted = []int32{1}, nil, "rounding hides it"
	return Stage{Outcome: engine.Outcome{
		Result: &schema.Mutation{
			Complete: true, Method: "native", Score: new(14.3), LogicScore: new(20.0), TotalScore: new(12.5),
			Mutants: 8, Detected: 1, Killed: 1, Survived: 6, LogicSurvivors: 4, ArgumentSurvivors: 1, TextSurvivors: 1, Accepted: 1, Uncovered: 1,
			Functions: []schema.Function{{File: list[0].File, Name: "Tax", LogicSurvivors: 3}, {File: list[0].File, Name: "Shipping", LogicSurvivors: 1}},
		},
		Mutants: &schema.Mutants{
			Sources: map[string]schema.Source{list[0].File: {Language: "go", Text: Source}},
			Tests:   []schema.TestName{{File: "shop_test.go", Name: "TestSmall"}, {File: "shop_test.go", Name: "TestLarge"}},
			List:    list,
		},
	}}
}

// HostileShop is Shop with Hostile in every place that holds users' text.
func HostileShop() Stage {
	stage := Shop()
	stage.Mutation().Notes, stage.Mutation().Incomplete = []string{Hostile}, []string{Hostile}
	stage.Mutants.Sources = map[string]schema.Source{Hostile: {Language: "go", Text: Source + Hostile}}
	stage.Mutants.Tests = []schema.TestName{{Name: Hostile}, {File: Hostile, Name: "x" + Hostile}}
	for i := range stage.Mutants.List {
		mutant := &stage.Mutants.List[i]
		mutant.File, mutant.Function, mutant.Replacement, mutant.Reason, mutant.Mutator = Hostile, Hostile, Hostile, Hostile, Hostile
	}
	return stage
}

// Scored is a complete mutation block with these scores, and no mutants.
func Scored(score, logicScore float64) Stage {
	return Stage{Outcome: engine.Outcome{Result: &schema.Mutation{Complete: true, Method: "native", Score: &score, LogicScore: &logicScore}}}
}

// Red is a mutation block whose tests fail without any mutant.
func Red() Stage {
	return Stage{Err: errors.New("the tests fail"), Outcome: engine.Outcome{Result: &schema.Mutation{Baseline: &schema.Baseline{
		Tests:  []schema.FailedTest{{Name: "TestFirst", File: "shop_test.go", Line: 12, Message: "got 1, want 2"}, {Name: "TestSecond"}},
		Output: "FAIL shop\n",
	}}}}
}

// Mutation returns the result of a mutation stage, for a test to change.
func (s Stage) Mutation() *schema.Mutation { return s.Result.(*schema.Mutation) }

// Code gives the stages of a run that has only mutation.code.
func Code(stage Stage) map[string]Stage { return map[string]Stage{"mutation.code": stage} }

// Everything gives a block of every stage, each of which found something.
func Everything() map[string]Stage {
	return map[string]Stage{
		"mutation.code": Shop(),
		"mutation.red":  Red(),
		"prove.fix":     {Outcome: engine.Outcome{Result: schema.Proof{Verdict: schema.NotProven, Reason: "it passes before too"}, Failure: "NOT_PROVEN"}},
		"fuzz.parsers": {Outcome: engine.Outcome{Failure: "1 finding", Result: schema.Fuzz{
			Targets:  []schema.FuzzTarget{{Name: "FuzzParse", File: "parse_test.go", Status: schema.StepFailed}, {Name: "FuzzLex", Status: schema.StepPassed}},
			Findings: []schema.FuzzFinding{{ID: "f1", Target: "FuzzParse", Kind: schema.FindingCrash, Error: Hostile, Input: []byte("\x00\xff"), Replay: "cupel replay f1"}},
		}}},
		"property.laws": {Outcome: engine.Outcome{Failure: "1 failure", Result: schema.Property{
			Tests: []schema.PropertyTest{{Name: "TestSum"}, {Name: "TestSort"}}, Repeat: "cupel run --seed 7",
			Failures: []schema.PropertyFailure{{Test: "TestSum", File: "sum_test.go", Line: 9, Example: "n=0", Error: "not zero"}},
		}}},
	}
}

// Damaged gives the stages of a run whose one block has a result that only the engine can read.
func Damaged(address string) map[string]Stage {
	return map[string]Stage{address: {Outcome: engine.Outcome{Result: map[string]any{"seconds": "long"}}}}
}

// Weekly is the scheduled run of the default branch in some week.
func Weekly(ci string, week int) schema.Run {
	return schema.Run{
		CI: ci, Event: "schedule", Trigger: schema.Manual, Repository: "acme/shop", Branch: "main", DefaultBranch: "main",
		Commit: strings.Repeat(string(rune('a'+week%6)), 40), Started: time.Date(2026, time.January, 3+7*week, 3, 17, 0, 0, time.UTC),
	}
}

// Settings declares world.base and test.unit, for a stage block to refer to.
const Settings = `
world "base" {
  source = "git"
  ref    = "main"
}
test "unit" {}
`
