package rust

import (
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// modules knows what the declarations of a project's modules say of their files.
type modules struct {
	// files are all of the project's, sorted.
	files []string
	read  func(string) ([]byte, error)
	// packages has, by folder and file, each way in which a library or a program has a file.
	packages map[string]map[string][]rustsyntax.File
}

func newModules(files []string, read func(string) ([]byte, error)) *modules {
	return &modules{files, read, map[string]map[string][]rustsyntax.File{}}
}

// always reports whether a file is declared, and each time in a certain way.
func (m *modules) always(file string, holds func(rustsyntax.File) bool) bool {
	home := cargo.Home(func(name string) bool { _, found := slices.BinarySearch(m.files, name); return found }, file)
	if m.packages[home] == nil {
		// One that does not parse is cargo's to report.
		manifest, _ := cargo.ReadManifest(m.read, home)
		all := lo.FlatMap(manifest.Roots(home, m.files), func(root string, _ int) []rustsyntax.File { return rustsyntax.Crate(m.read, root) })
		m.packages[home] = lo.GroupBy(all, func(declared rustsyntax.File) string { return declared.Path })
	}
	return len(m.packages[home][file]) > 0 && lo.EveryBy(m.packages[home][file], holds)
}

func (m *modules) isTestOnly(file string) bool {
	return m.always(file, func(declared rustsyntax.File) bool { return declared.TestOnly })
}

func (m *modules) isSkipped(file string) bool {
	return m.always(file, func(declared rustsyntax.File) bool { return declared.Skipped })
}

func (m *modules) withoutTests(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		text, _ := m.read(file) // The search reports a file that can't be read.
		return m.isTestOnly(file) || rustsyntax.OutlineOf(text).Code.Whole
	})
}

func testCode(project engine.Tree, file string) engine.TestCode {
	text, err := project.ReadFile(file)
	switch {
	case err != nil:
		return engine.TestCode{}
	case newModules(project.Files(), project.ReadFile).isTestOnly(file):
		return engine.TestCode{Whole: true}
	}
	return rustsyntax.OutlineOf(text).Code
}
