package junit

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

// places finds the sources of classes and the lines of methods.
type places struct {
	project *build.Project
	// files has the project's sources by their paths within a root, such as "shop/Cart.java".
	files map[string][]string
	// lines has, for each file that has been read, the first and last line of each "Class#method".
	lines map[string]map[string][2]int
}

func newPlaces(project *build.Project) *places {
	p := &places{project: project, files: map[string][]string{}, lines: map[string]map[string][2]int{}}
	for _, unit := range project.Units {
		for _, source := range project.Sources(unit) {
			file, _ := project.Workspace.Relative(source)
			if _, own := project.Workspace.Snapshot.Entry(file); !own {
				continue
			}
			for _, root := range unit.Roots {
				if within, err := filepath.Rel(root, source); err == nil && filepath.IsLocal(within) {
					p.files[filepath.ToSlash(within)] = append(p.files[filepath.ToSlash(within)], file)
				}
			}
		}
	}
	return p
}

// file returns the source of a name in a class's package, preferring a task's own module. It is empty for another's class.
func (p *places) file(task *build.Task, class, name string) string {
	found := p.files[path.Join(path.Dir(strings.ReplaceAll(class, ".", "/")), name)]
	if len(found) == 0 {
		return ""
	}
	return found[max(0, slices.IndexFunc(found, func(file string) bool {
		return strings.HasPrefix(filepath.Join(p.project.Workspace.Dir, file), task.Module+string(filepath.Separator))
	}))]
}

// fileOf also finds a class that shares a file with the one that it is named after.
func (p *places) fileOf(task *build.Task, class string) string {
	top := strings.ReplaceAll(outermost(class), ".", "/")
	if file := p.file(task, class, path.Base(top)+".java"); file != "" {
		return file
	}
	declares := regexp.MustCompile(`\bclass\s+` + regexp.QuoteMeta(path.Base(top)) + `\b`)
	for within, files := range p.files {
		if path.Dir(within) == path.Dir(top) {
			if text, _ := p.project.Workspace.Snapshot.ReadFile(files[0]); declares.Match(text) {
				p.files[top+".java"] = files
				return files[0]
			}
		}
	}
	return ""
}

// test describes one by its ID without the prefix. A method that its class inherits has no line.
func (p *places) test(g *group, short string) engine.TestResult {
	class, _, _ := strings.Cut(short, "#")
	own := short[strings.IndexByte(class, '/')+1:]
	class = class[strings.IndexByte(class, '/')+1:]
	test := engine.TestResult{ID: g.prefix + short, Name: own[strings.LastIndexByte(class, '.')+1:], Group: g.name, File: p.fileOf(g.task, class)}
	if p.lines[test.File] == nil {
		p.lines[test.File] = methodLines(filepath.Join(p.project.Workspace.Dir, test.File))
	}
	test.Line, test.EndLine = p.lines[test.File][own][0], p.lines[test.File][own][1]
	return test
}

func methodLines(name string) map[string][2]int {
	lines := map[string][2]int{}
	text, _ := os.ReadFile(name) // A test of another language has no file.
	if file, err := javasyntax.Parser.Parse(name, text); err == nil {
		for n := range file.Root.All() {
			if n.Is("method_declaration") && n.Child("name") != nil {
				id := javasyntax.ClassOf(n) + "#" + n.Child("name").Text
				if old, overloaded := lines[id]; overloaded {
					lines[id] = [2]int{old[0], file.Line(n.End)}
				} else {
					lines[id] = [2]int{file.Line(n.Start), file.Line(n.End)}
				}
			}
		}
	}
	return lines
}

// Locator returns a function that finds the project's file for a frame's class and file name.
func Locator(project *build.Project, task *build.Task) func(class, name string) string {
	p := newPlaces(project)
	return func(class, name string) string { return p.file(task, class, name) }
}
