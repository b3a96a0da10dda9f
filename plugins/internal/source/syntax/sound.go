package syntax

import (
	"slices"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/cupel/cupel/plugins/internal/source/pattern"
)

// ByFile groups mutants, by number, under their files.
func (f *Found) ByFile(numbers []int) map[*File][]int {
	groups := map[*File][]int{}
	for _, number := range numbers {
		file := f.Sites[number-1].File
		groups[file] = append(groups[file], number)
	}
	return groups
}

// Without returns the numbers that are not among some others.
func Without(numbers, others []int) []int {
	sorted := slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(numbers), func(number int) bool {
		_, among := slices.BinarySearch(sorted, number)
		return among
	})
}

// Sound returns the mutants of a file that can be woven in, given a function that
// writes its woven forms. Where a form no longer parses, it leaves out the mutants of
// the functions that are to blame. Weavable is false if one fails without any mutant.
func (f *Found) Sound(file *File, numbers []int, forms func(numbers []int) [][]byte) (sound []int, weavable bool) {
	parses := func(numbers []int) bool {
		return !slices.ContainsFunc(forms(numbers), func(form []byte) bool { return !file.parsesAsWell(form) })
	}
	if parses(numbers) {
		return numbers, true
	}
	if !parses(nil) {
		return nil, false
	}
	var functions [][]int
	places := map[string]int{}
	for _, number := range numbers {
		name := f.Mutants[number-1].Function
		if _, known := places[name]; !known {
			places[name], functions = len(functions), append(functions, nil)
		}
		functions[places[name]] = append(functions[places[name]], number)
	}
	sound = slices.Sorted(slices.Values(sift(functions, parses)))
	if !parses(sound) {
		return nil, true
	}
	return sound, true
}

// sift halves groups that fail together, until it has those that pass.
func sift(groups [][]int, passes func([]int) bool) (kept []int) {
	if len(groups) < 2 {
		return nil
	}
	for half := range slices.Chunk(groups, (len(groups)+1)/2) {
		numbers := slices.Concat(half...)
		if !passes(numbers) {
			numbers = sift(half, passes)
		}
		kept = append(kept, numbers...)
	}
	return kept
}

// parsesAsWell reports whether another form of a file has no more errors than the file.
func (f *File) parsesAsWell(form []byte) bool {
	// Most forms need no repair, and then no copy of their tree.
	parser := sitter.NewParser()
	defer parser.Close()
	if parser.SetLanguage(f.parser.Language) != nil {
		return false
	}
	tree := parser.Parse(form, nil)
	defer tree.Close()
	if !tree.RootNode().HasError() {
		return true
	}
	repaired, err := f.parser.Parse(f.Path, form)
	return err == nil && len(repaired.Errors) <= len(f.Errors)
}

// IsIntact reports whether a node neither is nor holds a Broken region.
func (f *File) IsIntact(n *pattern.Node) bool {
	return !slices.ContainsFunc(f.Broken, func(region *pattern.Node) bool { return region.Start <= n.End && n.Start <= region.End })
}
