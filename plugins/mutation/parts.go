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
	// slack is how far past an even share a part may grow to keep a file whole.
	slack = 1.04
	// stretch is a number of mutants.
	stretch = 240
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
	for _, part := range b.divide(mutants, count) {
		shares = append(shares, engine.Share{Size: len(part), Unit: "mutants", Items: items(part, inFile)})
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

// divide deals files to the parts, largest first, each to the part that has least.
// A file that does not fit goes back into the pile in pieces.
func (b *block) divide(mutants []*mutate.Mutant, count int) [][]*mutate.Mutant {
	parts := make([][]*mutate.Mutant, count)
	bySize := func(a, b []*mutate.Mutant) int { return cmp.Compare(len(a), len(b)) }
	emptiest := func() *[]*mutate.Mutant {
		least := len(slices.MinFunc(parts, bySize))
		return &parts[slices.IndexFunc(parts, func(part []*mutate.Mutant) bool { return len(part) == least })]
	}
	largestFirst := func(pieces [][]*mutate.Mutant) [][]*mutate.Mutant {
		slices.SortStableFunc(pieces, func(a, b []*mutate.Mutant) int { return bySize(b, a) })
		return pieces
	}
	room := slack * float64(len(mutants)) / float64(count)
	// Outside tools take whole files.
	splittable := b.Engine == native
	queue := largestFirst(mutate.ByFile(mutants))
	for len(queue) > 0 {
		piece, part := queue[0], emptiest()
		queue = queue[1:]
		if pieces := split(piece); splittable && len(pieces) > 1 && float64(len(*part)+len(piece)) > room {
			queue = largestFirst(append(queue, pieces...))
			continue
		}
		*part = append(*part, piece...)
	}
	return parts
}

// split returns a file's functions, or the stretches of one that is huge, such as a table.
func split(piece []*mutate.Mutant) [][]*mutate.Mutant {
	if functions := mutate.ByFunction(piece); len(functions) > 1 || len(piece) <= 2*stretch {
		return functions
	}
	return slices.Collect(slices.Chunk(piece, stretch))
}

// planDigest lets a merge see that its parts tested the same code with the same
// tests, which a commit does not show when the tree has changes.
func planDigest(analysis *mutate.Analysis, mutants []*mutate.Mutant, count int) string {
	hash := sha256.New()
	fmt.Fprintln(hash, count)
	for _, mutant := range mutants {
		fmt.Fprintln(hash, mutant.ID)
	}
	for _, entry := range analysis.World.Snapshot.Entries {
		if !entry.Installed && analysis.Session.Plugins.LanguageOf(entry.Path) != nil {
			fmt.Fprintln(hash, entry.Path, entry.Hash)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
