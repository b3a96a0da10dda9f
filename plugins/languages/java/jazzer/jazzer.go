// Package jazzer drives Jazzer, the fuzzer for the JVM.
package jazzer

import (
	"bytes"
	"context"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/libfuzzer"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
	"github.com/cupel/cupel/plugins/languages/java/internal/junit"
	"github.com/cupel/cupel/schema"
)

// Engine is the fuzz engine "jazzer-java". A target is a method with @FuzzTest, or a class with fuzzerTestOneInput.
var Engine = &fuzz.Engine{
	Name:       "jazzer-java",
	Usual:      []string{"**/src/**/*.java"},
	Extensions: []string{".java"},
	Find:       find,
	Build:      prepare,
}

const plainTarget = "fuzzerTestOneInput"

// A target's ID is its file for a class. For a method it is the class's own folder of inputs, and the method.
func find(_ engine.Test, file string, source []byte) []fuzz.Target {
	return lo.Map(methodsIn(file, source), func(m method, _ int) fuzz.Target { return m.Target })
}

type method struct {
	fuzz.Target
	class, name string
}

func methodsIn(file string, source []byte) (methods []method) {
	if !bytes.Contains(source, []byte("FuzzTest")) && !bytes.Contains(source, []byte(plainTarget)) {
		return nil
	}
	parsed, err := javasyntax.Parser.Parse(file, source)
	if err != nil {
		return nil
	}
	for n := range parsed.Root.All() {
		if !n.Is("method_declaration") || n.Child("name") == nil {
			continue
		}
		m := method{class: javasyntax.ClassOf(n), name: n.Child("name").Text}
		simple := m.class[strings.LastIndexAny(m.class, ".$")+1:]
		inputs := path.Join(path.Dir(strings.Replace(file, "/java/", "/resources/", 1)), simple+"Inputs")
		if slices.Contains(javasyntax.Annotations(n), "FuzzTest") {
			m.Target = fuzz.Target{ID: path.Join(inputs, m.name), Name: simple + "#" + m.name, File: file, SeedFolder: path.Join(inputs, m.name)}
		} else if m.name == plainTarget {
			m.Target = fuzz.Target{ID: file, Name: simple, File: file, SeedFolder: inputs}
		} else {
			continue
		}
		methods = append(methods, m)
	}
	return methods
}

func prepare(ctx context.Context, job fuzz.Job) (fuzz.Fuzzer, error) {
	source, err := job.Suite.Workspace.Snapshot.ReadFile(job.Target.File)
	if err != nil {
		return nil, err
	}
	target, _ := lo.Find(methodsIn(job.Target.File, source), func(m method) bool { return m.ID == job.Target.ID })
	suite, found := build.Around(job.Suite, job.Target.File)
	if !found {
		return nil, errors.New("the target is in no Maven or Gradle build")
	}
	project, err := build.Open(ctx, suite)
	if err != nil {
		return nil, err
	}
	compiled, err := project.Compile(ctx, false)
	if err == nil {
		err = compiled.Err()
	}
	if err != nil {
		return nil, err
	}
	task := project.TaskOf(job.Target.File)
	if task == nil || !slices.ContainsFunc(task.ClassPath, func(jar string) bool { return driver.MatchString(filepath.Base(jar)) }) {
		return nil, errors.New("the target's tests do not have Jazzer: add com.code-intelligence:jazzer-junit to their dependencies")
	}
	// The heap fills before libFuzzer's own limit is met, and so says where.
	project.Memory = job.Memory
	spec, err := junit.JVM(project, task, "-XX:-OmitStackTraceInFastThrow", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+EnableDynamicAgentLoading", "-Djdk.attach.allowAttachSelf=true")
	spec.Args = append(spec.Args, "-classpath", helper.ClassPath(task.ClassPath...), "com.code_intelligence.jazzer.Jazzer",
		"--target_class="+target.class, "--reproducer_path="+project.Workspace.Temp)
	if target.name != plainTarget {
		spec.Args = append(spec.Args, "--target_method="+target.name)
	}
	return &libfuzzer.Fuzzer{
		Job: job, Fuzzing: spec, Replaying: spec,
		Explain: func(output string) *fuzz.Failure { return explain(output, junit.Locator(project, task)) },
	}, err
}

var (
	driver  = regexp.MustCompile(`^jazzer-\d`)
	finding = regexp.MustCompile(`== Java Exception: (.*)`)
	frame   = regexp.MustCompile(`(?m)^\s+at (?:\S+/)?([\w.$]+)\.[^.(]+\(([\w$]+\.java):(\d+)\)`)
)

func explain(output string, locate func(class, name string) string) *fuzz.Failure {
	at := finding.FindStringSubmatchIndex(output)
	if at == nil {
		return nil
	}
	failure := &fuzz.Failure{Kind: schema.FindingCrash, Message: strings.TrimSpace(output[at[2]:at[3]])}
	failure.Output, _, _ = strings.Cut(output[at[2]:], "\nDEDUP_TOKEN")
	if failure.Type, _, _ = strings.Cut(failure.Message, ":"); strings.Contains(failure.Output, "java.lang.OutOfMemoryError") {
		failure.Kind = schema.FindingMemory
	}
	for _, found := range frame.FindAllStringSubmatch(failure.Output, -1) {
		if failure.File = locate(found[1], found[2]); failure.File != "" {
			failure.Line, _ = strconv.Atoi(found[3])
			break
		}
	}
	return failure
}
