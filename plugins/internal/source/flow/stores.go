package flow

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// deadStore finds the changes to a value that nothing reads.
func (a *Analysis) deadStore(change pattern.Change) Verdict {
	statement := a.statementAround(change.Node)
	if statement == nil {
		return Verdict{}
	}
	stored, ok := a.storeOf(statement)
	if !ok || !a.isPrivate(stored.target) || stored.value != nil && a.works(stored.value) || !a.isDead(statement, stored.target.Text) {
		return Verdict{}
	}
	target, operator := a.ValueOf(stored.target), strings.TrimSuffix(stored.operator, "=")
	var proven bool
	switch {
	case stored.value == nil:
		proven = target.Sort.IsNumber()
	case operator != "" && operator != ":":
		proven = target.Sort.IsNumber() && a.isInert(stored.value) && canNotFail(operator, a.ValueOf(stored.value))
	case a.Destructors:
		// Neither the old value nor the new one may be an object that would live for another time.
		value := a.ValueOf(stored.value)
		proven = a.isInert(stored.value) && (value.Sort != Unknown || value.Constant != "") && (!madeBy(change, pattern.RemoveStatement) || target.Sort != Unknown)
	default:
		proven = a.isInert(stored.value)
	}
	return provenIf(proven, "nothing reads the value that is stored here")
}

// repeatedStore finds the changes that a variable's first value makes idle: storing that
// value again may be left out, and adding to zero may be a plain assignment.
func (a *Analysis) repeatedStore(change pattern.Change) Verdict {
	statement := a.statementAround(change.Node)
	if statement == nil || !madeBy(change, pattern.RemoveStatement, pattern.Assignment) || a.content(change.Node) != a.content(statement) {
		return Verdict{}
	}
	stored, ok := a.storeOf(statement)
	if !ok || stored.value == nil || !a.isPrivate(stored.target) {
		return Verdict{}
	}
	first := a.firstValue(stored.target)
	if madeBy(change, pattern.RemoveStatement) {
		return Verdict{Equivalent: stored.operator == "=" && first.Sort != Unknown && first == a.Value(stored.value)}
	}
	adds := stored.operator == "+=" && change.Rule.Replace == "$A = $B" && !a.works(stored.value)
	return Verdict{Equivalent: adds && first.Constant == "0" && first.Sort == Integer && a.ValueOf(stored.value).Sort == Integer}
}

// firstValue returns the constant that a private variable still holds at a mention, from the one store before it.
func (a *Analysis) firstValue(use *node) Value {
	mentions := a.functionOf(use).mentions[use.Text]
	statement := a.statementAround(mentions[0])
	if statement == nil || mentions[0] == use || !statement.Parent.Is(a.Blocks...) || !contains(statement.Parent, use) || statement.Inside(a.Loops...) != use.Inside(a.Loops...) {
		return Value{}
	}
	stored, ok := a.storeOf(statement)
	if !ok || stored.target != mentions[0] || stored.operator != "=" && stored.operator != ":=" || a.Value(stored.value).Constant == "" ||
		slices.ContainsFunc(mentions[1:], func(mention *node) bool { return mention.Start < use.Start && a.isWritten(mention) }) {
		return Value{}
	}
	return a.Value(stored.value)
}

// A fate is what some statements do with the value that a variable has before them.
type fate int

const (
	untouched fate = iota
	// lost is for a value that is overwritten, or left behind, on every way.
	lost
	maybeRead
)

// isDead reports whether nothing can read a private variable after a statement, before it is written again.
func (a *Analysis) isDead(statement *node, name string) bool {
	in := a.functionOf(statement)
	if handler := statement.Inside(a.Handlers...); handler != nil && contains(in.node, handler) {
		return false
	}
	for at := statement; at != in.node; at = at.Parent {
		switch parent, choice := at.Parent, a.Choice(at.Parent); {
		case parent.Is(a.Blocks...):
			if fate := a.fateIn(a.following(at), name); fate != untouched {
				return fate == lost
			}
		case parent == in.node, parent.Is(a.Clauses...) && !a.Dialect.Statement(at):
		case choice == nil || choice.Switch || containsAny(choice.Head, at):
			return false
		}
	}
	return true
}

func (a *Analysis) fateIn(statements []*node, name string) fate {
	mentions := func(n *node) bool {
		return holds(n, func(below *node) bool { return below.Is(a.Names...) && below.Text == name })
	}
	for _, statement := range a.statements(statements) {
		stored, isStore := a.storeOf(statement)
		switch choice := a.Choice(statement); {
		case isStore && stored.operator == "=" && stored.target.Text == name && !mentions(stored.value):
			return lost
		case choice != nil && choice.Conditions && !slices.ContainsFunc(choice.before(), mentions):
			if fate := a.fateInArms(choice, name); fate != untouched {
				return fate
			}
		case mentions(statement) || holds(statement, func(below *node) bool { return below.Is(a.Jumps...) }):
			return maybeRead
		case a.content(statement).Is(a.Exits...):
			return lost
		}
	}
	return untouched
}

func (a *Analysis) fateInArms(choice *Choice, name string) fate {
	// Without an else, no arm need run.
	all := slices.ContainsFunc(choice.Arms, func(arm Arm) bool { return len(arm.Tests) == 0 })
	for _, arm := range choice.Arms {
		fate := a.fateIn(arm.Body, name)
		if fate == maybeRead {
			return fate
		}
		all = all && fate == lost
	}
	if all {
		return lost
	}
	return untouched
}
