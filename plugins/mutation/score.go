package mutation

import (
	"cmp"
	"math"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// conclude fills a result in from its mutants. A whole run and merged parts both
// end here, so they can't differ.
func (b *block) conclude(result *schema.Mutation, mutants *schema.Mutants) engine.Outcome {
	result.Complete = len(result.Incomplete) == 0
	result.StaleAccepted = accept(b.Accept, mutants.List, b.call.Run.Started, result.Complete)
	result.Disagreements = append([]schema.Disagreement{}, result.Disagreements...)
	if result.Since != "" {
		result.Capped = capSurvivors(mutants, b.MaxPerLine, b.MaxSurvivors)
	}
	tally(result, mutants)
	scoreWithoutAccepted(result, mutants.List)
	b.countExits(result, mutants.List)
	if result.KillMatrix != nil {
		reviewTests(result.KillMatrix.Tests, mutants, result.Complete, result.Since != "" && len(result.Incomplete) == 1)
	}
	if result.Change != nil {
		countChange(result.Change, mutants.List)
	}
	if tool := b.call.Plugins.Tool(b.Engine); tool != nil {
		if score := tool.Score(mutants.List); score != nil {
			result.EngineScore = new(round(*score))
		}
	}
	return engine.Outcome{Result: result, Mutants: mutants}
}

func tally(result *schema.Mutation, mutants *schema.Mutants) {
	result.Functions = []schema.Function{}
	places := map[[2]string]int{}
	for _, mutant := range mutants.List {
		key := [2]string{mutant.File, mutant.Function}
		if _, seen := places[key]; !seen {
			places[key] = len(result.Functions)
			result.Functions = append(result.Functions, schema.Function{File: mutant.File, Name: mutant.Function, Line: mutants.Line(mutant)})
		}
		countMutant(result, &result.Functions[places[key]], mutant)
	}
	slices.SortStableFunc(result.Functions, func(a, b schema.Function) int { return cmp.Compare(b.LogicSurvivors, a.LogicSurvivors) })
	result.Score, result.LogicScore, result.TotalScore = scores(result)
}

func scoreWithoutAccepted(result *schema.Mutation, mutants []schema.Mutant) {
	var rest schema.Mutation
	for _, mutant := range mutants {
		if mutant.Accepted == "" {
			countMutant(&rest, &schema.Function{}, mutant)
		}
	}
	result.ScoreWithoutAccepted, result.LogicScoreWithoutAccepted, result.TotalScoreWithoutAccepted = scores(&rest)
}

func scores(counts *schema.Mutation) (score, logic, total *float64) {
	return percent(counts.Detected, counts.Survived), percent(counts.Detected, counts.LogicSurvivors), percent(counts.Detected, counts.Survived+counts.Uncovered)
}

func countMutant(result *schema.Mutation, function *schema.Function, mutant schema.Mutant) {
	counters := []*int{&result.Mutants, &function.Mutants}
	switch mutant.Status {
	case schema.Killed:
		counters = append(counters, &result.Killed, &result.Detected, &function.Detected)
	case schema.Timeout:
		counters = append(counters, &result.TimedOut, &result.Detected, &function.Detected)
	case schema.Survived:
		counters = append(counters, survivorCounters(result, function, mutant)...)
	case schema.NoCoverage:
		counters = append(counters, &result.Uncovered, &function.Uncovered)
	case schema.Ignored:
		counters = append(counters, &result.Ignored)
	case schema.CompileError:
		counters = append(counters, &result.NotViable)
	case schema.RuntimeError:
		counters = append(counters, &result.Undecided)
	case schema.Pending:
		counters = append(counters, &result.Pending)
	}
	for _, counter := range counters {
		*counter++
	}
}

func survivorCounters(result *schema.Mutation, function *schema.Function, mutant schema.Mutant) []*int {
	counters := []*int{&result.Survived}
	if mutant.Accepted != "" {
		counters = append(counters, &result.Accepted)
	}
	switch mutant.Class {
	case schema.Argument:
		return append(counters, &result.ArgumentSurvivors, &function.ArgumentSurvivors)
	case schema.Text:
		return append(counters, &result.TextSurvivors, &function.TextSurvivors)
	case schema.Logging:
		return append(counters, &result.LoggingSurvivors, &function.LoggingSurvivors)
	}
	return append(counters, &result.LogicSurvivors, &function.LogicSurvivors)
}

func percent(detected, missed int) *float64 {
	if detected+missed == 0 {
		return nil
	}
	score := round(100 * float64(detected) / float64(detected+missed))
	// 100 must mean that nothing was missed.
	if missed > 0 {
		score = min(score, 99.99)
	}
	return &score
}

func round(score float64) float64 { return math.Round(100*score) / 100 }
