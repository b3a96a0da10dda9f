package pyenv

import (
	"path"
	"slices"
	"strings"
)

var (
	testFolders = []string{"test", "tests", "testdata", "test_data", "__snapshots__"}
	testFiles   = []string{"conftest.py", "tests.py", "test.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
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
