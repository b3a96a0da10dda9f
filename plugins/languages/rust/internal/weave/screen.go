package weave

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// A verdict is what the compiler says of an edit.
type verdict int

const (
	pending verdict = iota
	compiles
	rejected
	// unknown is for code that `cargo check` leaves out, or that can't be copied.
	unknown
)

// ScreenFlags make the compiler warn of a canary, and of little else.
var ScreenFlags = []string{"--cap-lints=allow", "--force-warn=unused_mut"}

// canary starts each copy. The borrow checker warns of it, and sees only functions whose types are sound.
const canary = " let mut cupel_canary = (); "

// These bound the bytes of one round's copies: all of them, and those within one function, whose check takes more than linear time.
const (
	roundSize  = 4 << 20
	insideSize = 48 << 10
)

// A screening is one copy of a unit's code. Without mutants it is the control.
type screening struct {
	unit *unit
	// mutants all compile if the first does.
	mutants    []*mutant
	text       string
	start, end int
}

// keepsTypes reports whether a mutant asks just the same of the compiler as the code that it replaces.
func (m *mutant) keepsTypes() bool {
	switch m.name() {
	case pattern.Number, pattern.Boolean, pattern.String, pattern.Logical:
		return true
	case pattern.Comparison, pattern.Boundary:
		isEquality := func(rule string) bool { return strings.Contains(rule, "==") || strings.Contains(rule, "!=") }
		return rustsyntax.IsComparison(m.Node) && isEquality(m.Rule.Match) == isEquality(m.Rule.Replace)
	}
	return false
}

// name is that of its mutator, if that is built in.
func (m *mutant) name() pattern.Name {
	return lo.Ternary(m.Mutator.Custom(), "", pattern.Name(m.Mutator.Name))
}

// isRejected takes an error for the edit's only if the copy would compile without it.
func (m *mutant) isRejected() bool { return m.verdict == rejected && m.unit.control == compiles }

// Screen returns the files with copies for `cargo check`, or nothing once all is known. Screened must follow.
func (p *Program) Screen() map[string][]byte {
	p.copies = nil
	size := 0
	for _, u := range p.units {
		if size < roundSize {
			copies := p.copiesOf(u)
			p.copies, size = append(p.copies, copies...), size+lo.SumBy(copies, func(c *screening) int { return len(c.text) })
		}
	}
	files := map[string][]byte{}
	for path, copies := range lo.GroupBy(p.copies, func(c *screening) string { return c.unit.file.Path }) {
		slices.SortStableFunc(copies, func(a, b *screening) int { return a.start - b.start })
		var out bytes.Buffer
		source, from := copies[0].unit.file.Root.Text, 0
		for _, c := range copies {
			out.WriteString(source[from:c.start])
			from, c.start = c.start, out.Len()
			out.WriteString(c.text)
			c.end = out.Len()
		}
		files[path] = append(out.Bytes(), source[from:]...)
	}
	return files
}

func (p *Program) copiesOf(u *unit) (copies []*screening) {
	waiting := lo.Filter(u.mutants, func(m *mutant, _ int) bool { return m.verdict == pending && p.top(u, m.Node) != nil })
	inside := !u.standsAlone()
	if inside && (u.hidesType() || !u.Is("function_item")) {
		u.control = unknown
	}
	sets := lo.PartitionBy(waiting, func(m *mutant) any { return lo.Ternary[any](m.name() == pattern.Condition, m.Node, m) })
	switch {
	case u.control == pending && slices.ContainsFunc(u.mutants, func(m *mutant) bool { return m.verdict == rejected }), u.control == pending && len(sets) > 0:
		sets = append([][]*mutant{nil}, sets...)
	case u.control != compiles:
		return nil
	}
	size, code := 0, u.code()
	for _, set := range sets {
		text, number := code.Text, 0
		if len(set) > 0 {
			text, number = code.Slice(code.Start, set[0].start)+set[0].replacement+code.Slice(set[0].end, code.End), set[0].number
		}
		next := &screening{unit: u, mutants: set, start: code.Start + 1, text: "\nif false { return {" + canary + text + "}; }\n"}
		if !inside {
			next.start, next.text = u.End, "\n"+u.heading(fmt.Sprintf("cupel_copy_%d_%d", u.Start, number))+"{"+canary+text+"}"+u.Slice(code.End, u.End)+"\n"
		}
		if copies, size = append(copies, next), size+len(text); len(set) > 0 && size > lo.Ternary(inside, insideSize, roundSize) {
			break
		}
	}
	return copies
}

var plainAttributes = strings.Fields("cfg cfg_attr allow warn deny expect forbid inline cold must_use doc deprecated track_caller no_mangle " +
	"target_feature automatically_derived rustfmt::skip")

// standsAlone reports whether a copy can stand beside a unit, where an error in one hides none in another.
// A trait's impl has no room for it, and a macro may make anything of it. It then goes into the body.
func (u *unit) standsAlone() bool {
	attributes := rustsyntax.Attributes(u.node)
	if around := u.Parent.Parent; around.Is("impl_item", "trait_item") {
		if around.Child("trait") != nil {
			return false
		}
		attributes = append(attributes, rustsyntax.Attributes(around)...)
	}
	return lo.EveryBy(attributes, func(attribute *node) bool {
		return slices.Contains(plainAttributes, rustsyntax.AttributeName(attribute))
	})
}

// heading is a unit up to its code, private and under another name.
func (u *unit) heading(name string) (text string) {
	for _, attribute := range rustsyntax.Attributes(u.node) {
		if attribute.Start < u.Start && slices.Contains([]string{"cfg", "target_feature"}, rustsyntax.AttributeName(attribute)) {
			text += attribute.Parent.Text
		}
	}
	start := u.Start
	if u.Children[0].Is("visibility_modifier") {
		start = u.Children[0].End
	}
	return text + u.Slice(start, u.Child("name").Start) + name + u.Slice(u.Child("name").End, u.code().Start)
}

// Screened takes what the compiler said of the last Screen.
func (p *Program) Screened(build *cargo.Build) {
	byFile := lo.GroupBy(p.copies, func(c *screening) string { return c.unit.file.Path })
	copyOf := func(said cargo.Diagnostic) (*screening, cargo.Span) {
		for _, span := range said.Spans {
			copies := byFile[span.File]
			if at := slices.IndexFunc(copies, func(c *screening) bool { return c.start <= span.Start && span.Start < c.end }); at >= 0 {
				return copies[at], span
			}
		}
		return nil, cargo.Span{}
	}
	verdicts, messages := map[*screening]verdict{}, map[*screening]string{}
	for _, warning := range build.Warnings {
		if c, span := copyOf(warning); c != nil && strings.HasPrefix(c.text[span.Start-c.start:], "mut cupel_canary") {
			verdicts[c] = compiles
		}
	}
	for _, failure := range slices.Backward(build.Errors) {
		if c, _ := copyOf(failure); c != nil {
			verdicts[c], messages[c] = rejected, failure.Message
		}
	}
	// Without an error among them, nothing kept the compiler from the others.
	stuck := len(messages) == 0
	for _, c := range p.copies {
		found := verdicts[c]
		if found == pending && stuck {
			found = unknown
		}
		if c.mutants == nil {
			c.unit.control = found
		}
		for _, m := range c.mutants {
			m.verdict, m.message = found, messages[c]
		}
	}
}
