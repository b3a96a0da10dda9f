package mutantview

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/schema"
)

// worth says, from reading survivors of real projects, how often one of each mutator is worth a test.
// A policy's own mutator stands for a bug that the team has had, and counts in full.
var worth = map[pattern.Name]float64{
	pattern.ReturnValue: 0.85, pattern.ErrorCheck: 0.8, pattern.RemoveStatement: 0.8, pattern.Arithmetic: 0.8, pattern.Increment: 0.8,
	pattern.Comparison: 0.7, pattern.Negation: 0.7, pattern.Boundary: 0.65, pattern.Condition: 0.6, pattern.Regex: 0.6,
	pattern.Bitwise: 0.6, pattern.Boolean: 0.55, pattern.SwapCall: 0.55, pattern.Collection: 0.55, pattern.UnwrapCall: 0.55,
	pattern.Assignment: 0.5, pattern.Logical: 0.5, pattern.Fallback: 0.5, pattern.Number: 0.45, pattern.LoopControl: 0.45,
	pattern.NullArgument: 0.5, pattern.DropArgument: 0.5, pattern.String: 0.5,
}

var (
	// A variable often holds such a value already, and callers seldom tell one from another.
	emptyValue      = regexp.MustCompile(`(?i)(^|= |^return )(0|0\.0|""|''|false|nil|null|none|undefined|\[\]|\{\}|\[\][\w.*]+\{\});?$`)
	flagDeclaration = regexp.MustCompile(`^\s*(\w+ :=|(let|var) \w+ =) false;?\s*$`)
	addsWords       = regexp.MustCompile(`^[\w.$>-]+(append|push|WriteString)\(f?["'][^"']* [^"']* `)
	unreachable     = regexp.MustCompile(`(?i)unreachable|impossible|(never|not|n't|cannot) (happen|get here|be reached)`)
	metadata        = regexp.MustCompile(`^__\w+__$`)
	// Tests rarely pin speed, or the words of a help text or a warning.
	sideIssue = regexp.MustCompile(`(?i)cache|memo[^r]|pool|capacity|prealloc|sleep|deprecat|debug|verbose|usage|help|__repr__|__about__|__main__`)
)

// The judge gives these reasons where it compared a mutant's value with the original's.
func changedValue(mutant schema.Mutant) bool {
	return strings.HasPrefix(mutant.Reason, "the value changed")
}
func neverDiffered(mutant schema.Mutant) bool {
	return strings.HasPrefix(mutant.Reason, "no test makes this differ")
}

// weigh estimates how likely a mutant is to be a real gap that matters.
func (f function) weigh(mutant schema.Mutant) float64 {
	weight, original := cmp.Or(worth[pattern.Name(mutant.Mutator)], 1), f.text[mutant.Start:mutant.End]
	scale := func(applies bool, factor float64) {
		if applies {
			weight *= factor
		}
	}
	steers := madeBy(mutant, pattern.Condition, pattern.Boundary, pattern.Logical, pattern.Number)
	// Tests took the other branch and got the same result, as they do behind a shortcut.
	scale(steers && changedValue(mutant), 0.4)
	scale(switchesOff(mutant) && neverDiffered(mutant), 1.25)
	// A guard that can always pass often only saves work.
	scale(madeBy(mutant, pattern.Condition) && !switchesOff(mutant) && !neverDiffered(mutant), 0.7)
	scale(erases(mutant) && emptyValue.MatchString(original), 0.4)
	// What follows an early exit often comes to the same.
	scale(madeBy(mutant, pattern.RemoveStatement) && (strings.HasPrefix(original, "return") || strings.HasPrefix(original, "break")), 0.5)
	// A flag that starts out the other way often only costs work.
	scale(madeBy(mutant, pattern.Boolean) && flagDeclaration.MatchString(f.line(mutant)), 0.6)
	scale(erases(mutant) && addsWords.MatchString(original), 0.5)
	scale(switchesOff(mutant) && unreachable.MatchString(f.text[mutant.Start:min(f.reach(mutant), len(f.text))]), 0.3)
	scale(mutant.Function == outsideFunctions, 0.6)
	scale(sideIssue.MatchString(mutant.File+" "+mutant.Function+" "+keepStart(f.line(mutant), 2*margin)), 0.6)
	scale(metadata.MatchString(mutant.Function) && f.isTable(), 0.3)
	scale(mutant.Doubt != "", 0.15)
	return weight
}

// finding puts the most telling of some mutants, which are in the order of the file, above the others.
func (f function) finding(mutants []schema.Mutant, unchecked bool) Finding {
	start, end := strings.LastIndexByte(f.text[:mutants[0].Start], '\n'), lineEnd(f.text, mutants[len(mutants)-1].Start)
	near := filter(f.mutants, func(other schema.Mutant) bool {
		return other.Start >= start && other.Start <= end && other.Class == mutants[0].Class && wasRun(other)
	})
	weighed := lo.Map(mutants, func(mutant schema.Mutant, _ int) Finding { return Finding{Mutant: mutant, weight: f.weigh(mutant)} })
	slices.SortStableFunc(weighed, func(a, b Finding) int {
		// Code that no test runs is shown from its start.
		if a.Status == schema.NoCoverage {
			a.weight = b.weight
		}
		return compareFindings(a, b)
	})

	finding := weighed[0]
	finding.weight = slices.MinFunc(weighed, compareFindings).weight
	finding.Unchecked, finding.Folded = unchecked, lo.Map(weighed[1:], func(other Finding, _ int) schema.Mutant { return other.Mutant })
	// A lone survivor among killed neighbours is more often equivalent than one of many.
	finding.weight *= 0.75 + 0.5*float64(len(mutants))/float64(max(len(near), len(mutants)))
	// Where tests took one branch for the other and saw no change, but not the reverse, the branch is likely a shortcut.
	forced := filter(mutants, func(mutant schema.Mutant) bool { return madeBy(mutant, pattern.Condition) && changedValue(mutant) })
	if len(forced) == 1 {
		finding.weight *= 0.5
	}
	finding.change = f.change(finding.Mutant)
	if unchecked {
		finding.weight *= 2
	}
	return finding
}

// rank orders findings. Each counts for less after others like it, so that the first ones are not all of a sort.
func rank(findings []Finding) {
	slices.SortStableFunc(findings, compareFindings)
	type sort struct {
		function [2]string
		class    schema.Class
		edit     string
	}
	seen := map[sort]float64{}
	for i, finding := range findings {
		neighbours := sort{function: functionOf(finding.Mutant), class: finding.Class}
		twins := neighbours
		twins.edit = finding.Mutator + " " + finding.Replacement
		copies := sort{class: finding.Class, edit: finding.change}
		findings[i].weight *= math.Pow(0.95, seen[neighbours]) * math.Pow(0.75, seen[twins]) * math.Pow(0.85, seen[copies])
		seen[copies]++
		seen[neighbours]++
		seen[twins]++
	}
	slices.SortStableFunc(findings, compareFindings)
}

func compareFindings(a, b Finding) int {
	later := func(x, y bool) int { return lo.Ternary(x, 1, 0) - lo.Ternary(y, 1, 0) }
	return cmp.Or(
		later(a.LikelyEquivalent, b.LikelyEquivalent),
		slices.Index(schema.Classes(), a.Class)-slices.Index(schema.Classes(), b.Class),
		later(a.Witness == "" || a.WeakWitness, b.Witness == "" || b.WeakWitness),
		later(a.Status != schema.Survived, b.Status != schema.Survived),
		cmp.Compare(b.weight, a.weight),
	)
}
