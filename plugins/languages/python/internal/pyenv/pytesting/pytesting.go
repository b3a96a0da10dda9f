// Package pytesting gives tests the Python that .ci/tools/python installs.
package pytesting

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

// Home returns the folder of that virtual environment.
func Home() string {
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	return filepath.Join(cmp.Or(os.Getenv("CUPEL_TEST_TOOLS"), filepath.Join(cache, "cupel-test-tools")), "python")
}

// Suite returns a project's tests in a new workspace, with that environment active.
func Suite(project *fixture.Project, command ...string) engine.Suite {
	suite := project.Suite(command...)
	suite.Runner = "pytest"
	suite.Environ = append(suite.Environ, "VIRTUAL_ENV="+Home(), "TMPDIR="+suite.Workspace.Temp)
	return suite
}
