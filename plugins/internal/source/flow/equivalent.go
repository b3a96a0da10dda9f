package flow

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// onlyTypes finds the changes that take away no more than an assertion of type, as from `undefined as T`.
func (a *Analysis) onlyTypes(change pattern.Change) Verdict {
	n := change.Node
	return provenIf(len(change.Text) < len(n.Text) && holds(n, func(below *node) bool {
		inner := a.Bare(below)
		return inner != below && len(inner.Children) == 0 && n.Slice(n.Start, below.Start)+inner.Text+n.Slice(below.End, n.End) == strings.TrimSpace(change.Text)
	}), "")
}

// emptyArm finds the changes to a test that only chooses among arms that do nothing.
func (a *Analysis) emptyArm(change pattern.Change) Verdict {
	statement := a.statementAround(change.Node)
	if statement == nil {
		return Verdict{}
	}
	choice := a.Choice(statement)
	if choice == nil {
		return Verdict{}
	}
	index := choice.armOf(change.Node)
	if index < 0 || containsAny(choice.Arms[index].Body, change.Node) {
		return Verdict{}
	}
	// A default is the last resort wherever it stands.
	var tests []*node
	for i, arm := range choice.Arms {
		if i >= index || len(arm.Tests) == 0 {
			if tests = append(tests, arm.Tests...); len(a.bodyOf(choice, arm)) > 0 {
				return Verdict{}
			}
		}
	}
	if slices.ContainsFunc(tests, a.works) {
		return Verdict{}
	}
	return provenIf(!slices.ContainsFunc(tests, func(test *node) bool {
		// A case is compared with the subject, which only a constant is sure to allow.
		return !a.isInert(test) || !choice.Conditions && !a.Coerces && a.ValueOf(test).Constant == ""
	}), "its branch does nothing")
}

// ruledOut finds the changes to a condition that differ only for values that can't come there.
func (a *Analysis) ruledOut(change pattern.Change) Verdict {
	if !madeBy(change, pattern.Boundary, pattern.Number, pattern.Condition, pattern.Logical) {
		return Verdict{}
	}
	agree := func(trusting bool) bool {
		s := &solver{Analysis: a, trusting: trusting}
		site, before, after := s.read(change)
		return site != nil && len(s.variables) > 0 && s.agree(before, after, a.factsAt(site))
	}
	// The other two mutators also change what is evaluated.
	if agree(false) && (madeBy(change, pattern.Boundary, pattern.Number) || a.isInert(change.Node)) {
		return Verdict{Equivalent: true}
	}
	if agree(true) {
		return Verdict{Doubt: "for ordinary values, the conditions around it rule out the case in which it differs"}
	}
	return Verdict{}
}

// read returns the condition that a change alters, as it is and as it would be. It returns nil for what it can't read.
func (s *solver) read(change pattern.Change) (site *node, before, after formula) {
	site = change.Node
	if madeBy(change, pattern.Number) {
		site = site.Parent
	}
	every := func(_, _ *node) bool { return true }
	operator, left, right := s.operation(s.Bare(site))
	text := strings.ToLower(strings.TrimSpace(change.Text))
	switch {
	case operator == "" || s.works(site):
	case madeBy(change, pattern.Condition) && (text == "true" || text == "false"):
		return site, s.formula(site, every), always(text == "true")
	case madeBy(change, pattern.Logical) && change.Rule.Replace == "$A":
		return site, s.formula(site, every), s.formula(left, every)
	case madeBy(change, pattern.Logical) && change.Rule.Replace == "$B":
		return site, s.formula(site, every), s.formula(right, every)
	case madeBy(change, pattern.Boundary, pattern.Number) && isComparison(operator):
		x, y, ok := s.terms(operator, left, right)
		if !ok {
			break
		}
		if before = compare(operator, x, y); madeBy(change, pattern.Boundary) {
			return site, before, compare(map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}[operator], x, y)
		}
		moved := Value{Sort: Real, Constant: text}
		if _, known := moved.number(); !known {
			break
		}
		if next := s.term(text, moved); next != nil && change.Node == left {
			return site, before, compare(operator, next, y)
		} else if next != nil {
			return site, before, compare(operator, x, next)
		}
	}
	return nil, nil, nil
}

// clamp finds the boundaries that choose between two values just where those are equal, as in a minimum.
func (a *Analysis) clamp(change pattern.Change) Verdict {
	_, left, right := a.operation(change.Node)
	test := a.wrapped(change.Node)
	if !madeBy(change, pattern.Boundary) || left == nil || a.works(test) {
		return Verdict{}
	}
	one, other := a.outcomes(test)
	x, y := code(a.Bare(left)), code(a.Bare(right))
	if one == nil || other == nil || !slices.Contains([][2]string{{x, y}, {y, x}}, [2]string{code(a.Bare(one)), code(a.Bare(other))}) {
		return Verdict{}
	}
	// Of two reals that are equal, one may be minus zero.
	u, v := a.ValueOf(left), a.ValueOf(right)
	limit, known := v.number()
	sameType := u.Sort == v.Sort && a.ValueOf(one).Type == a.ValueOf(other).Type
	return provenIf(sameType && (u.Sort == Integer || u.Sort == Text || known && limit != 0), "at the boundary both branches give an equal value")
}

// outcomes returns the two values between which a test chooses, as a result or for one variable.
func (a *Analysis) outcomes(test *node) (one, other *node) {
	around := test.Parent
	if around.Is(a.Clauses...) {
		around = around.Parent
	}
	choice := a.Choice(around)
	if choice == nil || choice.Switch || !choice.Conditions {
		return nil, nil
	}
	index := choice.armOf(test)
	if index < 0 || !slices.Equal(choice.Arms[index].Tests, []*node{test}) {
		return nil, nil
	}
	then, otherwise := a.statements(choice.Arms[index].Body), []*node(nil)
	if index+1 < len(choice.Arms) {
		next := choice.Arms[index+1]
		if otherwise = a.statements(next.Body); len(next.Tests) > 0 || len(otherwise) != 1 {
			return nil, nil
		}
	}
	if len(then) != 1 {
		return nil, nil
	}
	if !a.Dialect.Statement(around) {
		return then[0], otherwise[0]
	}
	// Storing in a map adds the key.
	if first, ok := a.storeOf(then[0]); ok && first.operator == "=" && !strings.Contains(first.target.Text, "[") {
		if otherwise == nil {
			return first.value, first.target
		}
		if second, ok := a.storeOf(otherwise[0]); ok && second.operator == "=" && code(second.target) == code(first.target) {
			return first.value, second.value
		}
	}
	// After the if, a name that its head declares would be another variable.
	if otherwise == nil && len(choice.Head) == 0 {
		otherwise = a.following(around)
	}
	if len(otherwise) == 0 {
		return nil, nil
	}
	return returned(then[0]), returned(otherwise[0])
}

func returned(statement *node) *node {
	if statement.Operator() == "return" && len(statement.Named()) == 1 {
		return statement.Named()[0]
	}
	return nil
}

// following returns the statements after one in its own list.
func (a *Analysis) following(statement *node) (after []*node) {
	if list := statement.Parent; list.Is(a.Blocks...) {
		after = list.Named()
		after = after[slices.Index(after, statement)+1:]
	}
	return after
}
