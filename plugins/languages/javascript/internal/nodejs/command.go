package nodejs

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"golang.org/x/mod/semver"
	"mvdan.cc/sh/v3/syntax"
)

// TestCommand returns a package's test script as a command, whatever framework it starts. It leaves
// out linters and coverage, which would fail a mutant that no test notices.
func TestCommand(project afero.Fs, dir string) []string {
	// What a variable holds is known only when the script runs.
	variables := false
	reader, about, err := readSteps(project, dir, nil, func(name string) string {
		variables = variables || !slices.Contains([]string{"PWD", "IFS", "NODE_OPTIONS"}, name)
		return ""
	})
	if err != nil {
		return nil
	}
	steps := slices.DeleteFunc(reader.steps, func(step Step) bool { return !step.runsTests() && (step.lints() || step.onlyChecksTypes()) })
	testsUnits := slices.ContainsFunc(steps, func(step Step) bool {
		return step.runsTests() && !slices.Contains([]string{"playwright", "cypress"}, programName(step.Program))
	})
	switch {
	// The suites of the packages below serve better than a script that may only start them.
	case len(steps) == 0, !testsUnits && (reader.delegates || about.Workspaces != nil || hasPackages(project, dir)):
		return nil
	case variables, reader.delegates, slices.ContainsFunc(steps, func(step Step) bool { return needsShell([]Step{step}, step) != "" }):
		return []string{"npm", "test", "--no-update-notifier", "--logs-max=0"}
	}
	lines := lo.Map(steps, func(step Step, _ int) []string { return step.line(project, dir) })
	if len(lines) == 1 {
		return lines[0]
	}
	return []string{"sh", "-c", strings.Join(lo.Map(lines, func(words []string, _ int) string { return shellLine(words) }), " && ")}
}

var aside = regexp.MustCompile(`^(docs?|examples?|website|bench(marks?)?|dist)/`)

func hasPackages(project afero.Fs, dir string) bool {
	return slices.ContainsFunc(glob(project, dir, []string{"*/package.json", "{packages,apps}/*/package.json"}), func(file string) bool {
		return !IsTestSide(file) && !aside.MatchString(file)
	})
}

func shellLine(words []string) string {
	return strings.Join(lo.Map(words, func(word string, _ int) string {
		quoted, _ := syntax.Quote(word, syntax.LangPOSIX)
		return quoted
	}), " ")
}

// line returns a step's words, such that it runs once and ends.
func (s Step) line(project afero.Fs, dir string) []string {
	program, version := s.Program, ""
	for up := "."; !strings.Contains(program, "/") && !strings.HasPrefix(path.Join(dir, up), ".."); up = path.Join(up, "..") {
		modules := path.Join(up, "node_modules")
		if found, _ := afero.Exists(project, path.Join(dir, modules, ".bin", program)); found {
			about, _ := readManifest(project, path.Join(dir, modules, program))
			program, version = path.Join(modules, ".bin", program), "v"+about.Version
		}
	}
	args, env := Without(s.Args, []string{"--watch", "--watchAll", "--coverage", "--check-coverage", "--100"}, nil), s.Env
	switch programName(s.Program) {
	case "tap":
		args = append(lo.Ternary(semver.Compare(version, "v18") < 0,
			[]string{"--no-check-coverage", "--no-coverage"}, []string{"--disable-coverage", "--allow-empty-coverage"}), args...)
	case "react-scripts", "craco":
		env = append(slices.Clip(env), "CI=true")
	case "ng":
		args = append(args, "--watch=false")
	case "karma":
		args = append(args, "--single-run")
	}
	if len(env) > 0 {
		env = slices.Concat([]string{"env"}, env)
	}
	return slices.Concat(env, []string{program}, args)
}
