package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

// Compiled is what the workspace's sources give.
type Compiled struct {
	Files Files
	// Errors are those of the first unit that does not compile.
	Errors []Problem
	// LeftOut has an error for each file of tests that a lenient compilation went on without.
	LeftOut []Problem
}

// A Problem is an error of the compiler.
type Problem struct {
	// File is relative to the project. It is empty if the error has no place.
	File    string
	Line    int
	Message string
}

func (p Problem) String() string {
	if p.File == "" {
		return p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Err is nil if all compiles.
func (c *Compiled) Err() error {
	return errors.Join(lo.Map(c.Errors, func(problem Problem, _ int) error { return errors.New(problem.String()) })...)
}

// keptCompilations bounds those that are remembered. A proof, and the check of a kill, compile the same sources again.
const keptCompilations = 4

// Compile brings the build's folders up to date with the workspace's sources. If it is lenient, a test that
// uses a missing name fails by itself, and does not keep the others from compiling.
func (p *Project) Compile(ctx context.Context, lenient bool) (compiled *Compiled, err error) {
	var stale []*Unit
	key := fmt.Sprint(lenient)
	for i, unit := range p.Units {
		digest, err := p.digest(unit)
		if err != nil {
			return nil, err
		}
		if key += digest; digest != p.answer.digests[i] || slices.ContainsFunc(stale, unit.Sees) {
			stale = append(stale, unit)
		}
	}
	p.answer.mutex.Lock()
	compiled = p.answer.compiled[key]
	p.answer.mutex.Unlock()
	switch {
	case p.Rewritten() != "" && (len(stale) > 0 || !slices.ContainsFunc(p.Units, func(unit *Unit) bool { return !unit.IsTest })):
		return p.rebuild(ctx)
	case len(stale) == 0:
		compiled = &Compiled{Files: p.answer.files}
	case compiled == nil:
		if compiled, err = p.compile(ctx, stale, lenient); err != nil {
			return nil, err
		}
		p.answer.mutex.Lock()
		if len(p.answer.compiled) >= keptCompilations {
			clear(p.answer.compiled)
		}
		p.answer.compiled[key] = compiled
		p.answer.mutex.Unlock()
	}
	_, err = p.Install(compiled.Files)
	return compiled, err
}

// rebuild has the build itself compile the workspace.
func (p *Project) rebuild(ctx context.Context) (*Compiled, error) {
	if _, err := p.Install(nil); err != nil {
		return nil, err
	}
	answer, err := ask(ctx, p.tool, p.Suite, true)
	if failure, failed := errors.AsType[*Failure](err); failed {
		return &Compiled{Errors: []Problem{{Message: failure.Output}}}, nil
	} else if err != nil {
		return nil, err
	}
	return &Compiled{Files: answer.files}, nil
}

func (p *Project) compile(ctx context.Context, stale []*Unit, lenient bool) (*Compiled, error) {
	kept := maps.Clone(p.answer.files)
	for _, unit := range stale {
		maps.DeleteFunc(kept, func(name string, file File) bool {
			whole := filepath.Join(p.Workspace.Dir, name)
			return lo.HasKey(unit.Classes, whole) || !file.mode.IsDir() && unit.isGenerated(whole)
		})
	}
	if _, err := p.Install(kept); err != nil {
		return nil, err
	}
	compiled := &Compiled{}
	for len(stale) > 0 && len(compiled.Errors) == 0 {
		jdk := stale[0].JDK()
		next := lo.TakeWhile(stale, func(unit *Unit) bool { return unit.JDK() == jdk })
		var answer Compiled
		if err := p.callCompiler(ctx, jdk, "compile", next, map[string]any{"lenient": lenient}, &answer); err != nil {
			return nil, err
		}
		stale, compiled.Errors, compiled.LeftOut = stale[len(next):], p.located(answer.Errors), append(compiled.LeftOut, p.located(answer.LeftOut)...)
	}
	var err error
	compiled.Files, err = p.capture(kept)
	return compiled, err
}

func (p *Project) located(problems []Problem) []Problem {
	for i := range problems {
		problems[i].File = p.relative(problems[i].File)
	}
	return problems
}

// internals are the packages of javac that Lombok and Error Prone reach into.
var internals = strings.Fields("api code comp file jvm main model parser processing tree util")

// callCompiler runs a job of the compiler helper, and reads its answer.
func (p *Project) callCompiler(ctx context.Context, jdk helper.JDK, job string, units []*Unit, request map[string]any, answer any) error {
	core, err := helper.Core.Jar(ctx, p.Suite, jdk)
	if err != nil {
		return err
	}
	args := []string{jdk.Program("java"), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xss16m", "-Xmn256m", "-Djava.io.tmpdir=" + p.Workspace.Temp}
	if jdk.Tools() == nil {
		for _, name := range internals {
			args = append(args, "--add-opens=jdk.compiler/com.sun.tools.javac."+name+"=ALL-UNNAMED")
		}
	}
	asked, said := filepath.Join(p.Workspace.Scratch, "compile.json"), filepath.Join(p.Workspace.Scratch, "compiled.json")
	spec, cores, done := p.Build(append(args, "-cp", helper.ClassPath(append(jdk.Tools(), core)...), "cupel.compiler.Main", job, asked, said)...)
	defer done()
	request["cores"], request["runtime"] = cores, core
	request["units"] = lo.Map(units, func(unit *Unit, _ int) map[string]any {
		return p.describe(unit, units, jdk, request["lenient"] == true)
	})
	text, err := json.Marshal(request)
	if err == nil {
		err = os.WriteFile(asked, text, 0o600)
	}
	if err == nil {
		_, err = process.Output(ctx, spec)
	}
	if err == nil {
		text, err = os.ReadFile(said)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}

func (p *Project) describe(unit *Unit, all []*Unit, jdk helper.JDK, lenient bool) map[string]any {
	var generated []string
	for name := range p.answer.files {
		if file := filepath.Join(p.Workspace.Dir, name); strings.HasSuffix(name, ".java") && unit.isGenerated(file) {
			generated = append(generated, file)
		}
	}
	return map[string]any{
		"sources": p.Sources(unit), "generated": generated, "options": unit.options(), "flatOptions": unit.flatOptions(),
		"classPath":  append([]string{unit.Output()}, unit.Paths(classPaths...)...),
		"upstream":   lo.FilterMap(all, func(other *Unit, i int) (int, bool) { return i, unit.Sees(other) }),
		"usesLombok": slices.ContainsFunc(unit.Processors(), func(jar string) bool { return lombok.MatchString(filepath.Base(jar)) }),
		"lenient":    lenient && unit.IsTest, "foreign": unit.JDK() != jdk,
	}
}
