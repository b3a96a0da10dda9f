package flow

import (
	"math"
	"slices"
)

// Comparisons depend only on the order of their operands, so trying a few values around each
// constant tries every case. These bound that search.
const (
	mostVariables = 3
	mostConstants = 4
)

// A term is one side of a comparison, given the values of the variables.
type term func(values []float64) float64

// A formula is a condition, given the values of the variables. It may not know.
type formula func(values []float64) (holds, known bool)

func unknown([]float64) (bool, bool) { return false, false }

func always(holds bool) formula { return func([]float64) (bool, bool) { return holds, true } }

// A solver looks for values with which two conditions differ.
type solver struct {
	*Analysis
	// trusting takes every operand for an ordinary number, and so proves nothing.
	trusting bool

	names     []string
	variables []Value
	constants []float64
}

// formula reads a condition. usable says which operands it may reason about.
func (s *solver) formula(n *node, usable func(left, right *node) bool) formula {
	switch operator, left, right := s.operation(s.Bare(n)); {
	case operator == "!":
		inner := s.formula(right, usable)
		return func(values []float64) (bool, bool) {
			holds, known := inner(values)
			return !holds, known
		}
	case operator == "&&" || operator == "||":
		return connect(operator, s.formula(left, usable), s.formula(right, usable))
	case isComparison(operator) && usable(s.Bare(left), s.Bare(right)):
		if x, y, ok := s.terms(operator, left, right); ok {
			return compare(operator, x, y)
		}
	}
	return unknown
}

func connect(operator string, left, right formula) formula {
	decisive := operator == "||"
	return func(values []float64) (bool, bool) {
		x, knowsX := left(values)
		y, knowsY := right(values)
		if knowsX && x == decisive || knowsY && y == decisive {
			return decisive, true
		}
		return !decisive, knowsX && knowsY
	}
}

func compare(operator string, left, right term) formula {
	return func(values []float64) (bool, bool) {
		switch x, y := left(values), right(values); operator {
		case "<":
			return x < y, true
		case "<=":
			return x <= y, true
		case ">":
			return x > y, true
		case ">=":
			return x >= y, true
		default:
			return (x == y) == (operator[0] == '='), true
		}
	}
}

func (s *solver) terms(operator string, left, right *node) (x, y term, ok bool) {
	a, b := s.ValueOf(left), s.ValueOf(right)
	exact := AreAlike(a, b)
	if s.Compares != nil {
		exact = s.Compares(operator, a, b)
	}
	if !exact && !s.trusting || s.works(left) || s.works(right) {
		return nil, nil, false
	}
	x, y = s.term(code(s.Bare(left)), a), s.term(code(s.Bare(right)), b)
	return x, y, x != nil && y != nil
}

// term returns nil where the search would grow too large. A constant that is no plain number is taken for a variable.
func (s *solver) term(name string, value Value) term {
	if number, known := value.number(); known {
		if !slices.Contains(s.constants, number) {
			if len(s.constants) == mostConstants {
				return nil
			}
			s.constants = append(s.constants, number)
		}
		return func([]float64) float64 { return number }
	}
	index := slices.Index(s.names, name)
	if index < 0 {
		if index = len(s.names); index == mostVariables {
			return nil
		}
		s.names, s.variables = append(s.names, name), append(s.variables, value)
	}
	if s.variables[index].Sort != value.Sort {
		s.variables[index] = Value{}
	}
	return func(values []float64) float64 { return values[index] }
}

// agree reports whether two conditions are the same wherever some facts hold.
func (s *solver) agree(one, other formula, facts []fact) bool {
	var given []formula
	for _, fact := range facts {
		given = append(given, s.formula(fact.condition, func(left, right *node) bool {
			related := slices.Contains(s.names, code(left)) || slices.Contains(s.names, code(right))
			return related && s.keeps(left, fact.since) && s.keeps(right, fact.since)
		}))
	}
	possible, differ := false, false
	s.try(nil, s.candidates(), func(values []float64) bool {
		for i, condition := range given {
			if holds, known := condition(values); known && holds != facts[i].holds {
				return true
			}
		}
		x, knowsX := one(values)
		y, knowsY := other(values)
		possible, differ = true, !knowsX || !knowsY || x != y
		return !differ
	})
	// Code that can't be reached keeps its mutants, so that it is reported as uncovered.
	return possible && !differ
}

func (s *solver) candidates() (values []float64) {
	step := 1.0
	if slices.ContainsFunc(s.variables, func(v Value) bool { return v.Sort != Integer }) || slices.ContainsFunc(s.constants, func(c float64) bool { return c != math.Trunc(c) }) {
		step = 1.0 / 64
	}
	for _, constant := range append(s.constants, 0) {
		for offset := -len(s.variables); offset <= len(s.variables); offset++ {
			values = append(values, constant+float64(offset)*step)
		}
	}
	slices.Sort(values)
	return append(slices.Compact(values), math.NaN())
}

// try gives the variables every combination of values, for as long as visit returns true.
func (s *solver) try(values, candidates []float64, visit func([]float64) bool) bool {
	if len(values) == len(s.variables) {
		return visit(values)
	}
	variable := s.variables[len(values)]
	for _, next := range candidates {
		excluded := variable.Natural && next < 0 || math.IsNaN(next) && (variable.Sort == Integer || variable.Sort == Text)
		if !excluded && !s.try(append(values, next), candidates, visit) {
			return false
		}
	}
	return true
}
