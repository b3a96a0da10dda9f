package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

// An answer is what a build has said and made, for any workspace of the same project.
type answer struct {
	// model is a Model as JSON, with a placeholder for the workspace.
	model []byte
	files Files
	// digests identify the sources that each unit had, and seen has the project's files of that time.
	digests []string
	seen    map[string]struct{}
	// rewritten names a class that the build changed after javac, if there is one.
	rewritten string

	mutex    sync.Mutex
	compiled map[string]*Compiled
	woven    atomic.Pointer[Woven]
}

// A Failure is a build that did not get as far as its tests.
type Failure struct{ Tool, Output string }

func (f *Failure) Error() string { return "the " + f.Tool + " build fails:\n" + f.Output }

// answers has a *question for each key.
var answers sync.Map

type question struct {
	sync.Mutex
	answer *answer
	// failure is that of the last snapshot on which the build failed.
	failure error
	failed  *world.Snapshot
}

// prose matches the files that no build makes classes or resources of.
var prose = regexp.MustCompile(`(^|/)(\.github|src/site|src/changes)/|^([^/]+/)?[^/]+\.(md|adoc|rst)$|^[A-Z][^/]*\.txt$`)

// key is the same wherever a build would say the same. Edits of Java files change nothing, as cupel compiles those.
func key(tool *Tool, suite engine.Suite) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %q %q %q %q", tool.Name, suite.Workspace.Origin, suite.Command, suite.Dir, suite.Env)
	for _, entry := range suite.Workspace.Snapshot.Entries {
		switch isJava := path.Ext(entry.Path) == ".java" && !strings.Contains("/"+entry.Path, "/buildSrc/"); {
		case isJava && javasyntax.IsTestSide(entry.Path):
			fmt.Fprintf(hash, "%q", entry.Path)
		case !isJava && !entry.Installed && !entry.Mode.IsDir() && !prose.MatchString(entry.Path):
			fmt.Fprintf(hash, "%q %s %q", entry.Path, entry.Hash, entry.Link)
		}
	}
	return string(hash.Sum(nil))
}

// askOnce runs the build on the project as its snapshot has it. It may download, so it has no sandbox.
func askOnce(ctx context.Context, tool *Tool, suite engine.Suite) (_ *answer, err error) {
	found, _ := answers.LoadOrStore(key(tool, suite), &question{})
	q := found.(*question)
	q.Lock()
	defer q.Unlock()
	if q.answer != nil {
		return q.answer, nil
	}
	if q.failed == suite.Workspace.Snapshot {
		return nil, q.failure
	}
	written, err := javaFiles(suite, func(file string) ([]byte, error) { return os.ReadFile(filepath.Join(suite.Workspace.Dir, file)) })
	if err != nil {
		return nil, err
	}
	unchanged, err := javaFiles(suite, suite.Workspace.Snapshot.ReadFile)
	if err == nil {
		err = putBack(suite, unchanged)
	}
	if err == nil {
		q.answer, err = ask(ctx, tool, suite, false)
	}
	if errors.As(err, new(*Failure)) {
		q.failure, q.failed = err, suite.Workspace.Snapshot
	}
	// This also undoes the work of a formatter.
	return q.answer, errors.Join(err, putBack(suite, written))
}

func javaFiles(suite engine.Suite, read func(string) ([]byte, error)) (texts map[string][]byte, err error) {
	texts = map[string][]byte{}
	for _, file := range suite.Workspace.Snapshot.Files() {
		if path.Ext(file) == ".java" && err == nil {
			texts[file], err = read(file)
		}
	}
	return texts, err
}

func putBack(suite engine.Suite, texts map[string][]byte) (err error) {
	for file, text := range texts {
		if now, _ := os.ReadFile(filepath.Join(suite.Workspace.Dir, file)); !bytes.Equal(now, text) {
			err = errors.Join(err, suite.Workspace.Write(file, text))
		}
	}
	return err
}

// ask runs the build. One of edited code stays in the sandbox, and offline.
func ask(ctx context.Context, tool *Tool, suite engine.Suite, edited bool) (*answer, error) {
	command, err := tool.command(suite)
	if err != nil {
		return nil, err
	}
	arguments, env, err := tool.record(ctx, suite, command[0])
	if err != nil {
		return nil, err
	}
	recording := filepath.Join(suite.Workspace.Scratch, "recording")
	if err := errors.Join(clean(suite), os.WriteFile(recording, nil, 0o600)); err != nil {
		return nil, err
	}
	spec, _, done := suite.Build(slices.Concat(command, arguments)...)
	defer done()
	if edited {
		spec.Args = append(spec.Args, "--offline")
	} else {
		spec.Launcher = nil
	}
	spec.Env = append(slices.Concat(spec.Env, env), "CUPEL_RECORDING="+recording, process.Tag())
	result, err := process.Run(ctx, quick(spec))
	if err != nil {
		return nil, err
	}
	if result.ExitCode != 0 {
		return nil, &Failure{tool.Name, complaints(result.Output)}
	}
	model, err := readRecording(suite, recording)
	if err != nil {
		return nil, err
	}
	return newAnswer(suite, model)
}

var boilerplate = regexp.MustCompile(`(?m)^(\[INFO\]|Picked up |Daemon will |To honour ).*\n|(?s:\[ERROR\] (-> \[Help 1\]|To see the full stack trace).*|\* Try:.*)`)

func complaints(output string) string {
	return process.Tail(strings.TrimSpace(boilerplate.ReplaceAllString(output, "")), 30)
}

// clean removes what builds have written beside their manifests, so that the next compiles everything.
func clean(suite engine.Suite) (err error) {
	snapshot := suite.Workspace.Snapshot
	for _, file := range snapshot.Files() {
		for _, tool := range Tools {
			output := path.Join(path.Dir(file), tool.Output)
			if _, isSource := snapshot.Entry(output); !isSource && slices.Contains(tool.Manifests, path.Base(file)) {
				err = errors.Join(err, os.RemoveAll(filepath.Join(suite.Workspace.Dir, output)))
			}
		}
	}
	return err
}

func readRecording(suite engine.Suite, file string) (*Model, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	// A build knows its folder by the real path.
	if resolved, err := filepath.EvalSymlinks(suite.Workspace.Dir); err == nil && resolved != suite.Workspace.Dir {
		text = bytes.ReplaceAll(text, []byte(resolved), []byte(suite.Workspace.Dir))
	}
	model := &Model{}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var line struct {
			Folder      string
			Compilation *Unit
			Task        *Task
		}
		if err := decoder.Decode(&line); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		model.Folders, model.Units, model.Tasks = append(model.Folders, line.Folder), append(model.Units, line.Compilation), append(model.Tasks, line.Task)
	}
	model.Folders, model.Units, model.Tasks = lo.Uniq(lo.Compact(model.Folders)), lo.Compact(model.Units), lo.Compact(model.Tasks)
	slices.SortStableFunc(model.Tasks, func(a, b *Task) int { return strings.Compare(a.Module+" "+a.Name, b.Module+" "+b.Name) })
	if task, found := lo.Find(model.Tasks, func(task *Task) bool { return task.Unsupported != "" }); found {
		return nil, fmt.Errorf("cupel can't run %s as the build would: use the command runner", task.Unsupported)
	}
	for _, unit := range model.Units {
		if _, inside := suite.Workspace.Relative(unit.Output()); !inside {
			return nil, fmt.Errorf("the build writes its classes to %s, outside the project: use the command runner", unit.Output())
		}
		slices.Sort(unit.Sources)
		model.Folders = append(append(model.Folders, unit.Output()), unit.Roots...)
	}
	model.Folders = outermost(suite, model.Folders)
	return model, nil
}

// outermost keeps the folders that are the build's own: in the workspace, and not in its snapshot.
func outermost(suite engine.Suite, folders []string) (own []string) {
	slices.Sort(folders)
	for _, folder := range folders {
		relative, inside := suite.Workspace.Relative(folder)
		_, isSource := suite.Workspace.Snapshot.Entry(relative)
		if inside && !isSource && relative != "." && !slices.ContainsFunc(own, func(outer string) bool { return isWithin(folder, outer) }) {
			own = append(own, folder)
		}
	}
	return own
}

func isWithin(file, folder string) bool {
	return file == folder || strings.HasPrefix(file, folder+string(filepath.Separator))
}

func newAnswer(suite engine.Suite, model *Model) (a *answer, err error) {
	a = &answer{seen: lo.Keyify(suite.Workspace.Snapshot.Files()), compiled: map[string]*Compiled{}}
	p := &Project{Suite: suite, Model: model, answer: a}
	if a.files, err = p.capture(nil); err != nil {
		return nil, err
	}
	sums := map[string]uint32{}
	for _, unit := range model.Units {
		digest, err := p.digest(unit)
		if err != nil {
			return nil, err
		}
		a.digests, sums = append(a.digests, digest), lo.Assign(sums, unit.Classes)
	}
	for class, sum := range sums {
		if file, kept := a.files[p.relative(class)]; kept && crc32.ChecksumIEEE(file.content) != sum && filepath.Base(class) != "module-info.class" {
			a.rewritten = max(a.rewritten, p.relative(class))
		}
	}
	if len(model.Tasks) > 0 && !slices.ContainsFunc(model.Units, func(unit *Unit) bool { return !unit.IsTest }) {
		a.rewritten = "every class"
	}
	text, err := json.Marshal(model)
	a.model = bytes.ReplaceAll(text, quoted(suite.Workspace.Dir), placeholder)
	return a, err
}

// quoted gives a path as it stands within a JSON string.
func quoted(dir string) []byte {
	text, _ := json.Marshal(dir) // Any string can be written.
	return text[1 : len(text)-1]
}
