package mutation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
)

const (
	defaultPerPart  = 3000
	defaultMaxParts = 8
	// These say how far past an even share a part may grow to keep a file whole, and a function.
	fileSlack     = 1.04
	functionSlack = 1.15
	// A function of so many mutants stays whole.
	smallestPiece = 8
)

type sharding struct {
	PerPart  int `json:"mutants_per_part"`
	MaxParts int `json:"max_parts"`
}

func parts(ctx context.Context, call *engine.Call, count int) (shares []engine.Share, err error) {
	b, err := decode(call)
	if err != nil {
		return nil, err
	}
	found, err := b.search(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, found.Close()) }()
	mutants := b.narrow(found)
	if count == 0 {
		count = max(1, min(b.Sharding.MaxParts, (len(mutants)+b.Sharding.PerPart-1)/b.Sharding.PerPart))
	}
	inFile := lo.CountValuesBy(mutants, func(mutant *mutate.Mutant) string { return mutant.File })
	expected := b.forecastBy(b.lastRun())
	for _, part := range b.divide(mutants, count, b.forecastBy(call.Previous)) {
		shares = append(shares, engine.Share{Size: len(part), Unit: "mutants", Items: items(part, inFile), Seconds: expected.estimate(part, call.Jobs)})
	}
	return shares, nil
}

// items names a part's whole files, and its functions of the others.
func items(part []*mutate.Mutant, inFile map[string]int) []string {
	names := []string{}
	for _, file := range mutate.ByFile(part) {
		if len(file) == inFile[file[0].File] {
			names = append(names, file[0].File)
			continue
		}
		for _, function := range mutate.ByFunction(file) {
			names = append(names, function[0].File+":"+function[0].Function)
		}
	}
	slices.Sort(names)
	return names
}

// A pile is some mutants, with the work that they are thought to be.
type pile struct {
	mutants []*mutate.Mutant
	work    int64
}

// divide deals files to the parts, most work first, each to the part that has least. A file that does not
// fit goes back in pieces.
func (b *block) divide(mutants []*mutate.Mutant, count int, expected forecast) [][]*mutate.Mutant {
	var queue []pile
	enqueue := func(pieces [][]*mutate.Mutant) {
		for _, piece := range pieces {
			queue = append(queue, pile{piece, expected.work(piece)})
		}
		slices.SortStableFunc(queue, func(a, b pile) int { return cmp.Compare(b.work, a.work) })
	}
	parts, works := make([][]*mutate.Mutant, count), make([]int64, count)
	share := float64(expected.work(mutants)) / float64(count)
	for enqueue(mutate.ByFile(mutants)); len(queue) > 0; {
		piece, emptiest := queue[0], slices.Index(works, slices.Min(works))
		queue = queue[1:]
		// Outside tools take whole files.
		if pieces := split(piece.mutants, float64(works[emptiest]+piece.work)/share); b.Engine == native && len(pieces) > 1 {
			enqueue(pieces)
			continue
		}
		parts[emptiest], works[emptiest] = append(parts[emptiest], piece.mutants...), works[emptiest]+piece.work
	}
	return parts
}

// split returns a file's functions, or the halves of one, if it would make its part so many even shares. Else it is nil.
func split(piece []*mutate.Mutant, shares float64) [][]*mutate.Mutant {
	if shares <= fileSlack {
		return nil
	}
	if functions := mutate.ByFunction(piece); len(functions) > 1 || shares <= functionSlack || len(piece) <= smallestPiece {
		return functions
	}
	return slices.Collect(slices.Chunk(piece, (len(piece)+1)/2))
}

// planDigest lets a merge see that its parts divided the same code alike, and had the same
// tests, which a commit does not show when the tree has changes.
func planDigest(analysis *mutate.Analysis, parts [][]*mutate.Mutant) string {
	hash := sha256.New()
	for index, part := range parts {
		fmt.Fprintln(hash, index)
		for _, mutant := range part {
			fmt.Fprintln(hash, mutant.ID)
		}
	}
	for _, entry := range analysis.World.Snapshot.Entries {
		if !entry.Installed && analysis.Session.Plugins.LanguageOf(entry.Path) != nil {
			fmt.Fprintln(hash, entry.Path, entry.Hash)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
