package junit

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/java/internal/build"
)

// A group is the tests that the build gives to one JVM: a task's, or one class of a task that forks for each.
type group struct {
	name string
	// prefix starts the IDs of its tests.
	prefix  string
	task    *build.Task
	classes []string
}

func groupsOf(project *build.Project) (groups []*group) {
	for _, task := range project.Tasks {
		module, _ := filepath.Rel(project.Path(), task.Module) // Both are absolute.
		prefix := strings.Join(append(lo.Without([]string{filepath.ToSlash(module), task.Name}, "", "."), ""), ":")
		classes := lo.Reject(task.Classes, func(class string, _ int) bool { return anonymous.MatchString(class) })
		if !task.ForksEachClass {
			groups = append(groups, &group{prefix + "test", prefix, task, classes})
			continue
		}
		for _, family := range lo.PartitionBy(classes, outermost) {
			groups = append(groups, &group{prefix + outermost(family[0]), prefix, task, family})
		}
	}
	return groups
}

var anonymous = regexp.MustCompile(`\$\d`)

func outermost(class string) string {
	top, _, _ := strings.Cut(class, "$")
	return top
}

// topOf returns the outermost class through which a test runs, given its ID without a prefix.
func topOf(short string) string { return short[:strings.IndexAny(short+"#", "$/#")] }

// pick returns the group's tests among some IDs, and their classes.
func (g *group) pick(ids []string) (tests, classes []string) {
	tops := map[string]bool{}
	for _, id := range ids {
		if short, found := strings.CutPrefix(id, g.prefix); found {
			tests, tops[topOf(short)] = append(tests, short), true
		}
	}
	classes = lo.Filter(g.classes, func(class string, _ int) bool { return tops[outermost(class)] })
	known := lo.Keyify(lo.Map(classes, func(class string, _ int) string { return outermost(class) }))
	return lo.Filter(tests, func(short string, _ int) bool { return lo.HasKey(known, topOf(short)) }), classes
}

// methodFilters turns a build's own into regular expressions over "package.Class#method".
func methodFilters(task *build.Task) (included, excluded []string) {
	wild := func(glob, star string) string {
		return strings.NewReplacer(`\*`, star, `\?`, ".", `\.`, "[.#]", "/", `\.`).Replace(regexp.QuoteMeta(glob))
	}
	gradle := func(pattern string, _ int) string {
		// One that starts with a capital is for a class's simple name.
		return lo.Ternary(pattern != "" && pattern[:1] != strings.ToLower(pattern[:1]), `(.*\.)?`, "") + wild(pattern, ".*") + `([#$].*)?`
	}
	included, excluded = lo.Map(task.GradleIncludes, gradle), lo.Map(task.GradleExcludes, gradle)
	if !strings.Contains(task.SurefireFilter, "#") {
		return included, excluded
	}
	for pattern := range strings.SplitSeq(task.SurefireFilter, ",") {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(pattern), "!")
		class, methods, _ := strings.Cut(pattern, "#")
		class = strings.TrimPrefix(strings.TrimSuffix(class, ".java"), "**/")
		names := lo.Map(strings.Split(methods, "+"), func(method string, _ int) string { return wild(lo.CoalesceOrEmpty(method, "*"), ".*") })
		expression := `(.*\.)?` + wild(lo.CoalesceOrEmpty(class, "*"), "[^#]*") + `(\$.*)?#(` + strings.Join(names, "|") + ")"
		if negated {
			excluded = append(excluded, expression)
		} else {
			included = append(included, expression)
		}
	}
	return included, excluded
}
