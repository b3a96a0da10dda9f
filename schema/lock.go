package schema

import (
	"cmp"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A lock keeps the files that import a block from loosening it.
type lock struct {
	at hcl.Range
	// except names the fields and sections that stay free.
	except []string
	// file is the shared policy. through is the address of the locked block that
	// depends on this one, where this one has no lock of its own.
	file    *file
	through string
}

func (l *lock) place() string {
	if l.through == "" {
		return Place(l.at)
	}
	return Place(l.at) + " (" + l.through + " depends on it)"
}

func (f *faults) readLock(in *file, body *hclsyntax.Body, names []string) *lock {
	locked, unlocked := body.Attributes["locked"], body.Attributes["unlocked"]
	if locked == nil {
		if unlocked != nil {
			f.fail(unlocked.NameRange, "Nothing is locked", "unlocked lists the exceptions to locked = true. Add that, or remove this.")
		}
		return nil
	}
	value, diagnostics := locked.Expr.Value(nil)
	if diagnostics.HasErrors() || value.Type() != cty.Bool {
		f.fail(locked.Expr.Range(), "Invalid locked", "Write true or false. To leave some fields free, list them in unlocked.")
	}
	if !value.RawEquals(cty.True) {
		return nil
	}
	held := &lock{at: locked.SrcRange, file: in}
	if unlocked != nil {
		value, diagnostics := unlocked.Expr.Value(nil)
		list, err := convertTo(value, Strings)
		if diagnostics.HasErrors() || err != nil {
			f.fail(unlocked.Expr.Range(), "Invalid unlocked", `Write a plain list of names, such as ["time_limit"].`)
		}
		held.except = textsOf(list)
	}
	for _, name := range held.except {
		if !slices.Contains(names, name) {
			f.fail(unlocked.Expr.Range(), "Invalid unlocked", "This block has no %q. %s", name, suggest(name, names))
		}
	}
	return held
}

// lockOn returns the lock that one of the layers holds on a field or section.
func lockOn(name string, layers []layer) *lock {
	for _, layer := range layers {
		if layer.lock != nil && !slices.Contains(layer.lock.except, name) {
			return layer.lock
		}
	}
	return nil
}

func (f *faults) failLocked(at hcl.Range, held *lock, what, leeway string) {
	f.fail(at, "Locked by a shared policy", "%s is locked at %s, and %s. Remove this, or ask the owners of that file.", what, held.place(), leeway)
}

// allows reports whether a locked value may become another.
func (f Field) allows(locked, next cty.Value) bool {
	if f.Tighter == Fixed || locked.IsNull() || next.IsNull() || !next.IsWhollyKnown() {
		// What null means is up to the plugin, so nothing is known to be tighter.
		return next.IsWhollyKnown() && locked.RawEquals(next)
	}
	if !locked.IsWhollyKnown() {
		return next.RawEquals(cty.BoolVal(f.Tighter == More))
	}
	if f.Tighter == More {
		return f.atLeast(next, locked)
	}
	return f.atLeast(locked, next)
}

func (f Field) atLeast(a, b cty.Value) bool {
	switch kind := a.Type(); {
	case !kind.Equals(b.Type()):
		return false
	case kind == cty.Bool:
		return a.True() || b.False()
	case kind == cty.Number:
		return a.GreaterThanOrEqualTo(b).True()
	case kind == cty.String:
		order, comparable := f.compareText(a.AsString(), b.AsString())
		return comparable && order >= 0
	case kind.IsListType() || kind.IsSetType():
		all := a.AsValueSlice()
		return !slices.ContainsFunc(b.AsValueSlice(), func(item cty.Value) bool { return !slices.ContainsFunc(all, item.RawEquals) })
	}
	return a.RawEquals(b)
}

func (f Field) compareText(a, b string) (order int, comparable bool) {
	if f.OneOf != nil {
		return cmp.Compare(slices.Index(f.OneOf, a), slices.Index(f.OneOf, b)), true
	}
	if x, err := time.ParseDuration(a); err == nil {
		y, err := time.ParseDuration(b)
		return cmp.Compare(x, y), err == nil
	}
	if x, err := humanize.ParseBytes(a); err == nil {
		y, err := humanize.ParseBytes(b)
		return cmp.Compare(x, y), err == nil
	}
	return 0, a == b
}

// leeway says in words what allows allows.
func (f Field) leeway(locked result) string {
	if !locked.value.IsWhollyKnown() || locked.value.IsNull() || slices.Contains(locked.inputs, EnvInput) {
		return "can't be changed"
	}
	value := Literal(locked.value)
	switch {
	case f.Tighter == Fixed || f.Type == cty.Bool:
		return "must stay " + value
	case f.OneOf != nil && f.Type == cty.String:
		choices := slices.DeleteFunc(slices.Clone(f.OneOf), func(choice string) bool { return !f.allows(locked.value, cty.StringVal(choice)) })
		return "must be one of " + Literal(stringList(choices))
	case f.Type.IsCollectionType():
		return map[Direction]string{More: "must keep all of ", Less: "can't add to "}[f.Tighter] + value
	}
	return map[Direction]string{More: "must be at least ", Less: "must be at most "}[f.Tighter] + value
}

// Literal writes a known value as a policy would.
func Literal(value cty.Value) string { return string(hclwrite.TokensForValue(value).Bytes()) }
