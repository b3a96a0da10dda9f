package fastcheck

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cupel/cupel/engine/world"
)

//go:embed hook.cjs
var hook []byte

const hookName = "cupel-hook.cjs"

// The hook is reached from within fast-check's own file because Jest and Vitest
// load modules their own way, in their own contexts, where a preload does not reach.
const (
	replacement = `${1}function ${2}(property, parameters) { return %s({ entry: "${2}", run: cupelOriginal, ` +
		`readGlobal: typeof readConfigureGlobal === "function" ? readConfigureGlobal : GlobalParameters_1.readConfigureGlobal, ` +
		`stringify: typeof stringify === "function" ? stringify : undefined }, property, parameters); } function cupelOriginal(`
	// runnerFiles has the entry, in releases of one file and in those of many.
	runnerFiles = "lib/**/{fast-check,Runner}.js"
)

var (
	// entries are the function that every property goes through: `check` until version 5.
	entries = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^(export )?function (check)\(`),
		regexp.MustCompile(`(?m)^(export )?function (assert)\(`),
	}
	isModule = regexp.MustCompile(`(?m)^(?:import|export) `)
)

// patchAll puts the hook into each copy of fast-check in the workspace.
func patchAll(workspace *world.Workspace) error {
	copies, err := findCopies(workspace, ".")
	if err != nil {
		return err
	}
	if len(copies) == 0 {
		return errors.New("the project's node_modules does not have fast-check: install the dependencies first")
	}
	for _, folder := range copies {
		if err := patchCopy(workspace, folder); err != nil {
			return err
		}
	}
	return nil
}

func patchCopy(workspace *world.Workspace, folder string) error {
	files, err := doublestar.Glob(os.DirFS(filepath.Join(workspace.Dir, folder)), runnerFiles)
	if err != nil {
		return err
	}
	patched := false
	for _, file := range files {
		file = path.Join(folder, file)
		source, err := os.ReadFile(filepath.Join(workspace.Dir, file))
		if err != nil {
			return err
		}
		at := slices.IndexFunc(entries, func(entry *regexp.Regexp) bool { return entry.Match(source) })
		if at < 0 {
			continue
		}
		patched = true
		if err := errors.Join(workspace.Write(file, patch(source, entries[at])), workspace.Write(path.Join(path.Dir(file), hookName), hook)); err != nil {
			return err
		}
	}
	if !patched {
		return fmt.Errorf("cupel does not know the release of fast-check in %s", folder)
	}
	return nil
}

func patch(source []byte, entry *regexp.Regexp) []byte {
	if !isModule.Match(source) {
		return entry.ReplaceAll(source, fmt.Appendf(nil, replacement, `require("./`+hookName+`")`))
	}
	patched := entry.ReplaceAll(source, fmt.Appendf(nil, replacement, "cupelHook"))
	return fmt.Appendf(patched, "\nimport cupelHook from %q;\n", "./"+hookName)
}
