package java

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
)

func compiles(ctx context.Context, suite engine.Suite, changed string) (bool, error) {
	own, found := build.Around(suite, changed)
	if !found {
		return compilesAlone(ctx, suite, changed)
	}
	project, err := build.Open(ctx, own)
	if err != nil {
		return false, err
	}
	compiled, err := project.Compile(ctx, false)
	if err != nil {
		return false, err
	}
	if own.Runner != suite.Runner {
		// The command's own build would take these classes for up to date.
		_, err = project.Install(nil)
	}
	return compiled.Err() == nil, err
}

var packageName = regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)`)

// compilesAlone is for a project without Maven or Gradle. Plain javac can tell if it compiles the file without the mutant.
func compilesAlone(ctx context.Context, suite engine.Suite, changed string) (bool, error) {
	original, err := suite.Workspace.Snapshot.ReadFile(changed)
	if err != nil {
		return false, err
	}
	file, control := filepath.Join(suite.Workspace.Dir, changed), filepath.Join(suite.Workspace.Temp, filepath.Base(changed))
	root := filepath.Dir(file)
	if found := packageName.FindSubmatch(original); found != nil {
		root = strings.TrimSuffix(root, filepath.FromSlash(strings.ReplaceAll(string(found[1]), ".", "/")))
	}
	javac := func(source string) (bool, error) {
		result, err := process.Run(ctx, suite.Tool("javac", "-J-Xmx1g", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", suite.Workspace.Temp, "-sourcepath", root, source))
		return result.ExitCode == 0, err
	}
	if viable, err := javac(file); viable || err != nil {
		return err == nil, err
	}
	if err := os.WriteFile(control, original, 0o600); err != nil {
		return false, err
	}
	if sound, err := javac(control); sound || err != nil {
		return false, err
	}
	return false, errors.New("javac can't tell whether the mutant compiles: without Maven or Gradle, it needs the libraries in CLASSPATH")
}
