package cargotest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
	"github.com/cupel/cupel/plugins/languages/rust/internal/weave"
)

// A plan is what all workers share.
type plan struct {
	woven *weave.Program
	first *built
	// mutated are the files with mutants, and embedded those of them that a crate includes as text.
	mutated, embedded []string
	unscreened        []int
	// These are the most steps that any trace has counted in one group, and outside its tests.
	groupSteps, startupSteps atomic.Int64
}

// built is the woven program in one workspace.
type built struct {
	project  *cargo.Project
	build    *cargo.Build
	programs []*program
	// compiling has the marks that build scripts and macros reached.
	compiling []int
	note      string
}

func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	woven, isRust := preparation.Weaving.Plan.(*weave.Program)
	if !isRust || runtime.GOOS == "windows" {
		return nil, fmt.Errorf("woven Rust needs a Unix system: %w", errors.ErrUnsupported)
	}
	project, err := cargo.Open(ctx, preparation.Suite)
	if err != nil {
		return nil, err
	}
	tree := &tree{project: project, files: preparation.Weaving.Files, originals: map[string][]byte{}}
	if err := screen(ctx, tree, woven); err != nil {
		return nil, err
	}
	p := &plan{woven: woven, unscreened: woven.Unscreened()}
	p.first, err = buildWoven(ctx, project, woven, func(failed *cargo.Build) (again bool, err error) {
		return failed == nil || woven.Blame(failed.Errors), tree.show(woven.Render())
	})
	if err != nil {
		return nil, err
	}
	p.mutated = slices.Sorted(maps.Keys(tree.files))
	p.embedded = embeddedAmong(project.Workspace.Snapshot, p.mutated)

	fast := &engine.FastPath{Start: p.start}
	woven.Describe(preparation.Weaving, fast)
	// No switch can change what the build has made of these.
	fast.Alone = append(fast.Alone, lo.Filter(p.first.compiling, func(mark, _ int) bool { return mark <= len(preparation.Mutants) })...)
	for _, program := range p.first.programs {
		fast.Groups = append(fast.Groups, lo.UniqMap(program.tests, func(t *test, _ int) string { return t.Group })...)
	}
	return fast, nil
}

// A tree is a workspace whose sources change from one round of the compiler to the next.
type tree struct {
	project *cargo.Project
	// files are those that it has written, as they are now.
	files, originals map[string][]byte
}

// show gives some files a new text, and the others their own. It leaves alone what has not changed, which cargo then need not compile.
func (t *tree) show(files map[string][]byte) (err error) {
	for name := range files {
		if _, written := t.files[name]; !written {
			if t.originals[name], err = os.ReadFile(filepath.Join(t.project.Workspace.Dir, name)); err != nil {
				return err
			}
			t.files[name] = t.originals[name]
		}
	}
	for name, text := range lo.Assign(t.originals, files) {
		if !bytes.Equal(text, t.files[name]) {
			t.files[name], err = text, errors.Join(err, t.project.Workspace.Write(name, text))
		}
	}
	return err
}

// screen finds the mutants whose edit does not compile.
func screen(ctx context.Context, tree *tree, woven *weave.Program) error {
	tree.project.Flags = weave.ScreenFlags
	for files := woven.Screen(); len(files) > 0; files = woven.Screen() {
		if err := tree.show(files); err != nil {
			return err
		}
		checked, err := tree.project.Check(ctx)
		if err != nil {
			return err
		}
		woven.Screened(checked)
	}
	return nil
}

func boardFile(suite engine.Suite) string  { return filepath.Join(suite.Workspace.Scratch, "board") }
func outputFile(suite engine.Suite) string { return filepath.Join(suite.Workspace.Scratch, "output") }

// buildWoven builds the tests. write comes before each attempt, with any that failed, and says whether to make it.
func buildWoven(ctx context.Context, project *cargo.Project, woven *weave.Program, write func(failed *cargo.Build) (again bool, err error)) (_ *built, err error) {
	library, err := buildRuntime(ctx, project)
	if err != nil {
		return nil, err
	}
	board, err := woven.NewBoard(boardFile(project.Suite))
	if err != nil {
		return nil, err
	}
	defer board.Close()
	if err := errors.Join(os.WriteFile(outputFile(project.Suite), nil, 0o600), board.Set(0, true, 0)); err != nil {
		return nil, err
	}
	// What cargo takes for fresh would not show which files and which woven code the build uses.
	project.Forget()
	project.Flags = []string{"--cap-lints=allow", "--extern=" + weave.RuntimeName + "=" + library, "-Ldependency=" + filepath.Dir(library)}
	project.DocFlags = append([]string{"-Cstrip=debuginfo"}, project.Flags...)
	b := &built{project: project}
	for b.build == nil || len(b.build.Errors) > 0 {
		again, err := write(b.build)
		if err != nil {
			return nil, err
		}
		if !again {
			return nil, fmt.Errorf("the woven code does not compile: %w", b.build.Err())
		}
		if b.build, err = project.BuildTests(ctx, project.Command.Targets...); err != nil {
			return nil, err
		}
	}
	if hasDocs(project) {
		if b.programs, b.note, err = listDoctests(ctx, project); err != nil {
			return nil, err
		}
	}
	report, err := board.Read()
	if err != nil {
		return nil, err
	}
	b.compiling = lo.Uniq(lo.FlatMap(report.Stretches, func(s weave.Stretch, _ int) []int { return s.Marks }))
	if !project.Command.OnlyDocs {
		programs, err := listPrograms(ctx, project, b.build, project.Command.Targets)
		if err != nil {
			return nil, err
		}
		b.programs = append(programs, b.programs...)
	}
	return b, project.Workspace.Keep()
}

func buildRuntime(ctx context.Context, project *cargo.Project) (library string, err error) {
	folder := filepath.Join(project.Workspace.Scratch, "runtime")
	source := filepath.Join(folder, weave.RuntimeName+".rs")
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(source, weave.Runtime, 0o600)); err != nil {
		return "", err
	}
	spec := project.Tool(project.Rustc("--edition=2018", "--crate-type=rlib", "-O", "--cap-lints=allow", "--target="+project.Platform(), "--out-dir", folder, source)...)
	spec.Env = append(spec.Env, "CUPEL_BOARD="+boardFile(project.Suite), "CUPEL_OUTPUT="+outputFile(project.Suite))
	_, err = process.Output(ctx, spec)
	return filepath.Join(folder, "lib"+weave.RuntimeName+".rlib"), err
}

var includesText = regexp.MustCompile(`include_(?:str|bytes)!\s*\([^;]*?([^"/]+\.rs)"|include_(?:str|bytes)!\s*\([^;]*?file!`)

// embeddedAmong goes by the name of a file, whatever its folder.
func embeddedAmong(project engine.Tree, files []string) []string {
	names := map[string]bool{}
	for _, file := range project.Files() {
		if path.Ext(file) == ".rs" {
			text, _ := project.ReadFile(file) // A file that can't be read includes nothing.
			for _, match := range includesText.FindAllSubmatch(text, -1) {
				names[lo.Ternary(match[1] == nil, path.Base(file), string(match[1]))] = true
			}
		}
	}
	return lo.Filter(files, func(file string, _ int) bool { return names[path.Base(file)] })
}
