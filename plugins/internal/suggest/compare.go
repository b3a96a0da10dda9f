package suggest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
	"github.com/cupel/cupel/plugins/internal/suggest/vary"
)

// mostWanted is the size of the largest value that a test may expect.
const mostWanted = 400

// A subject is something that a case leaves to be looked at.
type subject struct {
	// step and index name a result of a step, or with argument an item of the last one.
	step, index int
	argument    bool
	// form says how it is looked at, as that of a witness.Form.
	form string
}

// A difference is what a test can check to tell a mutant from the real code.
type difference struct {
	subject
	want witness.Value
	// fails says that the real code fails, and message that the mutant does too, in other words.
	fails, message bool
	// The mutant gives instead, or it fails with failure.
	instead witness.Value
	failure *witness.Error
}

// compare returns the plainest difference between two outcomes of a case.
func (s *search) compare(real, mutated witness.Outcome) (difference, bool) {
	if real.Error != nil {
		return s.compareFailure(real, mutated)
	}
	var all []difference
	look := func(at subject, own, other witness.Value) {
		at.form = "$0"
		all = append(all, s.differences(at, own, other)...)
	}
	missing := witness.Value{Kind: witness.Hole}
	// The last step comes first, so that its result wins a tie.
	for step, result := range slices.Backward(real.Steps) {
		for index, own := range result.Values {
			other := missing
			if mutated.Error == nil {
				other = lo.NthOr(lo.NthOrEmpty(mutated.Steps, step).Values, index, missing)
			}
			look(subject{step: step, index: index}, own, other)
		}
		if mutated.Error != nil && len(all) > 0 {
			break
		}
	}
	for index, own := range real.Arguments {
		if index < len(mutated.Arguments) && mutated.Error == nil {
			look(subject{step: len(real.Steps) - 1, index: index, argument: true}, own, mutated.Arguments[index])
		}
	}
	if len(all) == 0 {
		// That no error is returned is something to check in itself.
		return difference{failure: mutated.Error}, mutated.Error != nil && real.Steps[len(real.Steps)-1].Fallible
	}
	told := all[0]
	if tree.Size(told.want) > mostWanted/4 {
		told = lo.MinBy(all, func(a, b difference) bool { return tree.Size(a.want) < tree.Size(b.want) })
	}
	told.failure = mutated.Error
	return told, true
}

func (s *search) compareFailure(real, mutated witness.Outcome) (difference, bool) {
	own := s.constants.Wrote(real.Error.Message)
	told := difference{fails: true, failure: mutated.Error}
	switch last := len(real.Steps) - 1; {
	case real.Error.Fault && !own:
		return told, false
	case mutated.Error == nil:
		told.instead = lo.FirstOr(lo.NthOrEmpty(mutated.Steps, last).Values, witness.Value{Kind: witness.Opaque})
		return told, true
	case len(mutated.Steps) != len(real.Steps):
		return told, true
	case own && real.Error.Message != mutated.Error.Message && len(real.Error.Message) <= mostWanted && s.isSteady(real.Error.Message):
		told.message = true
		return told, true
	}
	return told, real.Error.Class.Text != mutated.Error.Class.Text
}

// differences lists the views of a value that a test can check, and that are not the same in another.
func (s *search) differences(at subject, own, other witness.Value) (all []difference) {
	if own.Kind != witness.Object {
		if s.canExpect(own) && !same(own, other) {
			all = append(all, difference{subject: at, want: own, instead: other})
		}
		return all
	}
	for i, view := range own.Keys {
		seen := other
		if other.Kind == witness.Object {
			seen = witness.Value{Kind: witness.Hole}
			if at := slices.IndexFunc(other.Keys, func(key witness.Value) bool { return key.Text == view.Text }); at >= 0 {
				seen = other.Items[at]
			}
		} else if other.Kind != witness.Opaque {
			seen = witness.Value{Kind: witness.Hole, Items: []witness.Value{other}}
		}
		inner := at
		inner.form = strings.ReplaceAll(view.Text, "$0", at.form)
		all = append(all, s.differences(inner, own.Items[i], seen)...)
	}
	return all
}

// address matches what looks like a place in memory.
var address = regexp.MustCompile(`0x[\da-fA-F]{7,}`)

// isSteady reports whether a text would be the same in any process and folder, and is no secret.
func (s *search) isSteady(text string) bool {
	return !address.MatchString(text) && !strings.ContainsRune(text, '\uFFFD') && !strings.Contains(text, s.Session.CacheDir) && s.Session.Secrets.Text(text) == text
}

func (s *search) canExpect(v witness.Value) bool {
	switch v.Kind {
	case witness.Object, witness.Opaque, witness.Hole, "":
		return false
	case witness.Float:
		return v.Text != "NaN"
	}
	return s.isSteady(v.Text) && lo.EveryBy(v.Items, s.canExpect) && lo.EveryBy(v.Keys, s.canExpect)
}

// same is true unless any language would find two values unequal: 1, 1.0 and true are the same to Python.
func same(a, b witness.Value) bool {
	if x, ok := asNumber(a); ok {
		y, ok := asNumber(b)
		return ok && x == y || b.Kind == witness.Opaque
	}
	if a.Kind != b.Kind || a.Text != b.Text || len(a.Items) != len(b.Items) || len(a.Keys) != len(b.Keys) {
		return b.Kind == witness.Opaque && a.Kind != witness.Null && a.Kind != witness.Undefined
	}
	for i, item := range a.Items {
		key, _ := a.Key(i)
		matches := func(j int) bool {
			other, _ := b.Key(j)
			return same(key, other) && same(item, b.Items[j])
		}
		if unordered := a.Kind == witness.Map || a.Kind == witness.Set; !matches(i) && (!unordered || !slices.ContainsFunc(lo.Range(len(b.Items)), matches)) {
			return false
		}
	}
	return true
}

func asNumber(v witness.Value) (string, bool) {
	switch float, _ := strconv.ParseFloat(v.Text, 64); {
	case v.Kind == witness.Bool:
		return lo.Ternary(v.Text == "true", "1", "0"), true
	case v.Kind == witness.Float && strings.ContainsAny(v.Text, "nN"):
		return strconv.FormatFloat(float, 'g', -1, 64), true
	case tree.IsNumber(v):
		return vary.Number(v).RatString(), true
	}
	return "", false
}
