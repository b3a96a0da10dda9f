package prove

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/project/paths"
)

// installedCode hashes the source files among a workspace's installed
// dependencies, but for copies of the project's own. The other files hold dates and paths.
func installedCode(plugins *engine.Registry, workspace *world.Workspace) (map[string]string, error) {
	own := map[string]bool{}
	for _, entry := range workspace.Snapshot.Entries {
		own[entry.Hash] = own[entry.Hash] || !entry.Installed
	}
	tree, hashes, root := os.DirFS(workspace.Dir), map[string]string{}, ""
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		inside := root != "" && strings.HasPrefix(name, root+"/")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !inside && holdsInstalled(plugins, tree, name):
			root = name
		case inside && entry.Type().IsRegular() && plugins.LanguageOf(name) != nil && !isBookkeeping(plugins, name):
			content, err := fs.ReadFile(tree, name)
			if hash := fmt.Sprintf("%x", sha256.Sum256(content)); !own[hash] && len(content) > 0 {
				hashes[name] = hash
			}
			return err
		}
		return nil
	})
	return hashes, err
}

func holdsInstalled(plugins *engine.Registry, tree fs.FS, dir string) bool {
	return slices.ContainsFunc(plugins.Languages, func(language *engine.Language) bool {
		return language.Layout.Installed != nil && language.Layout.Installed(path.Base(dir), func(name string) bool {
			_, err := fs.Stat(tree, path.Join(dir, name))
			return err == nil
		})
	})
}

func isBookkeeping(plugins *engine.Registry, file string) bool {
	return slices.ContainsFunc(plugins.Languages, func(language *engine.Language) bool {
		return paths.MatchAny(slices.Concat(language.Layout.Volatile, language.Layout.Relocated, language.Layout.Caches), file)
	})
}
