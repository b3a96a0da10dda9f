package schema

import (
	"cmp"
	"slices"
	"strings"
)

// Survivors counts those of every class.
func (f Function) Survivors() int {
	return f.LogicSurvivors + f.ArgumentSurvivors + f.TextSurvivors + f.LoggingSurvivors
}

// Weakest returns up to so many functions with survivors: those with the most logic survivors, then with the most of all.
func (m Mutation) Weakest(most int) []Function {
	weak := slices.DeleteFunc(slices.Clone(m.Functions), func(f Function) bool { return f.Survivors() == 0 })
	slices.SortStableFunc(weak, func(a, b Function) int { return cmp.Or(b.LogicSurvivors-a.LogicSurvivors, b.Survivors()-a.Survivors()) })
	return slices.Clone(weak[:min(len(weak), most)])
}

// A Decline is a function that is worse off than before a drop.
type Decline struct {
	File, Function string
	Before, Now    Catch
	// LogicBefore and LogicNow count its logic survivors.
	LogicBefore, LogicNow int
}

func (d Decline) size() int {
	return max(d.LogicNow-d.LogicBefore, d.Now.Missed-d.Before.Missed, d.Before.Caught-d.Now.Caught)
}

// Declines returns the functions behind the open drop, the worst first.
func (s DropState) Declines() (declines []Decline) {
	if s.Before == nil || s.Last == nil || s.Before.LogicSurvivors == nil {
		return nil
	}
	seen := map[[2]string]bool{}
	add := func(file, function string) {
		decline := Decline{File: file, Function: function, LogicBefore: s.Before.LogicSurvivors[file][function], LogicNow: s.Last.LogicSurvivors[file][function]}
		if s.Before.Mutants != nil && s.Last.Mutants != nil {
			decline.Before, decline.Now = s.Before.Mutants[file][function], s.Last.Mutants[file][function]
		}
		if key := [2]string{file, function}; !seen[key] && decline.size() > 0 {
			seen[key], declines = true, append(declines, decline)
		}
	}
	for _, run := range []*Measurement{s.Before, s.Last} {
		for file, functions := range run.Mutants {
			for function := range functions {
				add(file, function)
			}
		}
		for file, functions := range run.LogicSurvivors {
			for function := range functions {
				add(file, function)
			}
		}
	}
	slices.SortFunc(declines, func(a, b Decline) int {
		return cmp.Or(b.size()-a.size(), strings.Compare(a.File, b.File), strings.Compare(a.Function, b.Function))
	})
	return declines
}

// Short returns the state with the counts of only so many functions behind the open drop.
// It is for showing, and no later run can be compared with it.
func (s DropState) Short(most int) DropState {
	declines := s.Declines()
	only := func(run *Measurement, counts func(Decline) (Catch, int)) *Measurement {
		if run == nil {
			return nil
		}
		short := *run
		if short.Mutants, short.LogicSurvivors = nil, nil; len(declines) > 0 {
			short.Mutants, short.LogicSurvivors = map[string]map[string]Catch{}, map[string]map[string]int{}
		}
		for _, d := range declines[:min(len(declines), most)] {
			if short.Mutants[d.File] == nil {
				short.Mutants[d.File], short.LogicSurvivors[d.File] = map[string]Catch{}, map[string]int{}
			}
			short.Mutants[d.File][d.Function], short.LogicSurvivors[d.File][d.Function] = counts(d)
		}
		return &short
	}
	s.Before = only(s.Before, func(d Decline) (Catch, int) { return d.Before, d.LogicBefore })
	s.Last = only(s.Last, func(d Decline) (Catch, int) { return d.Now, d.LogicNow })
	return s
}
