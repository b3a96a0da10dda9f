package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
)

var (
	word = regexp.MustCompile(`[A-Za-z][A-Za-z\d]*|\d+`)
	// reserved are the names that a variable must not hide, in any of the languages.
	reserved = strings.Fields(`array bool bytes case class dict enum err error float func function generator in int interface is it len list map
		new object package promise range self set str string struct switch t test tuple type var want`)
)

// A draft turns a proposal's case into statements.
type draft struct {
	steps []witness.Step
	types []string
	// held says of each step that its result needs a variable.
	held []bool
	// subjects are the expressions to check. A Ref in them is to a later result if its Text has a mark for each before.
	subjects []witness.Value
}

// testOf writes a proposal as a test that checks some differences.
func (b *bench) testOf(t *trial, told []difference) witness.Test {
	d, last, uses := &draft{}, len(t.steps)-1, tree.Uses(t.steps)
	for i, value := range tree.CloneAll(t.steps) {
		result := t.outcome.Steps[i]
		// A case that fails has not described what its steps gave.
		names := make([]string, max(len(result.Values), min(uses[i], 1)))
		d.steps = append(d.steps, witness.Step{Value: value, Names: names, Fallible: result.Fallible, Awaited: result.Awaited})
		d.types, d.held = append(d.types, result.Type), append(d.held, result.Held)
	}
	test := witness.Test{Words: wordsOf(t.steps)}
	if failure := t.outcome.Error; failure != nil {
		test.Error = &witness.Error{Class: failure.Class, Message: lo.Ternary(lo.SomeBy(told, func(one difference) bool { return one.message }), failure.Message, "")}
	}
	told = lo.UniqBy(lo.Filter(told, func(one difference, _ int) bool { return one.form != "" }), func(one difference) subject { return one.subject })
	// An argument that is checked gets a step of its own, just before the last.
	hoisted := lo.Uniq(lo.FilterMap(told, func(one difference, _ int) (int, bool) { return one.index, one.argument }))
	for i, index := range hoisted {
		argument := &d.steps[last+i].Value.Items[index]
		step := witness.Step{Value: *argument, Names: []string{""}}
		*argument = witness.Value{Kind: witness.Ref, Step: last + i}
		d.steps, d.types = slices.Insert(d.steps, last+i, step), slices.Insert(d.types, last+i, "argument")
		d.held = slices.Insert(d.held, last+i, true)
	}
	for _, one := range told {
		of := witness.Value{Kind: witness.Ref, Step: one.step, Text: strings.Repeat("+", one.index)}
		if one.argument {
			of = witness.Value{Kind: witness.Ref, Step: last + slices.Index(hoisted, one.index)}
		} else if one.step == last {
			of.Step += len(hoisted)
		}
		d.subjects = append(d.subjects, lo.Ternary(one.form == "$0", of, witness.Value{Kind: witness.Form, Text: one.form, Items: []witness.Value{of}}))
	}
	last = len(d.steps) - 1
	d.inline()
	d.name(b.Language.Suggester.Spell, last)
	test.Steps = d.steps
	for i, one := range told {
		test.Checks = append(test.Checks, witness.Check{Subject: d.subjects[i], Want: one.want})
	}
	return test
}

// walk visits all values of the steps and the subjects.
func (d *draft) walk(visit func(*witness.Value)) {
	for i := range d.steps {
		value := []witness.Value{d.steps[i].Value}
		tree.Walk(value, visit)
		d.steps[i].Value = value[0]
	}
	tree.Walk(d.subjects, visit)
}

// mostInlined is the size of the largest expression that is made of several steps.
const mostInlined = 60

// inline writes the last steps into the one expression that is checked, as far as that keeps their order and reads well.
// A step that is to fail stays alone, so that no other can fail in its place.
func (d *draft) inline() {
	for first := true; len(d.steps) > 0 && len(d.subjects) == 1; first = false {
		at := len(d.steps) - 1
		step, refs := d.steps[at], refsOf(d.subjects[0])
		if lo.Count(refs, at) != 1 || len(step.Names) != 1 || step.Fallible || step.Awaited || d.held[at] ||
			!first && (len(refs) > 1 || tree.Size(step.Value, d.subjects[0]) > mostInlined) {
			return
		}
		d.steps = d.steps[:at]
		tree.Walk(d.subjects, func(v *witness.Value) {
			if v.Kind == witness.Ref && v.Step == at {
				*v = step.Value
			}
		})
	}
}

// name gives a variable to each result that is used. The last step of the case may have been inlined.
func (d *draft) name(spell func(witness.Value) string, last int) {
	taken := slices.Clone(reserved)
	d.walk(func(v *witness.Value) {
		if v.Kind == witness.Call || v.Kind == witness.New || v.Kind == witness.Name {
			taken = append(taken, word.FindAllString(v.Module+" "+spell(witness.Value{Kind: witness.Name, Module: v.Module, Text: v.Text, Type: v.Type}), -1)...)
		}
	})
	d.walk(func(v *witness.Value) {
		if v.Kind != witness.Ref {
			return
		}
		name := &d.steps[v.Step].Names[len(v.Text)]
		if *name == "" {
			class := lo.LastOrEmpty(word.FindAllString(strings.Split(d.types[v.Step], "[")[0], -1))
			base := strings.ToLower(lo.LastOrEmpty(lo.Words(class)))
			if slices.Contains(reserved, base) {
				base = lo.CamelCase(class)
			}
			switch {
			case v.Step == last:
				base = "result"
			case len(base) < 2 || base[0] <= '9' || slices.Contains(reserved, base):
				base = "value"
			case slices.Contains(taken, base) && !d.isNamed(base):
				base = base[:1]
			}
			*name = driverkit.Unique(base, "", func(name string) bool { return slices.Contains(taken, name) })
			taken = append(taken, *name)
		}
		*v = witness.Value{Kind: witness.Variable, Text: *name}
	})
}

func (d *draft) isNamed(name string) bool {
	return slices.ContainsFunc(d.steps, func(step witness.Step) bool { return slices.Contains(step.Names, name) })
}

// mostWords bounds a test's name.
const mostWords = 7

// wordsOf names a case after its last call and the first of that one's arguments.
func wordsOf(steps witness.Case) []string {
	call, _, _ := lo.FindLastIndexOf(steps, func(step witness.Value) bool { return tree.IsCall(step) && step.Kind != witness.Form })
	name := lo.LastOrEmpty(strings.Split(strings.Split(lo.CoalesceOrEmpty(call.Text, call.Type), "[")[0], "."))
	words := lo.Ternary(word.MatchString(name), lo.Words(name), []string{"call"})
	given := lo.CoalesceSliceOrEmpty(wordsIn(call.Items), wordsIn(lo.Filter(steps, func(step witness.Value, _ int) bool { return step.Kind != witness.Setting })))
	if len(given) > 0 {
		words = append(append(words, "with"), given...)
	}
	return lo.Map(lo.Slice(words, 0, mostWords), func(part string, _ int) string { return strings.ToLower(part) })
}

func wordsIn(values []witness.Value) (words []string) {
	tree.Walk(values, func(v *witness.Value) {
		switch {
		case tree.IsNumber(*v):
			words = append(words, word.FindAllString(lo.Ternary(strings.HasPrefix(v.Text, "-"), "minus ", "")+v.Text, -1)...)
		case tree.IsText(*v) && v.Text == "":
			words = append(words, "empty")
		case tree.IsText(*v), v.Kind == witness.Bool:
			words = append(words, word.FindAllString(v.Text, -1)...)
		}
	})
	return lo.Filter(slices.Compact(words), func(part string, _ int) bool { return len(part) <= 12 })
}

// Lengths in characters.
const (
	longestValue = 80
	longestTitle = 70
)

func shorten(text string, most int) string {
	if chars := []rune(text); len(chars) > most {
		return string(chars[:most-1]) + "…"
	}
	return text
}

// sentence says what a case gives on the real code, and then what it gives with a mutant.
func (b *bench) sentence(t *trial, told difference) (real, mutated string) {
	spell := func(v witness.Value) string { return shorten(b.Language.Suggester.Spell(v), longestValue) }
	test := b.testOf(t, []difference{told})
	var parts []string
	for _, step := range test.Steps {
		text := b.Language.Suggester.Spell(step.Value)
		if names := lo.Compact(step.Names); len(names) > 0 {
			text = strings.Join(lo.Map(step.Names, func(name string, _ int) string { return lo.CoalesceOrEmpty(name, "_") }), ", ") + " = " + text
		}
		parts = append(parts, text)
	}
	failure := func(with *witness.Error) string {
		message := spell(witness.Value{Kind: witness.String, Text: shorten(with.Message, longestValue-10)})
		if with.Class.Text == "error" {
			return "fails with " + message
		}
		return "fails with " + with.Class.Text + "(" + lo.Ternary(with.Message == "", "", message) + ")"
	}
	switch {
	case told.fails:
		real = strings.Join(parts, "; ") + " " + failure(t.outcome.Error)
	case len(test.Checks) == 0:
		real = strings.Join(parts, "; ") + " succeeds"
	case test.Checks[0].Subject.Kind == witness.Variable && slices.Equal(lo.LastOrEmpty(test.Steps).Names, []string{test.Checks[0].Subject.Text}):
		parts[len(parts)-1] = b.Language.Suggester.Spell(test.Steps[len(parts)-1].Value)
		real = strings.Join(parts, "; ") + " gives " + spell(told.want)
	default:
		real = fmt.Sprintf("%s gives %s", strings.Join(append(parts, b.Language.Suggester.Spell(test.Checks[0].Subject)), "; "), spell(told.want))
	}
	instead := told.instead
	for instead.Kind == witness.Hole && len(instead.Items) > 0 {
		instead = instead.Items[0]
	}
	unseen := lo.SomeBy([]witness.Kind{witness.Hole, witness.Object, witness.Opaque}, func(kind witness.Kind) bool { return tree.Has([]witness.Value{instead}, kind) })
	switch {
	case told.failure != nil:
		return real, failure(told.failure)
	case unseen:
		return real, lo.Ternary(told.fails, "succeeds", "something else")
	}
	return real, lo.Ternary(told.fails, "gives ", "") + spell(instead)
}

// witnessOf gives the sentence that stands for a kill in reports.
func (b *bench) witnessOf(t *trial, told difference) string {
	real, mutated := b.sentence(t, told)
	return fmt.Sprintf("%s, and %s with the mutant", real, mutated)
}

// test writes a proposal, with a check for each mutant that it may still kill.
func (b *bench) test(p *proposal) witness.Test {
	told := lo.Map(p.kills, func(k kill, _ int) difference { return k.told })
	test := b.testOf(p.trial, told)
	if test.Title, _ = b.sentence(p.trial, told[0]); len([]rune(test.Title)) > longestTitle || strings.Contains(test.Title, `\`) || len(test.Steps) > 1 {
		test.Title = strings.Join(test.Words, " ")
	}
	return test
}
