// Package cargotest runs the tests of `cargo test`.
//
// cargo builds the test programs and says how it would start each (programs.go), and cupel starts them (execute.go).
// The reference path does that for every mutant (run.go). The fast path does it once, with all mutants woven in
// (prepare.go), and each trial is a new process of one program (worker.go).
package cargotest

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/rustsyntax"
)

// Runner is the runner "cargo". A test's ID is the first file of its crate, a colon and its name, as in
// "src/lib.rs:tests::adds". That of a documentation test is its file and its item, as in "src/cart.rs - Cart::add".
var Runner = &engine.Runner{
	Name:       "cargo",
	Language:   "rust",
	Detect:     detect,
	IsTestFile: isTestFile,
	Run:        run,
	Toolchain:  toolchain,
	Versions:   versions,
	Prepare:    prepare,
}

// detect looks for a manifest with a test somewhere below it.
func detect(project afero.Fs, dir string) bool {
	if exists, _ := afero.Exists(project, path.Join(dir, cargo.ManifestName)); !exists {
		return false
	}
	found := errors.New("found")
	ended := afero.Walk(project, dir, func(file string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || file == dir:
		case info.IsDir() && (info.Name()[0] == '.' || info.Name() == "target" || info.Name() == "node_modules"):
			return filepath.SkipDir
		case strings.HasSuffix(file, ".rs"):
			if text, _ := afero.ReadFile(project, file); isTestFile(filepath.ToSlash(file), text) {
				return found
			}
		}
		return nil
	})
	return errors.Is(ended, found)
}

func isTestFile(file string, text []byte) bool {
	// A file right in tests/ is a crate of tests, also where a macro or its own main declares them.
	isCrate := path.Base(path.Dir(file)) == "tests" && !strings.Contains("/"+file, "/src/")
	return path.Ext(file) == ".rs" && (isCrate || rustsyntax.MayHaveTests.Match(text))
}

func toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	project, err := cargo.Open(ctx, suite)
	if err != nil {
		return nil, err
	}
	return project.Toolchain(), nil
}

func versions(ctx context.Context, suite engine.Suite) map[string]string {
	all, err := toolchain(ctx, suite)
	if err != nil {
		return nil
	}
	version, _, _ := strings.Cut(all["rustc"], " ")
	return map[string]string{"Rust": version}
}
