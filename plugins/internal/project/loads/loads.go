// Package loads helps a runner to find the files that its command line and its
// settings tell it to load.
package loads

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
)

// A Set collects files of a project. Names that it is given are relative to the suite's folder.
type Set struct {
	engine.Test
	tree engine.Tree
	// All has the project's files, sorted.
	All   []string
	found map[string]bool
}

// New returns an empty set.
func New(tree engine.Tree, test engine.Test) *Set {
	return &Set{Test: test, tree: tree, All: tree.Files(), found: map[string]bool{}}
}

// Files returns what was collected.
func (s *Set) Files() []string { return slices.Sorted(maps.Keys(s.found)) }

// Has reports whether the project has a file, by its path in the project.
func (s *Set) Has(file string) bool {
	_, found := slices.BinarySearch(s.All, file)
	return found
}

// Take adds a file by its path in the project.
func (s *Set) Take(file string) { s.found[file] = true }

// Text returns a file's content, by its path in the project, or nothing.
func (s *Set) Text(file string) string {
	content, _ := s.tree.ReadFile(file)
	return string(content)
}

// Read returns the content of a file of the suite's folder, or nothing.
func (s *Set) Read(name string) string { return s.Text(path.Join(s.Dir, name)) }

// Add adds the file that a name stands for, as it is or with one of some endings.
// It returns its path in the project, or nothing.
func (s *Set) Add(name string, endings ...string) string { return s.AddFrom(s.Dir, name, endings...) }

// AddFrom is Add for a name that is relative to another folder of the project.
func (s *Set) AddFrom(dir, name string, endings ...string) string {
	for _, ending := range append([]string{""}, endings...) {
		if file := path.Join(dir, name+ending); name != "" && s.Has(file) {
			s.Take(file)
			return file
		}
	}
	return ""
}

// Words returns those of the suite's command, and of the variables that add to it.
func (s *Set) Words(variables ...string) []string {
	words := slices.Clone(s.Command)
	for _, word := range s.Command {
		// It may be a line for a shell.
		if strings.Contains(word, " ") {
			words = append(words, Split(word)...)
		}
	}
	for _, name := range variables {
		words = append(words, Split(s.Env[name])...)
	}
	return words
}

var word = regexp.MustCompile(`[;&|]+|[^\s;&|'"(),\[\]]+`)

// Split gives the words of a shell line or of a list, without quotes and brackets.
func Split(line string) []string { return word.FindAllString(line, -1) }

// Values returns what follows some flags or variables, as the next word or after "=".
func Values(words []string, names ...string) []string {
	var values []string
	for i, word := range words {
		name, value, _ := strings.Cut(word, "=")
		if !slices.Contains(names, name) {
			continue
		}
		if value != "" {
			values = append(values, value)
		} else if i+1 < len(words) {
			values = append(values, words[i+1])
		}
	}
	return values
}
