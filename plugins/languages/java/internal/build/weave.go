package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
	"github.com/cupel/cupel/schema"
)

var lombok = regexp.MustCompile(`^lombok(-\d.*)?\.jar$`)

// A Plan is what the language leaves to the runner, since only the project's compiler can weave Java.
type Plan struct {
	// Files are all that have mutants, and Numbers the mutants to weave.
	Files   []string
	Numbers []int
}

// Woven is a program with switches. A site is a place that reports when it is reached. They count from 1, and those of Bodies come first.
type Woven struct {
	// Files are laid over the plain ones.
	Files            Files
	Sites, BodySites int
	Bodies           []Body
	Mutants          []Mutant

	key string
}

// A Body is the statements of a method.
type Body struct {
	File             string
	Start, End, Site int
}

// A Mutant says how one is tested.
type Mutant struct {
	Number int
	// Error is the compiler's, if it is not viable. NeedsBuild says that it must take the reference path.
	Error      string
	NeedsBuild bool
	// Switched says that its Site turns it on. Otherwise it has an Overlay of classes, and without a Site it may matter to any test.
	Switched bool
	Site     int
	Overlay  Files
	// Users are the sites of the bodies that name its constant.
	Users []int
	// Watch is a site that is reached when it would make a difference, and Condition says when that is.
	Watch     int
	Condition string
	// Unit is the index of the one that compiles it.
	Unit int
}

// Weave screens and weaves some mutants. The plain classes must be installed. A file that the build does not compile is left out.
func (p *Project) Weave(ctx context.Context, plan *Plan, mutants []schema.Mutant) (woven *Woven, err error) {
	hash := sha256.New()
	for _, number := range plan.Numbers {
		fmt.Fprintf(hash, "%d %q %d %d %q", number, mutants[number-1].File, mutants[number-1].Start, mutants[number-1].End, mutants[number-1].Replacement)
	}
	for _, unit := range p.Units {
		digest, err := p.digest(unit)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(hash, digest)
	}
	// A run starts again if its tests need a looser sandbox, or collide.
	if last := p.answer.woven.Load(); last != nil && last.key == string(hash.Sum(nil)) {
		return last, nil
	}
	if woven, err = p.weave(ctx, plan, mutants); err == nil {
		woven.key = string(hash.Sum(nil))
		p.answer.woven.Store(woven)
	}
	return woven, err
}

func (p *Project) weave(ctx context.Context, plan *Plan, mutants []schema.Mutant) (*Woven, error) {
	unitOf := map[string]int{}
	for i, unit := range p.Units {
		for _, file := range p.Sources(unit) {
			unitOf[p.relative(file)] = i
		}
	}
	byFile := lo.GroupBy(plan.Numbers, func(number int) string { return mutants[number-1].File })
	woven, files := &Woven{Files: Files{}}, []map[string]any{}
	var jdks []helper.JDK
	for _, file := range plan.Files {
		unit, compiled := unitOf[file]
		if compiled && p.makesProcessor(p.Units[unit]) {
			woven.Mutants = append(woven.Mutants, lo.Map(byFile[file], func(number, _ int) Mutant { return Mutant{Number: number, NeedsBuild: true} })...)
		} else if compiled {
			jdks = append(jdks, p.Units[unit].JDK())
			files = append(files, map[string]any{
				"path": filepath.Join(p.Workspace.Dir, file), "unit": unit,
				"mutants": lo.Map(byFile[file], func(number, _ int) map[string]any {
					mutant := mutants[number-1]
					return map[string]any{"number": number, "start": mutant.Start, "end": mutant.End, "replacement": []byte(mutant.Replacement)}
				}),
			})
		}
	}
	if len(files) == 0 {
		return woven, nil
	}
	if jdks = lo.Uniq(jdks); len(jdks) > 1 {
		return nil, fmt.Errorf("the build compiles with both %s and %s: give each module a test block of its own", jdks[0], jdks[1])
	}
	output, err := os.MkdirTemp(p.Workspace.Scratch, "woven")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(output)
	var answer struct {
		Woven
		Errors []Problem
	}
	if err := p.callCompiler(ctx, jdks[0], "weave", p.Units, map[string]any{"files": files, "output": output}, &answer); err != nil {
		return nil, err
	}
	if len(answer.Errors) > 0 {
		return nil, fmt.Errorf("the woven code does not compile: %s", p.located(answer.Errors)[0])
	}
	for i := range answer.Mutants {
		mutant := &answer.Mutants[i]
		if mutant.Unit = unitOf[mutants[mutant.Number-1].File]; !mutant.Switched {
			var readErr error
			mutant.Overlay, readErr = p.readClasses(filepath.Join(output, strconv.Itoa(mutant.Number)))
			err = errors.Join(err, readErr)
		}
	}
	for i := range answer.Bodies {
		answer.Bodies[i].File = p.relative(answer.Bodies[i].File)
	}
	answer.Mutants = append(answer.Mutants, woven.Mutants...)
	if err == nil {
		answer.Files, err = p.readClasses(filepath.Join(output, "woven"))
	}
	if err == nil && len(answer.Files) == 0 {
		err = errors.New("javac wrote none of the woven classes")
	}
	return &answer.Woven, err
}

// makesProcessor reports whether a unit's code runs while another is compiled, where no switch can reach it.
func (p *Project) makesProcessor(unit *Unit) bool {
	_, declared := p.answer.files[p.relative(filepath.Join(unit.Output(), "META-INF/services/javax.annotation.processing.Processor"))]
	return slices.ContainsFunc(p.Units, func(other *Unit) bool {
		return other != unit && slices.Contains(other.Processors(), unit.Output()) && (declared || len(other.Paths(processorPaths...)) > 0)
	})
}

// readClasses reads a folder that has one for each unit, by its index.
func (p *Project) readClasses(folder string) (Files, error) {
	files := Files{}
	for i, unit := range p.Units {
		classes := os.DirFS(filepath.Join(folder, strconv.Itoa(i)))
		err := fs.WalkDir(classes, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(classes, name)
			p.Add(files, unit, name, content)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, nil
}
