package python

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/python/internal/mutmutconfig"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

// notShipped are the modules and folders at a project's root that serve its developers.
var notShipped = []string{
	"setup.py", "noxfile.py", "toxfile.py", "fabfile.py", "dodo.py", "manage.py", "runshell.py", "versioneer.py", "hatch_build.py",
	"bench", "benchmarks", "build", "dist", "doc", "docs", "examples", "fuzz", "mutants", "node_modules", "scripts",
}

var (
	// migration matches Django's and Alembic's.
	migration      = regexp.MustCompile(`(^|/)(migrations/\d[^/]*|(migrations|alembic)/(env\.py|versions/.*))$`)
	djangoSettings = regexp.MustCompile(`(^|/)((\w+_)?settings(_\w+)?\.py|settings/[^/]*|[aw]sgi\.py)$`)
)

func sources(project afero.Fs, test engine.Test, ownSettings bool) (func(string) bool, error) {
	settings := &mutmutconfig.Settings{}
	if ownSettings {
		var err error
		if settings, err = mutmutconfig.Read(project, test.Dir); err != nil {
			return nil, err
		}
	}
	roots := settings.Sources
	isDjango, _ := afero.FileContainsBytes(project, path.Join(test.Dir, "manage.py"), []byte("django"))
	leftAlone := func(file string) bool {
		return len(settings.Sources) == 0 && (migration.MatchString(file) || isDjango && djangoSettings.MatchString(file))
	}
	if len(roots) == 0 {
		roots = defaultRoots(project, test.Dir)
	} else if !slices.ContainsFunc(roots, func(root string) bool { return hasPython(project, path.Join(test.Dir, root)) }) {
		return nil, fmt.Errorf("the project's mutmut settings name %s as the source, which has no Python file", strings.Join(roots, ", "))
	}
	return func(file string) bool {
		inner, err := filepath.Rel(test.Dir, file)
		inner = filepath.ToSlash(inner)
		within := func(root string) bool {
			return root == "." && filepath.IsLocal(inner) || inner == root || strings.HasPrefix(inner, root+"/")
		}
		return err == nil && slices.ContainsFunc(roots, within) && !pyenv.IsTestSide(inner) && !leftAlone(inner) && settings.Allows(inner)
	}, nil
}

// defaultRoots returns the first of: custom_components, src, the modules and
// packages at the root, the other folders there.
func defaultRoots(project afero.Fs, dir string) []string {
	for _, root := range []string{"custom_components", "src"} {
		if hasPython(project, path.Join(dir, root)) {
			return []string{root}
		}
	}
	var modules, folders []string
	entries, _ := afero.ReadDir(project, dir)
	for _, entry := range entries {
		root := entry.Name()
		isPackage, _ := afero.Exists(project, path.Join(dir, root, "__init__.py"))
		switch {
		case strings.HasPrefix(root, ".") || slices.Contains(notShipped, root) || pyenv.IsTestSide(root) || pyenv.IsTestSide(root+"/x"):
		case isPackage || path.Ext(root) == ".py":
			modules = append(modules, root)
		case entry.IsDir():
			folders = append(folders, root)
		}
	}
	if len(modules) == 0 {
		return folders
	}
	return modules
}

func hasPython(project afero.Fs, root string) bool {
	found := false
	_ = afero.Walk(project, root, func(file string, _ fs.FileInfo, err error) error {
		if found = err == nil && path.Ext(file) == ".py"; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
