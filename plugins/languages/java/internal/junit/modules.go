package junit

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

var (
	comment    = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/`)
	moduleName = regexp.MustCompile(`\bmodule\s+([\w.]+)\s*\{`)
	provides   = regexp.MustCompile(`\bprovides\s+([\w.]+)\s+with\s+([\w.,\s]+);`)
	nested     = regexp.MustCompile(`\b[A-Z].*`)
	imported   = regexp.MustCompile(`\bimport\s+([\w.]+\.(\w+))\s*;`)
)

// moduleInfo returns a unit's declaration without its comments, or nothing.
func moduleInfo(unit *build.Unit) string {
	file, _ := lo.Find(unit.Sources, func(file string) bool { return filepath.Base(file) == "module-info.java" })
	text, _ := os.ReadFile(file) // Most units have none.
	return comment.ReplaceAllString(string(text), " ")
}

// paths returns the options that give a plain run its classes. Tests of a module are patched into it, on the paths that they were compiled on.
func paths(project *build.Project, task *build.Task, more ...string) []string {
	tests, _ := lo.Find(project.Units, func(unit *build.Unit) bool { return slices.Contains(task.ClassFolders, unit.Output()) })
	if !task.UsesModulePath || tests == nil || len(tests.Values("--module-path")) == 0 {
		return []string{"-classpath", helper.ClassPath(slices.Concat(task.ClassPath, more)...)}
	}
	modules, options := tests.Paths("--module-path"), []string{"--add-modules=ALL-MODULE-PATH"}
	name := lo.NthOrEmpty(moduleName.FindStringSubmatch(moduleInfo(tests)), 1)
	if patch := tests.Values("--patch-module"); name != "" {
		modules = append(modules, tests.Output())
	} else if len(patch) > 0 {
		name, _, _ = strings.Cut(patch[0], "=")
		options = append(options, "--patch-module="+name+"="+tests.Output())
		modules = lo.Union(modules, lo.Intersect(tests.Paths("--patch-module"), lo.Without(task.ClassPath, tests.Output())))
	}
	options = append(options, "--add-reads="+name+"=ALL-UNNAMED")
	for _, home := range lo.UniqMap(task.Classes, func(class string, _ int) string { return class[:max(strings.LastIndexByte(class, '.'), 0)] }) {
		options = append(options, "--add-opens="+name+"/"+home+"=ALL-UNNAMED")
	}
	// JUnit must be in one piece, so its launcher follows the rest.
	if slices.ContainsFunc(modules, func(jar string) bool { return platformJar.MatchString(filepath.Base(jar)) }) {
		modules = lo.Union(modules, lo.Filter(task.ClassPath, func(jar string, _ int) bool {
			return platformJar.MatchString(filepath.Base(jar)) || strings.HasPrefix(filepath.Base(jar), "junit-jupiter")
		}))
		options = append(options, "--add-opens=org.junit.platform.commons/org.junit.platform.commons.util=ALL-UNNAMED")
	}
	rest := lo.Without(task.ClassPath, append(modules, tests.Output())...)
	return append(options, "--module-path", helper.ClassPath(modules...), "-classpath", helper.ClassPath(append(rest, more...)...))
}

// addServices declares what modules provide in the way of the class path, on which woven code runs.
func addServices(project *build.Project, files build.Files) {
	if !slices.ContainsFunc(project.Tasks, func(task *build.Task) bool { return task.UsesModulePath }) {
		return
	}
	for _, unit := range project.Units {
		info, full := moduleInfo(unit), map[string]string{}
		for _, found := range imported.FindAllStringSubmatch(info, -1) {
			full[found[2]] = found[1]
		}
		qualified := func(name string, _ int) string {
			first, rest, _ := strings.Cut(strings.TrimSpace(name), ".")
			name = strings.TrimSuffix(lo.ValueOr(full, first, first)+"."+rest, ".")
			return nested.ReplaceAllStringFunc(name, func(classes string) string { return strings.ReplaceAll(classes, ".", "$") })
		}
		for _, found := range provides.FindAllStringSubmatch(info, -1) {
			project.Add(files, unit, "META-INF/services/"+qualified(found[1], 0), []byte(strings.Join(lo.Map(strings.Split(found[2], ","), qualified), "\n")))
		}
	}
}
