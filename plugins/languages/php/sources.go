package php

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

func sources(project afero.Fs, test engine.Test, ownSettings bool) (func(string) bool, error) {
	if ownSettings {
		settings, err := phpproject.ReadSettings(project, test.Dir)
		if err != nil {
			return nil, err
		}
		if len(settings.Source.Directories) > 0 {
			return settings.Sources()
		}
	}
	roots, err := defaultRoots(project, test.Dir)
	return func(file string) bool {
		return !phpproject.IsTestSide(strings.TrimPrefix(file, test.Dir+"/")) && slices.ContainsFunc(roots, func(root string) bool {
			return paths.Within(file, path.Join(test.Dir, root))
		})
	}, err
}

// defaultRoots are lib and src, else what Composer autoloads, else the whole folder.
func defaultRoots(project afero.Fs, dir string) ([]string, error) {
	roots := slices.DeleteFunc([]string{"lib", "src"}, func(root string) bool {
		exists, _ := afero.DirExists(project, path.Join(dir, root))
		return !exists
	})
	manifest := path.Join(dir, "composer.json")
	if text, err := afero.ReadFile(project, manifest); len(roots) == 0 && err == nil {
		var composer struct{ Autoload map[string]any }
		if err := json.Unmarshal(text, &composer); err != nil {
			return nil, fmt.Errorf("%s: %w", manifest, err)
		}
		roots = phpproject.Autoloaded(".", composer.Autoload)
	}
	if len(roots) == 0 {
		return []string{"."}, nil
	}
	return roots, nil
}
