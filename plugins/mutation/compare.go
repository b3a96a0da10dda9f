package mutation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

// baseRef returns the ref to compare with, or nothing. A comparison costs a run of the
// suite at the base, so there is one only where a change verdict will read it.
func (b *block) baseRef() string {
	judged := slices.ContainsFunc(b.call.Policy.Blocks, func(other *schema.Block) bool {
		return other.Role == schema.RoleVerdict && other.Kind == "change" &&
			other.Values["of"].RawEquals(cty.StringVal(b.call.Block.Address)) && !other.Values["when"].RawEquals(cty.False)
	})
	if !judged || b.call.Narrowed() {
		return ""
	}
	// A pull request has a base, also where the policy tests all of the code.
	return cmp.Or(b.Since, b.call.Run.BaseRef)
}

// searchBase finds the mutants of the merge base, and notes its commit.
func (b *block) searchBase(ctx context.Context, found search, change *schema.Change) (*mutate.Analysis, error) {
	request := found.Request
	base, err := b.call.Base(ctx, found.World, change.Ref)
	if err != nil {
		return nil, err
	}
	change.Base, request.World, request.Address = base.Snapshot.Commit, base, request.Address+" (base)"
	return mutate.Find(ctx, request)
}

// compare tests the chosen mutants and those that the change can have affected. Of the
// latter it returns only the ones that count against the change, so that the scores
// are those of the changed lines, whatever else had to be tested.
func (b *block) compare(ctx context.Context, found search, change *mutate.Change, chosen []*mutate.Mutant, result *schema.Mutation) (_ []*mutate.Mutant, err error) {
	var affected []*mutate.Mutant
	if b.Engine == native {
		others := slices.DeleteFunc(b.untouched(found), func(mutant *mutate.Mutant) bool { return !b.ownsSpare(mutant.File) })
		if affected, err = change.Test(ctx, chosen, others, b.testMethod()); err == nil {
			err = b.audit(ctx, found, slices.Concat(chosen, affected), result)
		}
		if err == nil {
			err = change.Blame(ctx, slices.Concat(chosen, affected), b.testMethod())
		}
	} else {
		err = change.Delegate(ctx, b.call.Plugins.Tool(b.Engine), b.inPart(chosen, found), b.Since == "")
		chosen, affected = b.narrow(found), b.untouched(found)
	}
	if failure := change.Err(); failure != nil && ctx.Err() == nil {
		result.Change.Gaps = append(result.Change.Gaps, describeFailure(failure))
	}
	return slices.Concat(chosen, slices.DeleteFunc(affected, func(mutant *mutate.Mutant) bool {
		return mutant.Status != schema.RuntimeError && (mutant.Change == "" || mutant.Change == schema.Inherited)
	})), err
}

func (b *block) untouched(found search) []*mutate.Mutant {
	return slices.DeleteFunc(slices.Clone(found.Mutants), func(mutant *mutate.Mutant) bool {
		return found.changes == nil || found.changes.Touches(mutant.File, mutant.Line, mutant.EndLine)
	})
}

func describeFailure(err error) string {
	if red := (*mutate.RedBaseline)(nil); errors.As(err, &red) && len(red.Tests) == 0 {
		return fmt.Sprintf("at the base, %v\n%s", err, red.Output)
	}
	return fmt.Sprintf("at the base, %v", err)
}

func countChange(change *schema.Change, mutants []schema.Mutant) {
	for _, mutant := range mutants {
		switch {
		case mutant.Class != schema.Logic || mutant.Accepted != "":
		case mutant.Change == schema.Introduced && mutant.Status == schema.Survived:
			change.NewSurvivors++
		case mutant.Change == schema.Introduced:
			change.NewUncovered++
		case mutant.Change == schema.Lost:
			change.Lost++
		case mutant.Change == schema.Inherited:
			change.Inherited++
		case mutant.Change == schema.Uncompared, mutant.Status == schema.RuntimeError:
			change.Uncompared++
		}
	}
}
