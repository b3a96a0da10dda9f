package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/cupel/cupel/engine/process"
)

// A Package is what `go list` says of one.
type Package struct {
	ImportPath, Name, Dir, Export, ForTest string
	Standard, DepOnly                      bool
	Module                                 *struct{ Path, Dir, GoVersion string }
	Error                                  *struct{ Err string }

	GoFiles, CgoFiles, CompiledGoFiles, IgnoredGoFiles, TestGoFiles, XTestGoFiles []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles                                   []string
	Imports, TestImports, XTestImports                                            []string

	// Folder is Dir relative to the project, or empty for a package that is
	// not the project's own.
	Folder string `json:"-"`
	Target Target `json:"-"`
}

const listFields = "-json=ImportPath,Name,Dir,Export,ForTest,Standard,DepOnly,Module,Error," +
	"GoFiles,CgoFiles,CompiledGoFiles,IgnoredGoFiles,TestGoFiles,XTestGoFiles," +
	"EmbedFiles,TestEmbedFiles,XTestEmbedFiles,Imports,TestImports,XTestImports"

// List runs `go list` for a target. A package that is broken is no error.
func (p *Project) List(ctx context.Context, target Target, args ...string) ([]*Package, error) {
	output, err := process.Output(ctx, p.Go(target, "list", append([]string{"-e", listFields}, args...)...))
	if err != nil {
		return nil, err
	}
	var packages []*Package
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		listed := &Package{Target: target}
		if err := decoder.Decode(listed); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		// A vendored module has no folder of its own.
		if folder, ok := p.Workspace.Relative(listed.Dir); ok && listed.Module != nil && listed.Module.Dir != "" {
			listed.Folder = path.Clean(folder)
		}
		packages = append(packages, listed)
	}
	return packages, nil
}

// TestFiles returns the package's test files, in the order in which their tests run.
func (p *Package) TestFiles() []string {
	var files []string
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		files = append(files, path.Join(p.Folder, name))
	}
	return files
}
