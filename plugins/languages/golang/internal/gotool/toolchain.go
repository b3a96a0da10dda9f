package gotool

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/cupel/cupel/engine/process"
)

// Settings returns some of the values that `go env` prints.
func (p *Project) Settings(ctx context.Context, names ...string) (map[string]string, error) {
	spec := p.Go(p.Targets[0], "env")
	spec.Args = slices.Concat(p.Command.Go, []string{"env", "-json"}, names)
	output, err := process.Output(ctx, spec)
	if err != nil {
		return nil, err
	}
	var settings map[string]string
	if err := json.Unmarshal(output, &settings); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	return settings, nil
}

// Dependencies returns the version of each module that a go.mod requires or
// replaces, and a hash of each one that is a folder outside the project.
func (p *Project) Dependencies() (map[string]string, error) {
	versions := map[string]string{}
	for _, file := range p.moduleFiles() {
		text, err := p.Workspace.Snapshot.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if module, err := modfile.Parse(file, text, nil); err == nil {
			for _, required := range module.Require {
				versions[file+": "+required.Mod.Path] = required.Mod.Version
			}
			for _, replace := range module.Replace {
				versions[file+": "+replace.Old.Path] = replace.New.String()
			}
		}
		_, links, err := p.localLinks(file)
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			if place, inside := p.locate(path.Dir(file), link.path); !inside {
				versions[file+": "+link.path] = hashModule(os.DirFS(place))
			}
		}
	}
	return versions, nil
}

func hashModule(module fs.FS) string {
	var files []string
	err := fs.WalkDir(module, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && IsHidden(file):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, file)
		}
		return nil
	})
	hash, hashErr := dirhash.Hash1(files, func(file string) (io.ReadCloser, error) { return module.Open(file) })
	if err != nil || hashErr != nil {
		// A build that needs the module says so itself.
		return "unreadable"
	}
	return hash
}
