package mutation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// A piece is one part's share of a block.
type piece struct {
	part    schema.Part
	result  schema.Mutation
	mutants schema.Mutants
}

func merge(call *engine.Call, parts []*engine.Results, lost []string) (engine.Outcome, error) {
	b, err := decode(call)
	if err != nil {
		return engine.Outcome{}, err
	}
	merged := &schema.Mutation{Engine: b.Engine, Incomplete: slices.Clone(lost)}
	var pieces []*piece
	agreeing := map[string]int{}
	for _, part := range parts {
		read, err := readPiece(part, call.Block.Name)
		if err != nil {
			merged.Incomplete = append(merged.Incomplete, fmt.Sprintf("the part in %s is damaged: %v", part.Dir, err))
			continue
		}
		pieces = append(pieces, read)
		agreeing[read.origin()]++
	}
	if len(pieces) == 0 {
		return engine.Outcome{}, fmt.Errorf("no part can be used: %s", merged.Incomplete[0])
	}

	typical := slices.MaxFunc(pieces, func(a, b *piece) int { return agreeing[a.origin()] - agreeing[b.origin()] })
	merged.Method = typical.result.Method
	var sets []*schema.Mutants
	for _, piece := range pieces {
		if piece.origin() != typical.origin() {
			merged.Incomplete = append(merged.Incomplete, fmt.Sprintf("part %d/%d tested other code, or in another way, than the rest", piece.part.Index, piece.part.Count))
			continue
		}
		piece.addTo(merged)
		sets = append(sets, &piece.mutants)
	}
	outcome := b.conclude(merged, schema.JoinMutants(sets...))
	if merged.Baseline != nil {
		return outcome, &mutate.RedBaseline{Baseline: *merged.Baseline}
	}
	return outcome, nothingRan(merged, merged.Since != "")
}

func (p *piece) origin() string { return p.result.Plan + " " + p.result.Method }

func readPiece(results *engine.Results, name string) (*piece, error) {
	read := &piece{part: schema.Part{Index: 1, Count: 1}}
	if results.Part != nil {
		read.part = *results.Part
	}
	if _, err := results.Stage(kind.Type, name, &read.result); err != nil {
		return nil, err
	}
	if all := results.Mutants; all != nil {
		read.mutants = schema.Mutants{Sources: map[string]schema.Source{}, Tests: all.Tests}
		for _, mutant := range all.List {
			if mutant.Block == name {
				read.mutants.Sources[mutant.File], read.mutants.List = all.Sources[mutant.File], append(read.mutants.List, mutant)
			}
		}
	}
	recount := schema.Mutation{}
	tally(&recount, &read.mutants)
	if recount.Mutants != read.result.Mutants || recount.Detected != read.result.Detected || recount.Survived != read.result.Survived {
		return nil, fmt.Errorf("its %s does not match its %s", engine.MutantsFile, engine.ResultFile)
	}
	return read, nil
}

func (p *piece) addTo(merged *schema.Mutation) {
	for _, reason := range p.result.Incomplete {
		if reason == partReason(p.part) {
			continue
		}
		if reason != mutantview.SinceReason(p.result.Since) {
			reason = fmt.Sprintf("part %d/%d: %s", p.part.Index, p.part.Count, reason)
		}
		merged.Incomplete = addOnce(merged.Incomplete, reason)
	}
	for _, note := range p.result.Notes {
		merged.Notes = addOnce(merged.Notes, note)
	}
	if merged.Baseline == nil {
		merged.Baseline = p.result.Baseline
	}
	for _, test := range p.result.SkippedFailing {
		if !slices.ContainsFunc(merged.SkippedFailing, func(known schema.FailedTest) bool { return known.File == test.File && known.Name == test.Name }) {
			merged.SkippedFailing = append(merged.SkippedFailing, test)
		}
	}
	merged.Since = p.result.Since
	if change := p.result.Change; change != nil {
		merged.Change = cmp.Or(merged.Change, &schema.Change{Ref: change.Ref, Base: change.Base})
		for _, gap := range change.Gaps {
			merged.Change.Gaps = addOnce(merged.Change.Gaps, gap)
		}
		if change.Base != merged.Change.Base {
			merged.Change.Gaps = addOnce(merged.Change.Gaps, "the parts have different bases")
		}
	}
	merged.Suggested = joinSuggested(merged.Suggested, p.result.Suggested)
	merged.Exits = append(merged.Exits, p.result.Exits...)
	merged.KillMatrix = joinMatrices(merged.KillMatrix, p.result.KillMatrix)
	merged.Fallbacks += p.result.Fallbacks
	merged.Cached += p.result.Cached
	merged.Audited += p.result.Audited
	merged.Disagreements = append(merged.Disagreements, p.result.Disagreements...)
	merged.Seconds += p.result.Seconds
	merged.Timing = joinTimings(merged.Timing, p.result.Timing)
}

func addOnce(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
