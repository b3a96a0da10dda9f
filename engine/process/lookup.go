package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// LookPath finds a program as Run would.
func LookPath(name, dir string, env []string) (string, error) {
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		return exec.LookPath(within(dir, name))
	}
	for _, folder := range filepath.SplitList(Getenv(env, "PATH")) {
		if path, err := exec.LookPath(within(dir, filepath.Join(folder, name))); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: fmt.Errorf("%w: install it, or name it by its path", exec.ErrNotFound)}
}

func within(dir, path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(dir, path))
	}
	return path
}

// Getenv returns the value of a name in an environment, or in cupel's own for nil.
func Getenv(env []string, name string) string {
	if env == nil {
		return os.Getenv(name)
	}
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

// Without returns a copy of an environment that lacks these names.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}
