package pyenv

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	declaresTest = regexp.MustCompile(`(?m)^\s*(async\s+)?def\s+test|^class\s+Test`)
	example      = regexp.MustCompile(`(?m)(^|"""|''')[ \t]*>>> `)
	testFolders  = []string{"test", "tests", "testdata", "test_data", "__snapshots__"}
	testFiles    = []string{"conftest.py", "tests.py", "test.py", "runtests.py", "run_tests.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
)

// IsTestSide reports whether a file is, by convention, a test or only serves tests.
func IsTestSide(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	// Deeper down, "testing" is usually a package that ships.
	return folders[0] == "testing" || IsTestModule(file) || slices.Contains(testFiles, path.Base(file)) ||
		slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(testFolders, folder) })
}

// IsTestModule reports whether pytest collects a file of this name by default.
func IsTestModule(file string) bool {
	name, isPython := strings.CutSuffix(path.Base(file), ".py")
	return isPython && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test"))
}

// IsTestFile reports whether a file holds tests, rather than a helper or a fixture.
func IsTestFile(file string, text []byte) bool {
	if slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part == "testdata" || part == "fixtures" }) {
		return false
	}
	// Tests may have other names, such as tests.py.
	return IsTestModule(file) || path.Ext(file) == ".py" && path.Base(file) != "conftest.py" && IsTestSide(file) && declaresTest.Match(text)
}

// HasExamples reports whether some code has a line that doctest would run.
func HasExamples(text []byte) bool {
	return bytes.Contains(text, []byte(">>> ")) && example.Match(text)
}

// HasOnlyDoctests reports whether a module of the product has examples, and nothing else that pytest would take for a test.
func HasOnlyDoctests(file string, text []byte) bool {
	return path.Ext(file) == ".py" && !IsTestSide(file) && HasExamples(text) && !declaresTest.Match(text)
}
