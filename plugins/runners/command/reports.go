package command

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cupel/cupel/engine"
)

// reports finds the suite's JUnit files. They are deleted before each run, so
// they must be the workspace's own.
func reports(suite engine.Suite) ([]string, error) {
	pattern := path.Join(suite.Dir, filepath.ToSlash(suite.JUnit))
	if filepath.IsAbs(suite.JUnit) || !filepath.IsLocal(pattern) {
		return nil, fmt.Errorf("junit = %q is outside the project: give a path relative to the test's dir", suite.JUnit)
	}
	root, err := os.OpenRoot(suite.Workspace.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files, err := doublestar.Glob(root.FS(), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil {
		return nil, fmt.Errorf("junit = %q: %w", suite.JUnit, err)
	}
	slices.Sort(files)
	return files, nil
}

// removeReports keeps an earlier run's report from passing for this one's.
func removeReports(suite engine.Suite) error {
	if suite.JUnit == "" {
		return nil
	}
	files, err := reports(suite)
	for _, file := range files {
		if err := os.Remove(filepath.Join(suite.Workspace.Dir, file)); err != nil {
			return err
		}
	}
	return err
}

func readReports(suite engine.Suite) (*engine.TestRun, error) {
	files, err := reports(suite)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("the command wrote no report at junit = %q", suite.JUnit)
	}
	var cases []element
	for _, file := range files {
		report, err := os.Open(filepath.Join(suite.Workspace.Dir, file))
		if err != nil {
			return nil, err
		}
		found, err := parse(report)
		report.Close()
		if err != nil {
			return nil, fmt.Errorf("%s is not JUnit XML: %w", file, err)
		}
		cases = append(cases, found...)
	}
	return results(cases, newSources(suite.Languages, suite.Workspace.Dir, suite.Dir, suite.Workspace.Snapshot.Files())), nil
}

// Writers have no way to report a file that did not load but as a test case.
var loadFailure = regexp.MustCompile(`^collection failure|Test suite failed to run|\[(build|setup) failed\]`)

func results(cases []element, project sources) *engine.TestRun {
	testRun := &engine.TestRun{}
	taken := map[string]bool{}
	for _, testCase := range cases {
		test := result(testCase, project)
		_, namedAfterFile := project.find(testCase.Name)
		if test.Failure != nil && (namedAfterFile || loadFailure.MatchString(testCase.Name) || loadFailure.MatchString(test.Failure.Message)) {
			testRun.Failure = test.Failure
			continue
		}
		for id, copies := test.ID, 2; taken[test.ID]; copies++ {
			test.ID = fmt.Sprintf("%s #%d", id, copies)
		}
		taken[test.ID] = true
		testRun.Tests = append(testRun.Tests, test)
	}
	for i, test := range testRun.Tests {
		if slash := strings.LastIndex(test.ID, "/"); slash >= 0 && taken[test.ID[:slash]] {
			testRun.Tests[i].Parent = test.ID[:slash]
		}
	}
	testRun.Ran = len(testRun.Tests)
	return testRun
}

func result(testCase element, project sources) engine.TestResult {
	test := engine.TestResult{
		ID:     project.portable(testCase.suite + "::" + testCase.Class + "::" + testCase.Name),
		Name:   project.portable(testCase.Name),
		File:   project.fileOf(testCase),
		Status: engine.TestPassed,
	}
	test.Duration, _ = time.ParseDuration(testCase.Seconds + "s")
	problems := slices.Concat(testCase.Failures, testCase.Errors, testCase.FlakyFailures, testCase.FlakyErrors)
	switch {
	// A todo test can have a failure too, which does not count.
	case len(testCase.Skips) > 0, slices.Contains([]string{"notrun", "skipped", "disabled"}, testCase.Status):
		test.Status = engine.TestSkipped
	case len(problems) > 0:
		test.Status, test.Failure = engine.TestFailed, problems[0].failure(project)
	}
	return test
}
