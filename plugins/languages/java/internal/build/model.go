// Package build asks Maven or Gradle once how it compiles a project and runs its tests, and then compiles without it.
//
// The build runs in a workspace with a recorder inside, up to the point where it would start the tests (ask.go). What it
// wrote to its folders is kept in memory, and put into each workspace (files.go). Where sources differ from those that it
// saw, its calls of javac are made again (compile.go).
package build

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

// A Model is what a build has said. Its paths are absolute.
type Model struct {
	// Units are in the order in which they were compiled.
	Units []*Unit
	Tasks []*Task
	// Folders are those to which the build writes.
	Folders []string
}

// A Unit is one call of javac.
type Unit struct {
	Arguments []string
	// Sources are the files, and Roots the folders that they were found in.
	Sources, Roots []string
	// Javac is the program, if the build starts one. Otherwise JavaHome says which.
	Javac, JavaHome string
	IsTest          bool
	// Classes has the checksum of each class that it made.
	Classes map[string]uint32
}

// A Task is one run of tests: an execution of Surefire, or a task of Gradle.
type Task struct {
	// Module is its project's folder. Name is empty for the usual task.
	Module, Name string
	// Dir, Java, ArgLine, Options and Env say how the JVM starts.
	Dir, Java, ArgLine string
	Options            []string
	Env                map[string]any
	ClassPath          []string
	// ClassFolders have the tests, and Classes are those that the build would pass to the framework.
	ClassFolders, Classes []string
	Filters
	// SurefireFilter, GradleIncludes and GradleExcludes pick methods, each in its build's own syntax.
	SurefireFilter                 string
	GradleIncludes, GradleExcludes []string
	ForksEachClass, UsesModulePath bool
	// Unsupported names what cupel can't do as the build would.
	Unsupported string
}

// Filters are a task's settings for the JUnit Platform.
type Filters struct {
	IncludeTags    []string `json:"includeTags"`
	ExcludeTags    []string `json:"excludeTags"`
	IncludeEngines []string `json:"includeEngines"`
	ExcludeEngines []string `json:"excludeEngines"`
	// Parameters have the form name=value.
	Parameters []string `json:"parameters"`
}

// JDK is the one that runs the tests.
func (t *Task) JDK() helper.JDK { return helper.JDKOf(t.Java) }

// JDK is the one that compiles.
func (u *Unit) JDK() helper.JDK {
	if filepath.IsAbs(u.Javac) {
		return helper.JDKOf(u.Javac)
	}
	return helper.JDKAt(u.JavaHome)
}

// The options of javac that take a value, by what it is.
var (
	classPaths     = strings.Fields("-classpath -cp --class-path --module-path -p --patch-module")
	processorPaths = strings.Fields("-processorpath --processor-path --processor-module-path")
	places         = strings.Fields("-d -s -h -sourcepath --source-path -processor")
	moduleOptions  = strings.Fields("--add-reads --module-version")
)

// Values returns those of some options.
func (u *Unit) Values(options ...string) (values []string) {
	for i, argument := range u.Arguments {
		if name, value, joined := strings.Cut(argument, "="); joined && slices.Contains(options, name) {
			values = append(values, value)
		} else if slices.Contains(options, argument) && i+1 < len(u.Arguments) {
			values = append(values, u.Arguments[i+1])
		}
	}
	return values
}

// Paths returns the entries of the paths that some options give.
func (u *Unit) Paths(options ...string) (entries []string) {
	for _, value := range u.Values(options...) {
		// A patch starts with its module's name.
		if module, patch, found := strings.Cut(value, "="); found && !strings.ContainsAny(module, `/\`) {
			value = patch
		}
		entries = append(entries, lo.Compact(filepath.SplitList(value))...)
	}
	return entries
}

// Output is the folder of its classes.
func (u *Unit) Output() string { return lo.LastOrEmpty(u.Values("-d")) }

// Sees reports whether it is compiled against another's classes, or by the annotation processors among them.
func (u *Unit) Sees(other *Unit) bool {
	return u != other && slices.Contains(u.Paths(slices.Concat(classPaths, processorPaths)...), other.Output())
}

// options are the arguments that the compiler's API takes.
func (u *Unit) options() []string {
	return lo.Reject(u.Arguments, func(argument string, _ int) bool {
		return strings.HasSuffix(argument, ".java") || strings.HasPrefix(argument, "-J")
	})
}

// flatOptions are for a part of the sources, on the class path whether they are a module or not. They have no places, and no
// plugin such as Error Prone.
func (u *Unit) flatOptions() (flat []string) {
	all, isModule := u.options(), len(u.Values("--module-path", "-p", "--patch-module")) > 0
	for i := 0; i < len(all); i++ {
		name, _, joined := strings.Cut(all[i], "=")
		switch {
		case slices.Contains(slices.Concat(classPaths, places, moduleOptions), name) || isModule && (name == "--add-modules" || name == "--add-exports"):
			i += lo.Ternary(joined, 0, 1)
		case !lo.SomeBy(strings.Fields("-Werror -proc: -implicit: -Xplugin -Xdoclint -XDcompilePolicy -XDshould --should-stop -Xpkginfo -A"), func(prefix string) bool {
			return strings.HasPrefix(name, prefix)
		}):
			flat = append(flat, all[i])
		}
	}
	return flat
}

// Processors returns the path on which javac looks for annotation processors.
func (u *Unit) Processors() []string {
	if slices.Contains(u.Arguments, "-proc:none") {
		return nil
	}
	if own := u.Paths(processorPaths...); len(own) > 0 {
		return own
	}
	return u.Paths(classPaths...)
}
