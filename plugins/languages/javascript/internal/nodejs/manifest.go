package nodejs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

// A manifest is a package.json.
type manifest struct {
	Name, Version   string
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	// Bin is one path, or one for each name.
	Bin        any
	Workspaces any
}

func readManifest(project afero.Fs, dir string) (manifest, error) {
	var read manifest
	name := path.Join(dir, "package.json")
	data, err := afero.ReadFile(project, name)
	if err != nil {
		return read, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &read); err != nil {
		return read, fmt.Errorf("%s: %w", name, err)
	}
	return read, nil
}

func (m manifest) dependsOn(name string) bool {
	return m.Dependencies[name] != "" || m.DevDependencies[name] != ""
}

// An installed package has a program of its own name.
type installed struct{ folder, program, version string }

// findPackage looks for a package as Node would from the suite's folder, and
// then behind a program of that name on the PATH.
func findPackage(suite engine.Suite, name string) (installed, error) {
	var folders []string
	for _, modules := range moduleFolders(suite) {
		folders = append(folders, filepath.Join(modules, name))
	}
	if program, err := process.LookPath(name, suite.Path(), suite.Environ); err == nil {
		target, _ := filepath.EvalSymlinks(program)
		folders = append(folders, filepath.Dir(target), filepath.Dir(filepath.Dir(target)))
	}
	for _, folder := range folders {
		about, err := readManifest(afero.NewBasePathFs(afero.NewOsFs(), folder), ".")
		if err != nil || about.Name != name {
			continue
		}
		program, _ := about.Bin.(string)
		if programs, ok := about.Bin.(map[string]any); ok {
			program, _ = programs[name].(string)
		}
		folder, err = filepath.EvalSymlinks(folder)
		return installed{folder, filepath.Join(folder, program), about.Version}, err
	}
	if _, err := os.Stat(filepath.Join(suite.Workspace.Dir, ".pnp.cjs")); err == nil {
		return installed{}, fmt.Errorf(`%s is installed with Yarn's Plug'n'Play: set "nodeLinker: node-modules" in .yarnrc.yml, or use the command runner`, name)
	}
	return installed{}, fmt.Errorf("%s is not installed for %q: install the project's dependencies, such as with `npm install`", name, suite.Dir)
}

// moduleFolders returns the node_modules that the suite's folder sees, nearest first.
func moduleFolders(suite engine.Suite) []string {
	var folders []string
	for dir := suite.Dir; ; dir = path.Dir(dir) {
		folders = append(folders, filepath.Join(suite.Workspace.Dir, filepath.FromSlash(dir), "node_modules"))
		if dir == "." {
			return folders
		}
	}
}
