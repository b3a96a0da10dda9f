package flow

import (
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/schema"
)

// An Analysis judges the changes to one file, which must have parsed in full.
type Analysis struct {
	*Language
	logging   *Logging
	functions map[*node]*function
	logs      map[*node]bool
}

// Analyze starts on a file.
func (l *Language) Analyze(logging *Logging) *Analysis {
	return &Analysis{Language: l, logging: logging, functions: map[*node]*function{}, logs: map[*node]bool{}}
}

// A Verdict says whether a mutant changes anything. The zero value says that it may.
type Verdict struct {
	Equivalent bool
	// Doubt says why it may well not, where there is no proof.
	Doubt string
}

func provenIf(proven bool, doubt string) Verdict {
	if proven {
		return Verdict{Equivalent: true}
	}
	return Verdict{Doubt: doubt}
}

// Label gives the last of some findings, which a change made, what the analysis can tell of it.
// A policy's own mutators are taken as they are.
func (a *Analysis) Label(found *engine.Findings, change pattern.Change) {
	if change.Mutator.Custom() {
		return
	}
	mutant := &found.Mutants[len(found.Mutants)-1]
	if a.onlyLogs(change.Node) {
		mutant.Class = schema.Logging
	}
	judges := []func(*Analysis, pattern.Change) Verdict{
		(*Analysis).onlyTypes, (*Analysis).emptyArm, (*Analysis).ruledOut, (*Analysis).clamp, (*Analysis).deadStore, (*Analysis).repeatedStore, a.Judge,
	}
	for _, judge := range judges {
		if judge == nil {
			continue
		}
		if verdict := judge(a, change); verdict.Equivalent {
			found.Equivalent, mutant.Doubt = append(found.Equivalent, len(found.Mutants)), ""
			return
		} else if verdict.Doubt != "" {
			mutant.Doubt = verdict.Doubt
		}
	}
}

func madeBy(change pattern.Change, mutators ...pattern.Name) bool {
	return slices.Contains(mutators, pattern.Name(change.Mutator.Name))
}

func contains(outer, inner *node) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

func containsAny(outers []*node, inner *node) bool {
	return slices.ContainsFunc(outers, func(outer *node) bool { return contains(outer, inner) })
}

// holds reports whether a node, or one below it, passes a check.
func holds(n *node, check func(*node) bool) bool {
	for below := range n.All() {
		if check(below) {
			return true
		}
	}
	return false
}

// code is a node's text without its layout.
func code(n *node) string {
	var leaves []string
	for below := range n.All() {
		// Not all of a string's text need be in its children.
		if len(below.Children) == 0 || strings.HasSuffix(below.Text, `"`) || strings.HasSuffix(below.Text, "'") {
			leaves = append(leaves, below.Text)
		}
	}
	return strings.Join(leaves, " ")
}

// Bare returns what is inside any parentheses and assertions of type.
func (a *Analysis) Bare(n *node) *node {
	for inner := a.Unwrap(n); inner != nil; inner = a.Unwrap(n) {
		n = inner
	}
	return n
}

// wrapped is the reverse of Bare.
func (a *Analysis) wrapped(n *node) *node {
	for n.Parent != nil && a.Unwrap(n.Parent) == n {
		n = n.Parent
	}
	return n
}

// content returns the one expression or declaration that a statement is made of, or else the statement.
func (a *Analysis) content(statement *node) *node {
	for !statement.Is(a.Exits...) && !statement.Is(a.Jumps...) && len(statement.Named()) == 1 && !a.Dialect.Expression(statement) && a.Stores[statement.Kind][0] == "" {
		statement = statement.Named()[0]
	}
	return statement
}

// statements opens the blocks in a body, and leaves out what does nothing.
func (a *Analysis) statements(body []*node) (all []*node) {
	for _, n := range body {
		if n.Is(a.Blocks...) {
			all = append(all, a.statements(n.Named())...)
		} else if !n.Is(a.Blanks...) {
			all = append(all, n)
		}
	}
	return all
}

// bodyOf returns the statements of an arm, without the break that ends a case.
func (a *Analysis) bodyOf(choice *Choice, arm Arm) []*node {
	body := a.statements(arm.Body)
	if last := len(body) - 1; choice.Switch && last >= 0 && strings.TrimRight(body[last].Text, "; \t\r\n") == "break" {
		return body[:last]
	}
	return body
}

// statementAround returns the nearest statement that holds a node, within its function, or nil.
func (a *Analysis) statementAround(n *node) *node {
	for ; n != nil && !n.Is(a.Functions...); n = n.Parent {
		if a.Dialect.Statement(n) && !n.Is(a.Blocks...) {
			return n
		}
	}
	return nil
}
