package flow

import (
	"slices"

	"github.com/samber/lo"
)

// A fact is a condition that was true, or false, on every way to some place.
type fact struct {
	condition *node
	holds     bool
	// since is all that may have run between the two.
	since []*node
}

// mostFacts keeps the work for a mutant small in a long function.
const mostFacts = 12

// factsAt returns the facts at a node, the nearest first.
func (a *Analysis) factsAt(use *node) (facts []fact) {
	in := a.functionOf(use)
	if in == nil {
		return nil
	}
	var passed []*node
	learn := func(condition *node, holds bool) { facts = append(facts, fact{condition, holds, slices.Clip(passed)}) }
	for at := use; at.Parent != in.node && len(facts) < mostFacts; at = at.Parent {
		parent := at.Parent
		operator, left, right := a.operation(parent)
		switch choice := a.Choice(parent); {
		case parent.Is(a.Loops...):
			passed = append(passed, parent)
		case (operator == "&&" || operator == "||") && at == right:
			passed = append(passed, left)
			learn(left, operator == "&&")
		case choice != nil:
			passed = append(passed, choice.before()...)
			choice.teach(use, learn)
		case parent.Is(a.Blocks...) || parent.Is(a.Clauses...):
			for _, earlier := range slices.Backward(parent.Children[:slices.Index(parent.Children, at)]) {
				ran, failed := a.guardsIn(earlier)
				passed = append(passed, ran...)
				for _, condition := range failed {
					learn(condition, false)
				}
			}
		case at.Field != "" && a.Stores[parent.Kind][1] == at.Field && parent.Named()[0].Is(a.Names...) && len(parent.Named()) == 2:
			// A variable is written only once its value is known.
		default:
			passed = append(passed, lo.Without(parent.Children, at)...)
		}
	}
	return facts[:min(len(facts), mostFacts)]
}

// before returns all that may run before an arm's body.
func (c *Choice) before() []*node {
	return append(slices.Clone(c.Head), lo.FlatMap(c.Arms, func(arm Arm, _ int) []*node { return arm.Tests })...)
}

// armOf returns the index of the arm that holds a node, or -1.
func (c *Choice) armOf(n *node) int {
	return slices.IndexFunc(c.Arms, func(arm Arm) bool { return arm.Clause == n || containsAny(arm.Tests, n) || containsAny(arm.Body, n) })
}

// teach gives the facts at a node in one of the arms.
func (c *Choice) teach(use *node, learn func(*node, bool)) {
	index := c.armOf(use)
	if index < 0 || !c.Conditions {
		return
	}
	if arm := c.Arms[index]; len(arm.Tests) == 1 && containsAny(arm.Body, use) {
		learn(arm.Tests[0], true)
	}
	for _, arm := range slices.Backward(c.Arms[:index]) {
		for _, test := range arm.Tests {
			learn(test, false)
		}
	}
}

// guardsIn returns what has run of a statement that control got past, and the conditions that must have failed.
func (a *Analysis) guardsIn(statement *node) (ran, failed []*node) {
	choice := a.Choice(statement)
	if choice == nil || !choice.Conditions || choice.Switch {
		return []*node{statement}, nil
	}
	ran, leading := choice.before(), true
	for _, arm := range choice.Arms {
		body := a.statements(arm.Body)
		leaves := len(body) > 0 && (a.content(body[len(body)-1]).Is(a.Exits...) || body[len(body)-1].Is(a.Jumps...))
		if leading = leading && leaves; leading {
			failed = append(failed, arm.Tests...)
		} else if !leaves {
			ran = append(ran, arm.Body...)
		}
	}
	return ran, failed
}

// keeps reports whether an operand has the same value after some code has run.
func (a *Analysis) keeps(operand *node, since []*node) bool {
	if a.Value(operand).Constant != "" {
		return true
	}
	in := a.functionOf(operand)
	written := holds(operand, func(name *node) bool {
		return name.Is(a.Names...) && slices.ContainsFunc(in.mentions[name.Text], func(mention *node) bool {
			return containsAny(since, mention) && (a.isWritten(mention) || a.isPrivate(name) && a.escapes(mention))
		})
	})
	return !written && (a.isPrivate(operand) || !slices.ContainsFunc(since, a.works))
}
