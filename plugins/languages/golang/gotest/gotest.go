// Package gotest runs Go tests: with go test, or from test binaries that hold
// every mutant.
package gotest

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// Runner is the runner "go". A test's ID is its package's folder, a colon and
// its name, as in "cmd/tool:TestParse/empty". Its group is the folder.
var Runner = &engine.Runner{
	Name:       "go",
	Language:   "go",
	Detect:     detect,
	IsTestFile: isTestFile,
	Run:        runAroundMissing,
	Toolchain:  toolchain,
	Versions:   versions,
	Prepare:    prepare,
}

// detect looks for a go.mod or go.work with a test somewhere below it.
func detect(project afero.Fs, dir string) bool {
	module, _ := afero.Exists(project, path.Join(dir, "go.mod"))
	work, _ := afero.Exists(project, path.Join(dir, "go.work"))
	if !module && !work {
		return false
	}
	found := errors.New("found")
	ended := afero.Walk(project, dir, func(file string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || file == dir:
		case info.IsDir() && gotool.IsHidden(info.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(file, "_test.go"):
			return found
		}
		return nil
	})
	return errors.Is(ended, found)
}

func isTestFile(file string, text []byte) bool {
	return strings.HasSuffix(file, "_test.go") && !gotool.IsHidden(file) && len(gotool.Tests(file, text)) > 0
}

func toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	project, err := gotool.Open(suite)
	if err != nil {
		return nil, err
	}
	all, err := project.Dependencies()
	if err != nil {
		return nil, err
	}
	settings, err := project.Settings(ctx, "GOVERSION", "GOOS", "GOARCH", "GOEXPERIMENT", "GOFLAGS", "CGO_ENABLED")
	maps.Copy(all, settings)
	return all, err
}

func versions(ctx context.Context, suite engine.Suite) map[string]string {
	all, _ := toolchain(ctx, suite) // What is missing stays unnamed.
	return lo.OmitByValues(map[string]string{"Go": strings.TrimPrefix(all["GOVERSION"], "go")}, []string{""})
}
