package infection

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
)

// settingsFor returns the project's settings with cupel's choice of files, with
// no minimum, and with no log but cupel's: one of Infection's sends a report away.
func settingsFor(search engine.Search, logFile string) (map[string]any, error) {
	workspace := search.Suite.Workspace
	own, err := phpproject.ReadSettings(workspace.Fs(), search.Suite.Dir)
	if err != nil {
		return nil, err
	}
	settings := map[string]any{}
	maps.Copy(settings, own.All)
	for _, key := range []string{"$schema", "minMsi", "minCoveredMsi", "maxTimeouts", "timeoutsAsEscaped"} {
		delete(settings, key)
	}
	if !search.OwnSettings {
		delete(settings, "mutators")
	}
	var all []string
	for _, entry := range workspace.Snapshot.Entries {
		if strings.HasSuffix(entry.Path, ".php") {
			all = append(all, entry.Path)
		}
	}
	directories, excludes := choose(search.Files, all)
	for i, directory := range directories {
		directories[i] = filepath.Join(workspace.Dir, filepath.FromSlash(directory))
	}
	source := map[string][]string{"directories": directories}
	// Infection refuses an empty list.
	if len(excludes) > 0 {
		source["excludes"] = excludes
	}
	settings["source"] = source
	settings["logs"] = map[string]any{"json": logFile}
	settings["tmpDir"] = workspace.Scratch

	// In PHPUnit 9 this option replaces the project's own excluded groups, so it is given only when needed.
	if slices.ContainsFunc(workspace.Snapshot.Files(), func(file string) bool {
		if !strings.HasSuffix(file, "Test.php") {
			return false
		}
		text, _ := workspace.Snapshot.ReadFile(file)
		return bytes.Contains(text, []byte("mutation_unsafe"))
	}) {
		key := "testFrameworkOptions"
		if settings["testFrameworkExtraArgs"] != nil {
			key = "testFrameworkExtraArgs"
		}
		options, _ := settings[key].(string)
		settings[key] = strings.TrimSpace(options + " --exclude-group=mutation_unsafe")
	}
	return settings, nil
}

// choose describes the wanted files, among all, as Infection's source does. An
// exclude applies below every directory, so it may have to leave in a file too many.
func choose(wanted, all []string) (directories, excludes []string) {
	for _, file := range wanted {
		directories = append(directories, path.Dir(file))
	}
	slices.Sort(directories)
	folders := slices.Compact(directories)
	directories = slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return slices.ContainsFunc(folders, func(outer string) bool { return outer != folder && within(outer, folder) != "" })
	})
	inner := func(file string) string {
		for _, directory := range directories {
			if name := within(directory, file); name != "" {
				return name
			}
		}
		return ""
	}

	needed := map[string]bool{}
	for _, file := range wanted {
		for name := inner(file); name != "."; name = path.Dir(name) {
			needed[name] = true
		}
	}
	unwanted := map[string]bool{}
	for _, file := range all {
		if name := inner(file); name != "" && !needed[name] {
			for path.Dir(name) != "." && !needed[path.Dir(name)] {
				name = path.Dir(name)
			}
			unwanted[fmt.Sprintf("#^%s(/|$)#", strings.ReplaceAll(regexp.QuoteMeta(name), "#", `\#`))] = true
		}
	}
	return directories, slices.Sorted(maps.Keys(unwanted))
}

// within returns a path as seen from a folder above it, or "".
func within(folder, name string) string {
	if folder == "." {
		return name
	}
	if rest, ok := strings.CutPrefix(name, folder+"/"); ok {
		return rest
	}
	return ""
}
