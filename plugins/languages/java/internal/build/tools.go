package build

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

// A Tool is Maven or Gradle.
type Tool struct {
	// Name is that of its runner.
	Name string
	// Manifests are the files that make a folder one of its projects, and Output is where that builds.
	Manifests []string
	Output    string

	program, wrapper, windowsWrapper string
	// check refuses the arguments of a command that would do more than test.
	check func(arguments []string) error
	// record returns the arguments and the variables that put the recorder into the build.
	record func(ctx context.Context, suite engine.Suite, program string) (arguments, env []string, err error)
}

// The tools.
var (
	Maven = &Tool{
		Name: "maven", Manifests: []string{"pom.xml"}, Output: "target",
		program: "mvn", wrapper: "mvnw", windowsWrapper: "mvnw.cmd", record: recordMaven,
		check: refuse("Maven", `^(prepare-package|package|(pre-|post-)?integration-test|verify|install|site|deploy)$`),
	}
	Gradle = &Tool{
		Name: "gradle", Manifests: []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}, Output: "build",
		program: "gradle", wrapper: "gradlew", windowsWrapper: "gradlew.bat", record: recordGradle,
		check: refuse("Gradle", `(^|:)(publish|install|upload|deploy)\w*$`),
	}
	Tools = []*Tool{Maven, Gradle}
)

func refuse(tool, goals string) func([]string) error {
	beyond := regexp.MustCompile(goals)
	return func(arguments []string) error {
		if goal, found := lo.Find(arguments, func(argument string) bool { return !strings.HasPrefix(argument, "-") && beyond.MatchString(argument) }); found {
			return fmt.Errorf("cupel takes the place of %s's own run of the tests, and so can't do %q: write \"test\", or use the command runner", tool, goal)
		}
		return nil
	}
}

// IsIn reports whether a folder is one of its projects.
func (t *Tool) IsIn(dir string, exists func(file string) bool) bool {
	return slices.ContainsFunc(t.Manifests, func(name string) bool { return exists(path.Join(dir, name)) })
}

// command returns the test block's, or else the nearest wrapper or the installed program with "test".
func (t *Tool) command(suite engine.Suite) ([]string, error) {
	if len(suite.Command) > 0 {
		if name := filepath.Base(suite.Command[0]); !strings.HasPrefix(name, t.program) {
			return nil, fmt.Errorf("the %s runner needs a command that starts with %s or ./%s, and not with %q: use the command runner for that", t.Name, t.program, t.wrapper, name)
		}
		return suite.Command, t.check(suite.Command[1:])
	}
	for dir := suite.Dir; ; dir = path.Dir(dir) {
		wrapper := path.Join(dir, lo.Ternary(runtime.GOOS == "windows", t.windowsWrapper, t.wrapper))
		if entry, found := suite.Workspace.Snapshot.Entry(wrapper); found && (entry.Mode&0o100 != 0 || runtime.GOOS == "windows") {
			return []string{filepath.Join(suite.Workspace.Dir, wrapper), "test"}, nil
		}
		if dir == "." {
			return []string{t.program, "test"}, nil
		}
	}
}

// unasked are the plugins that only check style or measure coverage.
var unasked = strings.Fields("jacoco rat checkstyle spotless.check spotless.apply spring-javaformat license animal.sniffer pmd spotbugs")

var (
	mavenHome = regexp.MustCompile(`Maven home: ([^\r\n]+)`)
	javaHome  = regexp.MustCompile(`(?:runtime|Java home): ([^\r\n]+)`)
)

func recordMaven(ctx context.Context, suite engine.Suite, program string) (arguments, env []string, err error) {
	about, err := process.Output(ctx, quick(suite.Tool(program, "--batch-mode", "--version")))
	if err != nil {
		return nil, nil, err
	}
	home, jdk := mavenHome.FindSubmatch(about), javaHome.FindSubmatch(about)
	if home == nil || jdk == nil {
		return nil, nil, fmt.Errorf("%s --version does not say where Maven and Java are:\n%s", program, about)
	}
	entries, err := os.ReadDir(filepath.Join(string(home[1]), "lib"))
	if err != nil {
		return nil, nil, err
	}
	jars := lo.FilterMap(entries, func(entry os.DirEntry, _ int) (string, bool) {
		return filepath.Join(string(home[1]), "lib", entry.Name()), strings.HasPrefix(entry.Name(), "maven-") && strings.HasSuffix(entry.Name(), ".jar")
	})
	extension, err := helper.Maven.Jar(ctx, suite, helper.JDKAt(string(jdk[1])), jars...)
	arguments = []string{"--batch-mode", "--threads=1", "-Dmaven.ext.class.path=" + extension, "-Dmaven.build.cache.enabled=false"}
	for _, plugin := range unasked {
		arguments = append(arguments, "-D"+plugin+".skip=true")
	}
	return arguments, nil, err
}

// quick has a build's JVMs leave out their slow compiler, which a short build does not repay.
func quick(spec process.Spec) process.Spec {
	spec.Env, spec.Memory = append(spec.Env, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 "+process.Getenv(spec.Env, "JAVA_TOOL_OPTIONS")), process.Unlimited
	return spec
}

func recordGradle(_ context.Context, suite engine.Suite, _ string) (arguments, env []string, err error) {
	folder, err := helper.Gradle.Sources(suite)
	return []string{
		"--no-daemon", "--console=plain", "--rerun-tasks", "--no-build-cache", "--init-script", filepath.Join(folder, "gradle", "init.gradle"),
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false", "-Dorg.gradle.unsafe.isolated-projects=false",
		"-Dorg.gradle.vfs.watch=false", "-Pkotlin.compiler.execution.strategy=in-process",
	}, []string{"CUPEL_RECORDER=" + folder}, err
}
