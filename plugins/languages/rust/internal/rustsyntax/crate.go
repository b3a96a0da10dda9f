package rustsyntax

import (
	"path"
	"slices"
	"strings"
)

// A File is one of a crate's.
type File struct {
	Path string
	// Module is its path in the crate, with "::" after each name.
	Module string
	// TestOnly and Skipped are what the declarations on the way to it say.
	TestOnly, Skipped bool
	*Outline
}

// Crate follows the declarations of modules from a crate's first file. It passes over files that can't be read.
func Crate(read func(path string) ([]byte, error), root string) (files []File) {
	seen := map[string]bool{}
	// home is the folder of the file's own modules.
	var visit func(file File, home string)
	visit = func(file File, home string) {
		text, err := read(file.Path)
		if err != nil || seen[file.Path] {
			return
		}
		file.Outline, seen[file.Path] = OutlineOf(text), true
		file.TestOnly = file.TestOnly || file.Code.Whole
		files = append(files, file)
		for _, declared := range file.modules {
			next := File{
				Module:   file.Module + strings.Join(declared.names, "::") + "::",
				TestOnly: file.TestOnly || declared.testOnly, Skipped: file.Skipped || declared.skipped,
			}
			folder := path.Join(slices.Concat([]string{home}, declared.names)...)
			folder = strings.ReplaceAll(folder, "r#", "")
			switch {
			case declared.path == "":
				for _, next.Path = range []string{folder + ".rs", folder + "/mod.rs"} {
					visit(next, folder)
				}
			case len(declared.names) == 1:
				next.Path = path.Join(path.Dir(file.Path), declared.path)
				visit(next, path.Dir(next.Path))
			default:
				next.Path = path.Join(path.Dir(folder), declared.path)
				visit(next, path.Dir(next.Path))
			}
		}
	}
	visit(File{Path: root}, path.Dir(root))
	return files
}

// Locate returns the file of a crate that has a test, and the test's lines unless a macro declares it.
func Locate(crate []File, name string) (file string, line, endLine int) {
	var home File
	for _, next := range crate {
		if strings.HasPrefix(name, next.Module) && (home.Outline == nil || len(next.Module) > len(home.Module)) {
			home = next
		}
	}
	if home.Outline == nil {
		return "", 0, 0
	}
	for _, test := range home.Tests {
		// The cases of a test with parameters are named below it.
		if own := home.Module + test.Name; name == own || strings.HasPrefix(name, own+"::") {
			return home.Path, home.Line(test.Start), home.Line(test.End - 1)
		}
	}
	return home.Path, 0, 0
}
