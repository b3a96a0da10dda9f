package program

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

const parseMode = parser.ParseComments | parser.SkipObjectResolution

func (l *loader) parse(pkg *Package) error {
	for _, name := range pkg.IgnoredGoFiles {
		l.Excluded[path.Join(pkg.Folder, name)] = true
	}
	roles := [][]string{Code: slices.Concat(pkg.GoFiles, pkg.CgoFiles)}
	if pkg.InSuite {
		roles = append(roles, pkg.TestGoFiles, pkg.XTestGoFiles)
	}
	for role, names := range roles {
		for _, name := range names {
			if err := l.parseFile(pkg, name, Role(role)); err != nil {
				return err
			}
		}
	}
	return l.parseCgo(pkg)
}

func (l *loader) parseFile(pkg *Package, name string, role Role) error {
	text, err := os.ReadFile(filepath.Join(pkg.Dir, name))
	if err != nil {
		return err
	}
	file := &File{Text: string(text), Package: pkg, Role: role, program: l.Program}
	file.Syntax, err = parser.ParseFile(l.positions, name, text, parseMode)
	if list := scanner.ErrorList(nil); errors.As(err, &list) {
		file.Errors = []Error{{list[0].Pos.Offset, list[0].Msg}}
		// What the parser makes of the rest is not the program.
		file.Syntax.Decls = nil
	}
	file.Cursor, _ = inspector.New([]*ast.File{file.Syntax}).Root().FirstChild()
	if pkg.Files = append(pkg.Files, file); pkg.Folder != "" {
		file.Path = path.Join(pkg.Folder, name)
		l.Files[file.Path] = file
	}
	return nil
}

// parseCgo finds, among the files that cgo wrote, the one with its declarations.
func (l *loader) parseCgo(pkg *Package) error {
	for _, name := range pkg.CompiledGoFiles {
		if !filepath.IsAbs(name) {
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if bytes.Contains(text, []byte("func _Cgo_ptr(")) {
			pkg.cgo, err = parser.ParseFile(l.positions, name, text, parseMode)
			return err
		}
	}
	return nil
}

// markEmbedded passes over test files, whose tests must report to the harness.
func (l *loader) markEmbedded() {
	for _, pkg := range l.listed {
		for _, name := range slices.Concat(pkg.EmbedFiles, pkg.TestEmbedFiles, pkg.XTestEmbedFiles) {
			if file := l.Files[path.Join(pkg.Folder, name)]; file != nil && file.Role == Code {
				file.Embedded = true
			}
		}
	}
}
