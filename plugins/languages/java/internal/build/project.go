package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// A Project is a suite with what its build has said.
type Project struct {
	engine.Suite
	*Model

	tool   *Tool
	answer *answer
}

// Open asks the suite's build, unless it has answered before. The error may be a *Failure.
func Open(ctx context.Context, suite engine.Suite) (*Project, error) {
	tool, found := lo.Find(Tools, func(tool *Tool) bool { return tool.Name == suite.Runner })
	if !found {
		return nil, fmt.Errorf("this needs the maven or the gradle runner, and not %q", suite.Runner)
	}
	answer, err := askOnce(ctx, tool, suite)
	if err != nil {
		return nil, err
	}
	p := &Project{Suite: suite, tool: tool, answer: answer}
	return p, json.Unmarshal(bytes.ReplaceAll(answer.model, placeholder, quoted(suite.Workspace.Dir)), &p.Model)
}

// Around returns the suite of the outermost build around a file, for a suite that has another runner.
func Around(suite engine.Suite, file string) (_ engine.Suite, found bool) {
	exists := func(name string) bool { _, found := suite.Workspace.Snapshot.Entry(name); return found }
	if slices.ContainsFunc(Tools, func(tool *Tool) bool { return tool.Name == suite.Runner }) {
		return suite, true
	}
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		if tool, here := lo.Find(Tools, func(tool *Tool) bool { return tool.IsIn(dir, exists) }); here {
			suite.Runner, suite.Command, suite.Dir, found = tool.Name, nil, dir, true
		}
	}
	return suite, found
}

// Rewritten names a class that the build changes after javac. Only the build can then make an edit's classes.
func (p *Project) Rewritten() string { return p.answer.rewritten }

// Sources returns a unit's files as they are in this workspace: without those that have gone since the build, and with new ones.
func (p *Project) Sources(unit *Unit) []string {
	sources := lo.Filter(unit.Sources, func(file string, _ int) bool {
		_, isThere := p.Workspace.Snapshot.Entry(p.relative(file))
		return (isThere || !lo.HasKey(p.answer.seen, p.relative(file))) && !unit.isGenerated(file)
	})
	for _, name := range p.Workspace.Snapshot.Files() {
		if path.Ext(name) != ".java" || lo.HasKey(p.answer.seen, name) {
			continue
		}
		if file := filepath.Join(p.Workspace.Dir, name); slices.ContainsFunc(unit.Roots, func(root string) bool { return isWithin(file, root) }) {
			sources = append(sources, file)
		}
	}
	return sources
}

// isGenerated reports whether a file is where its annotation processors write.
func (u *Unit) isGenerated(file string) bool {
	return slices.ContainsFunc(u.Values("-s"), func(folder string) bool { return isWithin(file, folder) })
}

// digest identifies a unit's sources. Those that the build made are the same in every workspace.
func (p *Project) digest(unit *Unit) (string, error) {
	hash := sha256.New()
	for _, file := range p.Sources(unit) {
		if _, own := p.Workspace.Snapshot.Entry(p.relative(file)); own {
			text, err := os.ReadFile(file)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(hash, "%q %d %s", p.relative(file), len(text), text)
		}
	}
	return string(hash.Sum(nil)), nil
}

// Toolchain describes the JDKs and the libraries. A snapshot's jar may change under its name.
func (p *Project) Toolchain() map[string]string {
	all := map[string]string{}
	for _, unit := range p.Units {
		all["javac "+unit.JDK().Release()] = "installed"
	}
	for _, task := range p.Tasks {
		all["java "+task.JDK().Release()] = "installed"
		for _, entry := range task.ClassPath {
			if _, inside := p.Workspace.Relative(entry); inside || all[filepath.Base(entry)] != "" {
				continue
			}
			if all[filepath.Base(entry)] = "installed"; strings.Contains(entry, "-SNAPSHOT") {
				content, _ := os.ReadFile(entry) // One that can't be read fails the tests.
				all[filepath.Base(entry)] = fmt.Sprintf("%.8x", sha256.Sum256(content))
			}
		}
	}
	return all
}

// TaskOf returns the task that has a source file's classes, preferring the one whose tests they are, or nil.
func (p *Project) TaskOf(file string) *Task {
	unit, found := lo.Find(p.Units, func(unit *Unit) bool { return slices.Contains(p.Sources(unit), filepath.Join(p.Workspace.Dir, file)) })
	if !found {
		return nil
	}
	own, _ := lo.Find(p.Tasks, func(task *Task) bool { return slices.Contains(task.ClassFolders, unit.Output()) })
	other, _ := lo.Find(p.Tasks, func(task *Task) bool { return slices.Contains(task.ClassPath, unit.Output()) })
	return lo.CoalesceOrEmpty(own, other)
}
