// Package junit runs a Java project's tests on the JUnit Platform, as its build would, without the build.
//
// A group is the tests that the build gives to one JVM (group.go). The reference path compiles what has changed and
// starts a JVM for each (run.go). The fast path has javac weave the mutants once (prepare.go), and keeps a JVM warm
// in which each trial loads the project's classes anew (worker.go, warm.go).
package junit

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/javasyntax"
)

// Runner returns the runner of a build tool. A test's ID is its class, "#" and its method, as in "shop.CartTest#adds".
// Before that come its module's folder and its task's name, each with a colon, unless they are the usual ones.
func Runner(tool *build.Tool) *engine.Runner {
	return &engine.Runner{
		Name:       tool.Name,
		Language:   "java",
		Detect:     func(project afero.Fs, dir string) bool { return detect(tool, project, dir) },
		IsTestFile: javasyntax.IsTestFile,
		Run: func(ctx context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
			return Run(ctx, suite, selection, nil)
		},
		Toolchain: toolchain,
		Versions:  versions,
		Advise:    advise,
		Prepare:   prepare,
	}
}

// detect looks for a manifest with Java to mutate and a test somewhere below it.
func detect(tool *build.Tool, project afero.Fs, dir string) bool {
	if !tool.IsIn(dir, func(file string) bool { found, _ := afero.Exists(project, file); return found }) {
		return false
	}
	var hasCode, hasTests bool
	found := errors.New("found")
	ended := afero.Walk(project, dir, func(file string, info fs.FileInfo, err error) error {
		switch name := filepath.ToSlash(file); {
		case err != nil || file == dir:
		case info.IsDir() && (info.Name()[0] == '.' || info.Name() == "node_modules" || info.Name() == tool.Output && !strings.Contains("/"+name, "/src/")):
			return filepath.SkipDir
		case javasyntax.IsTestSide(name):
			hasTests = hasTests || testSource.MatchString(name)
		default:
			hasCode = hasCode || strings.HasSuffix(name, ".java")
		}
		if hasCode && hasTests {
			return found
		}
		return nil
	})
	return errors.Is(ended, found)
}

var testSource = regexp.MustCompile(`\.(java|kt|groovy|scala)$`)

// toolchains has the last that each suite was seen with.
var toolchains sync.Map

func toolchain(ctx context.Context, suite engine.Suite) (map[string]string, error) {
	key := suite.Workspace.Origin + " " + suite.Dir
	project, err := build.Open(ctx, suite)
	if err == nil {
		toolchains.Store(key, project.Toolchain())
	}
	known, _ := toolchains.Load(key)
	// The run of the tests says why a build fails, as that of the old code may in a proof.
	if err != nil && !errors.As(err, new(*build.Failure)) || err != nil && suite.Mutating {
		return nil, err
	}
	tools, _ := known.(map[string]string)
	return tools, nil
}

var frameworkJar = regexp.MustCompile(`^(junit-jupiter-api|junit|testng)-(\d.*)\.jar$`)

func versions(ctx context.Context, suite engine.Suite) map[string]string {
	project, err := build.Open(ctx, suite)
	if err != nil || len(project.Tasks) == 0 {
		return nil
	}
	found := map[string]string{"Java": project.Tasks[0].JDK().Release()}
	for _, entry := range project.Tasks[0].ClassPath {
		if jar := frameworkJar.FindStringSubmatch(filepath.Base(entry)); jar != nil {
			name := map[string]string{"junit-jupiter-api": "JUnit", "junit": "JUnit", "testng": "TestNG"}[jar[1]]
			found[name] = max(found[name], jar[2])
		}
	}
	return found
}

func advise(suite engine.Suite, run *engine.TestRun) string {
	switch {
	case run.Failure == nil && len(run.Tests) == 0 && suite.Runner == build.Maven.Name:
		return "Check that `mvn test` runs some: before version 2.22, Surefire passes over JUnit 5."
	case run.Failure == nil && len(run.Tests) == 0:
		return "Check that `gradle test` runs some: JUnit 5 needs useJUnitPlatform()."
	case strings.Contains(run.Output, "invalid target release") || strings.Contains(run.Output, "release version"):
		return "Set JAVA_HOME to the JDK that the project needs."
	}
	return ""
}
