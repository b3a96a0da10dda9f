package junit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/worker"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

// A request is what the helper reads of a run of tests.
type request struct {
	worker.Request
	build.Filters
	Classes      []string `json:"classes"`
	IncludeTests []string `json:"includeTests"`
	ExcludeTests []string `json:"excludeTests"`
	Unsafe       []string `json:"unsafe"`
	// Events and Children are the files in which the tests' process and its children report.
	Events   string `json:"events"`
	Children string `json:"children"`
	// ClassFolders hold the classes that a server loads anew for each trial.
	ClassFolders []string `json:"classFolders"`

	// Site turns the mutant on, if it is Switched. Sites and Bodies are as in build.Woven.
	Site     int  `json:"site"`
	Switched bool `json:"switched"`
	Sites    int  `json:"sites"`
	Bodies   int  `json:"bodies"`
}

// fixed are the platform's settings that cupel needs: tests run one at a time, and no file is written that would pass for state that they leave.
var fixed = []string{
	"junit.jupiter.execution.parallel.enabled=false", "junit.vintage.execution.parallel.enabled=false",
	"jqwik.database=", "junit.platform.listeners.uid.tracking.enabled=false", "junit.platform.reporting.open.xml.enabled=false",
}

func requestFile(project *build.Project) string {
	return filepath.Join(project.Workspace.Scratch, "request.json")
}

func newRequest(project *build.Project, g *group) request {
	r := request{
		Filters: g.task.Filters, Classes: g.classes,
		Events: filepath.Join(project.Workspace.Scratch, "events"), Children: filepath.Join(project.Workspace.Scratch, "children"),
	}
	r.Parameters = slices.Concat(r.Parameters, fixed)
	r.IncludeTests, r.ExcludeTests = methodFilters(g.task)
	if project.Mutating {
		for _, name := range project.Unsafe {
			// A file stands for its class.
			if strings.HasSuffix(name, ".java") {
				r.Classes = lo.Reject(r.Classes, func(class string, _ int) bool {
					return strings.HasSuffix("/"+name, "/"+strings.ReplaceAll(outermost(class), ".", "/")+".java")
				})
			}
			r.Unsafe = append(r.Unsafe, strings.TrimPrefix(name, g.prefix))
		}
	}
	return r
}

// write puts the request into its file, and empties those of the answers.
func (r request) write(project *build.Project) error {
	text, err := json.Marshal(r)
	return errors.Join(err, worker.Overwrite(requestFile(project), text), worker.Overwrite(r.Events, nil), worker.Overwrite(r.Children, nil))
}

var (
	coverageAgent = regexp.MustCompile(`^-javaagent:.*(jacoco|kover|intellij-coverage)`)
	collector     = regexp.MustCompile(`-XX:\+Use\w*GC\b`)
)

// defaultMemory is the cap of a process whose test block sets none.
const defaultMemory = 4 << 30

// JVM returns the start of a task's command line: java, some options of cupel's, and the task's own.
func JVM(project *build.Project, task *build.Task, options ...string) (process.Spec, error) {
	own, err := shellquote.Split(strings.ReplaceAll(task.ArgLine, `\`, `\\`))
	if err != nil {
		return process.Spec{}, fmt.Errorf("Surefire's argLine %q: %w", task.ArgLine, err) //nolint:staticcheck // It starts with a name.
	}
	own = slices.DeleteFunc(append(own, task.Options...), coverageAgent.MatchString)
	// Left alone, the JVM would count on a share of the machine's memory.
	args := []string{task.Java, fmt.Sprintf("-Xmx%dm", cmp.Or(uint64(project.Memory), defaultMemory)/2>>20), "-XX:-UsePerfData", "-Djava.io.tmpdir=" + project.Workspace.Temp}
	if !collector.MatchString(fmt.Sprint(own, project.Environ)) {
		args = append(args, "-XX:+UseSerialGC")
	}
	spec := project.Process(slices.Concat(args, options, own)...)
	spec.Dir = cmp.Or(task.Dir, task.Module)
	for name, value := range task.Env {
		spec.Env = append(spec.Env, fmt.Sprint(name, "=", lo.CoalesceOrEmpty(value, "")))
	}
	return spec, os.MkdirAll(spec.Dir, 0o755)
}

// helpers returns the jars of the Core and of the Platform.
func helpers(ctx context.Context, project *build.Project, task *build.Task) (core, platform string, err error) {
	if core, err = helper.Core.Jar(ctx, project.Suite, task.JDK()); err != nil {
		return "", "", err
	}
	jars := lo.Filter(task.ClassPath, func(entry string, _ int) bool { return platformJar.MatchString(filepath.Base(entry)) })
	platform, err = helper.Platform.Jar(ctx, project.Suite, task.JDK(), append(jars, core)...)
	return core, platform, err
}

var platformJar = regexp.MustCompile(`^(junit-platform-(commons|engine|launcher)|opentest4j|apiguardian-api|jspecify)-.*\.jar$`)

const mainClass = "cupel.platform.Main"
