package pyenv

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
)

const describeScript = `
import json, os, sys
standard = os.path.dirname(os.__file__)
print(json.dumps({
    "version": sys.implementation.name + " " + sys.version,
    "path": [p for p in sys.path if p and (p.endswith("-packages") or not p.startswith(standard))],
}))`

// Toolchain is that of a suite's environment.
func Toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	env, err := Find(ctx, suite)
	if err != nil {
		return nil, err
	}
	return env.Toolchain(ctx)
}

// Toolchain describes the interpreter and the packages outside the project: the
// version of each, and a digest that changes when their code is edited in place.
func (e *Env) Toolchain(ctx context.Context) (map[string]string, error) {
	output, err := process.Output(ctx, e.Tool("-c", describeScript))
	if err != nil {
		return nil, err
	}
	var python struct {
		Version string
		Path    []string
	}
	if err := json.Unmarshal(output, &python); err != nil {
		return nil, fmt.Errorf("can't read Python's description of itself: %w", err)
	}

	found := map[string]string{"python": python.Version}
	for _, folder := range slices.Backward(python.Path) {
		if e.isOwn(folder) {
			continue
		}
		entries, _ := os.ReadDir(folder) // Python passes over what it can't read, too.
		for _, entry := range entries {
			if release, ok := strings.CutSuffix(entry.Name(), ".dist-info"); ok {
				name, version, _ := strings.Cut(release, "-")
				found["python package "+strings.ToLower(name)] = version
			}
		}
		if len(entries) > 0 {
			found["python code in "+folder] = e.digest(folder)
		}
	}
	return found, nil
}

// isOwn reports whether a folder is the project's or cupel's.
func (e *Env) isOwn(folder string) bool {
	workspace := e.Suite.Workspace
	return slices.ContainsFunc([]string{workspace.Dir, workspace.Origin, workspace.Scratch, workspace.Cache}, func(own string) bool {
		inner, err := filepath.Rel(own, folder)
		return err == nil && filepath.IsLocal(inner)
	})
}

// digest covers the name, size and time of each module that a folder offers.
func (e *Env) digest(folder string) string {
	hash := sha256.New()
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == folder:
		case entry.IsDir():
			if name := entry.Name(); name == "__pycache__" || name == "node_modules" || strings.ContainsAny(name, ".-") || e.isOwn(path) {
				return fs.SkipDir
			}
		case slices.Contains([]string{".py", ".so", ".pyd"}, filepath.Ext(path)) && !strings.HasPrefix(entry.Name(), "__editable__"):
			if info, err := entry.Info(); err == nil {
				fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

const versionsScript = `
import json, platform
from importlib.metadata import distributions
known = {d.metadata["Name"]: d.version for d in distributions() if str(d.metadata["Name"]).lower() in ("pytest", "django")}
print(json.dumps({"Python": platform.python_version(), **known}))`

// Versions is a runner's.
func Versions(ctx context.Context, suite engine.Suite) (versions map[string]string) {
	if env, err := Find(ctx, suite); err == nil {
		// What is missing stays unnamed.
		output, _ := process.Output(ctx, env.Tool("-c", versionsScript))
		_ = json.Unmarshal(output, &versions)
	}
	return versions
}
