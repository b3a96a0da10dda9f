package mutation

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/plugins/internal/source/pattern"
	"github.com/cupel/cupel/schema"
)

var errTimeLimit = errors.New("the time limit was reached")

// A search is the mutants of a block, and the change that narrows them.
type search struct {
	*mutate.Analysis
	// changes is nil without `since`.
	changes *world.Changes
	// kept has the files in scope that are as the last run had them.
	kept map[string]bool
}

func (b *block) request(ctx context.Context) (request mutate.Request, err error) {
	request = mutate.Request{
		Session: b.call.Session, Address: b.call.Block.Address, Locked: b.call.Block.Locked,
		Include: b.Include, Exclude: b.Exclude, Mutators: b.ownMutators(), Without: b.Without, SpareCalls: b.SpareCalls, LoggingCalls: b.loggingCalls,
	}
	if request.Tests, err = b.call.Tests(b.Test); err != nil {
		return request, err
	}
	request.World, err = b.call.World(ctx, b.World)
	return request, err
}

func (b *block) search(ctx context.Context) (found search, err error) {
	request, err := b.request(ctx)
	if err != nil {
		return found, err
	}
	if b.Since != "" {
		if found.changes, err = request.World.Snapshot.SinceRef(ctx, b.Since); err != nil {
			return found, err
		}
	}
	if found.changes != nil && b.baseRef() == "" || b.call.Narrowed() {
		found.kept = map[string]bool{}
		request.Only = func(file string) bool { return b.searches(file, found, request.World.Snapshot) }
	}
	found.Analysis, err = mutate.Find(ctx, request)
	return found, err
}

// measure is the block's step.
func (b *block) measure(ctx context.Context) (outcome engine.Outcome, err error) {
	began := time.Now()
	if b.TimeLimit.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, b.TimeLimit.Duration, errTimeLimit)
		defer cancel()
	}
	found, err := b.search(ctx)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, found.Close()) }()
	if !found.HasFiles() {
		return outcome, errors.New("there is no file to mutate: name the code with `include` in a mutation block of policy.hcl")
	}

	result := &schema.Mutation{Engine: b.Engine, Since: b.Since, Method: b.method(found), Incomplete: b.narrowings(), Notes: b.idleMutators(found)}
	chosen, err := b.test(ctx, found, result)
	var killers map[string][]schema.TestName
	if err == nil && b.KillMatrix {
		killers, err = b.findKillers(ctx, found, chosen, result)
	}
	var red *mutate.RedBaseline
	switch {
	case errors.As(err, &red):
		result.Baseline, chosen = &red.Baseline, nil
		result.Incomplete = append(result.Incomplete, "the tests fail without any mutant")
		if len(red.Tests) > 0 && !b.SkipFailing && !b.call.Block.Locked && b.Engine == native {
			b.call.Observer.Say(b.call.Block.Address, "--skip-failing would go on without the failing tests")
		}
	case errors.Is(context.Cause(ctx), errTimeLimit) && err != nil:
		result.Incomplete, err = append(result.Incomplete, fmt.Sprintf("it reached its time limit of %s", b.TimeLimit)), nil
	case ctx.Err() != nil && err != nil:
		result.Incomplete = append(result.Incomplete, "it was interrupted")
	case err != nil:
		result.Incomplete = append(result.Incomplete, "it stopped at an error")
	}
	if result.SkippedFailing = found.SkippedFailing(); len(result.SkippedFailing) > 0 {
		names := lo.Map(result.SkippedFailing, func(test schema.FailedTest, _ int) string { return test.Name })
		result.Incomplete = append(result.Incomplete, "it left out the tests that fail without any mutant: "+clip.List(names, 10))
	}
	result.Notes = append(result.Notes, found.Notes...)
	b.findExits(ctx, found, result)
	for _, mutant := range chosen {
		if mutant.FellBack {
			result.Fallbacks++
		}
		if mutant.Cached {
			result.Cached++
		}
	}
	if b.Since != "" {
		markWholeFunctions(found.Mutants, b.narrow(found))
	}
	result.Seconds = seconds(time.Since(began))
	if b.Engine == native {
		result.Timing = timingOf(chosen, time.Since(began)-found.Judging())
	}
	mutants := b.recallWitnesses(found.World.Snapshot, withKillers(found.Export(b.call.Block.Name, chosen), killers))
	if err == nil && b.Engine == native {
		result.Suggested = b.suggestInRun(ctx, found, mutants)
	}
	outcome = b.conclude(result, mutants)
	b.estimateScore(result)
	if outcome.Met = b.met(found); b.last != nil {
		outcome.Updated = b.update(found, result, chosen)
	}
	if err == nil {
		err = nothingRan(result, b.call.Part != nil || b.Since != "" || b.call.Narrowed() && (len(b.call.Mutants) == 0 || result.Mutants == 0))
	}
	return outcome, err
}

// test judges the mutants that this run is to cover, and returns them.
func (b *block) test(ctx context.Context, found search, result *schema.Mutation) ([]*mutate.Mutant, error) {
	chosen := b.narrow(found)
	if b.call.Sample > 0 {
		result.Sample = &schema.Sample{Size: len(chosen), Of: len(b.asked(found)), Seed: b.seed()}
	}
	if part := b.call.Part; part != nil {
		// Only --previous weighs them, as all parts must come to the same division.
		parts := b.divide(chosen, part.Count, b.forecastBy(b.call.Previous))
		result.Plan, chosen = planDigest(found.Analysis, parts), parts[part.Index-1]
	}
	if ref := b.baseRef(); ref != "" {
		result.Change = &schema.Change{Ref: ref}
		base, err := b.searchBase(ctx, found, result.Change)
		if err == nil {
			tested, err := b.compare(ctx, found, found.Since(base), chosen, result)
			return tested, errors.Join(err, base.Close())
		}
		result.Change.Gaps = []string{err.Error()}
	}
	if b.Engine != native {
		err := found.Delegate(ctx, b.call.Plugins.Tool(b.Engine), b.inPart(chosen, found))
		return b.narrow(found), err
	}
	if err := found.Test(ctx, chosen, b.testMethod()); err != nil {
		return chosen, err
	}
	return chosen, b.audit(ctx, found, chosen, result)
}

func (b *block) testMethod() mutate.Method {
	return mutate.Method{Reference: b.call.Reference, SkipFailing: b.SkipFailing, Remember: !b.call.NoCache && len(b.call.Mutants) == 0}
}

func (b *block) audit(ctx context.Context, found search, tested []*mutate.Mutant, result *schema.Mutation) (err error) {
	if b.Audit > 0 && !b.call.Reference {
		result.Audited, result.Disagreements, err = found.Audit(ctx, tested, b.auditSize())
	}
	return err
}

// auditSize shares the sample among the parts.
func (b *block) auditSize() int {
	if part := b.call.Part; part != nil {
		return (b.Audit + part.Count - part.Index) / part.Count
	}
	return b.Audit
}

// inPart tells which files an outside tool gets in this part. One in which cupel itself
// chose no mutant may have some for that tool.
func (b *block) inPart(chosen []*mutate.Mutant, found search) func(file string) bool {
	inPlan := b.narrow(found)
	return func(file string) bool {
		inFile := func(mutant *mutate.Mutant) bool { return mutant.File == file }
		return slices.ContainsFunc(chosen, inFile) || !slices.ContainsFunc(inPlan, inFile) && b.ownsSpare(file)
	}
}

// ownsSpare deals out the work that no plan can foresee, in a way that all parts agree on.
func (b *block) ownsSpare(file string) bool {
	part := b.call.Part
	return part == nil || int(crc32.ChecksumIEEE([]byte(file)))%part.Count == part.Index-1
}

func partReason(part schema.Part) string {
	return fmt.Sprintf("it is part %d of %d", part.Index, part.Count)
}

// method names all that makes two scores comparable.
func (b *block) method(found search) string {
	if b.Engine != native {
		return b.Engine
	}
	path := "fast"
	if b.call.Reference {
		path = "reference"
	}
	var mutators []string
	for _, mutator := range found.Used {
		mutators = append(mutators, fmt.Sprintf("%q", []any{mutator.Language, mutator.Name, mutator.Class, mutator.Rules}))
		mutators = append(mutators, fmt.Sprintf("%s logs with %q", mutator.Language, b.loggingCalls(b.call.Plugins.Language(mutator.Language))))
	}
	for _, test := range found.Tests {
		if b.call.Plugins.Runner(test.Runner).Prepare == nil {
			path = "reference"
		}
	}
	slices.Sort(mutators)
	return fmt.Sprintf("%s/%s/%.6x", native, path, sha256.Sum256(fmt.Appendf(nil, "%d %q", pattern.Edition, slices.Concat(slices.Compact(mutators), b.SpareCalls))))
}

// idleMutators warns of the policy's own mutators that match nothing.
func (b *block) idleMutators(found search) (warnings []string) {
	if found.changes != nil || b.call.Narrowed() || b.Engine != native {
		return nil
	}
	for _, mutator := range found.Used {
		if mutator.Custom() && !slices.ContainsFunc(found.Mutants, func(mutant *mutate.Mutant) bool { return mutant.Mutator == mutator.Name }) {
			warnings = append(warnings, fmt.Sprintf("Warning: %s matches nothing: no code in scope has the form %s", mutator.Name, mutator.Rules[0].Match))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(warnings)))
}

// nothingRan returns the error of a run that tested no mutant, unless it is excused
// by having been left none to test.
func nothingRan(result *schema.Mutation, excused bool) error {
	switch {
	case result.Detected+result.Survived > 0, excused && result.Pending+result.Undecided == 0:
		return nil
	case result.Pending > 0:
		return fmt.Errorf("no mutant ran: %s", strings.Join(result.Incomplete, "; "))
	case result.Undecided > 0:
		return errors.New("no mutant could be judged: mutation.json gives each one's reason")
	case result.Uncovered > 0:
		return errors.New("no mutant ran: no test reaches any. Check that the tests load the project's code, not an installed copy")
	}
	return errors.New("no mutant ran: the files in scope have none. Check `include`, `exclude` and `mutators`")
}
