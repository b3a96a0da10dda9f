package mutation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// closable are the exits that need no line in the policy.
var closable = []string{
	string(schema.ExitIgnored), string(schema.ExitGenerated), string(schema.ExitLink),
	string(schema.ExitTest), string(schema.ExitUnread), string(schema.ExitSkipped),
}

var allowExits = schema.Field{
	Name: "allow_exits", Type: schema.Strings, OneOf: closable, Tighter: schema.Less,
	Default: cty.ListVal([]cty.Value{cty.StringVal(string(schema.ExitGenerated)), cty.StringVal(string(schema.ExitUnread)), cty.StringVal(string(schema.ExitSkipped))}),
	Doc:     "The kinds of exit that may help to meet a locked verdict. It must pass as if the tests missed all that is behind the others.",
}

var (
	exitsOutput = cty.List(cty.Object(map[string]cty.Type{
		"kind": cty.String, "file": cty.String, "line": cty.Number, "name": cty.String, "mutants": cty.Number, "new": cty.Bool,
	}))
	exitCountsOutput = cty.Object(lo.SliceToMap(schema.ExitKinds(), func(kind schema.ExitKind) (string, cty.Type) { return string(kind), cty.Number }))
)

// findExits lists the exits of a run, and marks those that its change adds.
func (b *block) findExits(ctx context.Context, found search, result *schema.Mutation) {
	result.Exits = found.Exits()
	// A run on a change answers for the code that the change touches.
	if found.changes != nil {
		result.Exits = slices.DeleteFunc(result.Exits, func(exit schema.Exit) bool {
			return !isOfTests(exit) && exit.Kind != schema.ExitLink && len(found.changes.Lines(exit.File)) == 0
		})
	}
	own := b.policyExits()
	if ref := cmp.Or(b.Since, b.call.Run.BaseRef); ref != "" && len(result.Exits)+len(own) > 0 && ctx.Err() == nil {
		changes, err := found.World.Snapshot.SinceRef(ctx, ref)
		if err == nil {
			for i, exit := range own {
				own[i].New = changes.Touches(exit.File, exit.Line, exit.Line)
			}
			err = b.markNew(ctx, found, ref, changes, result.Exits)
		}
		if err != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("Can't tell which exits are new: %v", err))
		}
	}
	result.Exits = append(result.Exits, own...)
}

func isOfTests(exit schema.Exit) bool {
	return exit.Kind == schema.ExitTest || exit.Kind == schema.ExitSkipped || exit.Kind == schema.ExitPolicy
}

// marksAbove is how many lines above a test's name its marks may stand.
const marksAbove = 3

func (b *block) markNew(ctx context.Context, found search, ref string, changes *world.Changes, exits []schema.Exit) error {
	changed := func(file string) bool { return len(changes.Lines(file)) > 0 }
	base := found.Base()
	if base == nil && slices.ContainsFunc(exits, func(exit schema.Exit) bool {
		return exit.Kind == schema.ExitLink || !isOfTests(exit) && changed(exit.File)
	}) {
		request, err := found.Request, error(nil)
		if request.World, err = b.call.Base(ctx, found.World, ref); err != nil {
			return err
		}
		request.Only = changed
		if base, err = mutate.Find(ctx, request); err != nil {
			return err
		}
		defer base.Close()
	}
	// Lines move, so exits are compared by what they hide.
	name := func(exit schema.Exit) schema.Exit {
		return schema.Exit{Kind: exit.Kind, File: exit.File, Name: exit.Name}
	}
	growth := map[schema.Exit]int{}
	for _, exit := range exits {
		growth[name(exit)] += max(1, exit.Mutants)
	}
	if base != nil {
		for _, exit := range base.Exits() {
			growth[name(exit)] -= max(1, exit.Mutants)
		}
	}
	for i, exit := range exits {
		if isOfTests(exit) && (base == nil || !base.RanTests()) {
			exits[i].New = changes.Touches(exit.File, max(1, exit.Line-marksAbove), max(1, exit.Line))
		} else {
			exits[i].New = growth[name(exit)] > 0 && (isOfTests(exit) || exit.Kind == schema.ExitLink || changed(exit.File))
		}
	}
	return nil
}

// policyExits are the accepted mutants, and what a repository adds to a locked block.
func (b *block) policyExits() (exits []schema.Exit) {
	block := b.call.Block
	add := func(kind schema.ExitKind, at hcl.Range, name, reason string, mutants int) {
		file := at.Filename
		if absolute, err := filepath.Abs(file); err == nil && !strings.HasPrefix(file, "git::") {
			absolute, _ = filepath.EvalSymlinks(absolute)
			if relative, err := filepath.Rel(b.call.Root, absolute); err == nil {
				file = filepath.ToSlash(relative)
			}
		}
		exits = append(exits, schema.Exit{Kind: kind, File: file, Line: at.Start.Line, Name: name, Reason: reason, Mutants: mutants})
	}
	for _, id := range slices.Sorted(maps.Keys(b.Accept)) {
		add(schema.ExitAccepted, block.Ranges["accept."+id], id, b.Accept[id].Reason, 1)
	}
	for field, values := range map[string][]string{
		"include": b.Include, "exclude": b.Exclude, "mutators": b.Mutators, "without": b.Without, "spare_calls": b.SpareCalls, "logging_calls": b.LoggingCalls,
		"since": {b.Since}, "test": {b.Test}, "world": {b.World},
	} {
		if at, set := block.Ranges[field]; set && slices.Contains(block.Unlocked, field) && at.Filename != block.Range.Filename {
			add(schema.ExitPolicy, at, field, "the repository sets it to "+strings.Join(values, ", "), 0)
		}
	}
	return exits
}

// countExits orders the exits, and joins those that several parts or suites gave.
func (b *block) countExits(result *schema.Mutation, mutants []schema.Mutant) {
	order := func(x, y schema.Exit) int {
		return cmp.Or(slices.Index(schema.ExitKinds(), x.Kind)-slices.Index(schema.ExitKinds(), y.Kind),
			strings.Compare(x.File, y.File), x.Line-y.Line, strings.Compare(x.Name, y.Name), strings.Compare(x.Reason, y.Reason))
	}
	slices.SortFunc(result.Exits, order)
	joined := []schema.Exit{}
	for _, exit := range result.Exits {
		if last := len(joined) - 1; last >= 0 && order(joined[last], exit) == 0 {
			joined[last].New = joined[last].New || exit.New
		} else {
			joined = append(joined, exit)
		}
	}
	result.Exits, result.NewExits = joined, lo.CountBy(joined, func(exit schema.Exit) bool { return exit.New })
	result.ExitCounts = map[schema.ExitKind]int{}
	var closed []schema.ExitKind
	for _, kind := range schema.ExitKinds() {
		result.ExitCounts[kind] = lo.CountBy(joined, func(exit schema.Exit) bool { return exit.Kind == kind })
		if result.ExitCounts[kind] > 0 && slices.Contains(closable, string(kind)) && !slices.Contains(b.AllowExits, kind) {
			closed = append(closed, kind)
		}
	}
	if b.call.Block.Locked && len(closed) > 0 {
		result.WorstCase = worstCase(result, mutants, closed)
	}
}

// worstCase makes survivors of the mutants that the closed exits may hide.
func worstCase(result *schema.Mutation, mutants []schema.Mutant, closed []schema.ExitKind) *schema.WorstCase {
	has := func(kinds ...schema.ExitKind) bool { return lo.Some(closed, kinds) }
	// Nothing says how many mutants a whole file would have.
	if none := new(0.0); has(schema.ExitGenerated, schema.ExitLink, schema.ExitUnread) {
		return &schema.WorstCase{
			Kinds: closed, Score: none, LogicScore: none, TotalScore: none,
			ScoreWithoutAccepted: none, LogicScoreWithoutAccepted: none, TotalScoreWithoutAccepted: none,
		}
	}
	mutants = slices.Clone(mutants)
	for i, mutant := range mutants {
		if mutant.Status == schema.Ignored && has(schema.ExitIgnored) || mutant.Status == schema.NoCoverage && has(schema.ExitTest, schema.ExitSkipped) {
			mutants[i].Status = schema.Survived
		}
	}
	// An outside tool does not list the mutants that a comment spares.
	if has(schema.ExitIgnored) && result.Engine != native {
		spared := lo.SumBy(result.Exits, func(exit schema.Exit) int { return lo.Ternary(exit.Kind == schema.ExitIgnored, exit.Mutants, 0) })
		mutants = append(mutants, slices.Repeat([]schema.Mutant{{Status: schema.Survived}}, max(0, spared-result.Ignored))...)
	}
	var counts schema.Mutation
	for _, mutant := range mutants {
		countMutant(&counts, &schema.Function{}, mutant)
	}
	scoreWithoutAccepted(&counts, mutants)
	worst := &schema.WorstCase{
		Kinds: closed, ScoreWithoutAccepted: counts.ScoreWithoutAccepted,
		LogicScoreWithoutAccepted: counts.LogicScoreWithoutAccepted, TotalScoreWithoutAccepted: counts.TotalScoreWithoutAccepted,
	}
	worst.Score, worst.LogicScore, worst.TotalScore = scores(&counts)
	return worst
}

// readWorstCase is the stage's WorstCase.
func readWorstCase(results *engine.Results, name string) (outputs any, reason string, err error) {
	block, err := mutantview.ReadBlock(results, name)
	if err != nil || block.WorstCase == nil {
		return nil, "", err
	}
	return block.WorstCase, block.WorstCaseReason(), nil
}

// ownMutators returns the mutators of a block that names none. A lock keeps a repository's own out.
func (b *block) ownMutators() []string {
	if b.Mutators != nil || !b.call.Block.Locked {
		return b.Mutators
	}
	var addresses []string
	for _, block := range b.call.Policy.Blocks {
		if block.Type == "mutator" && b.call.Policy.Admits(b.call.Block, "mutators", block) {
			addresses = append(addresses, block.Address)
		}
	}
	for _, language := range b.call.Plugins.Languages {
		addresses = append(addresses, lo.Map(language.Mutators, func(mutator engine.Mutator, _ int) string { return mutator.Address() })...)
	}
	return addresses
}
