package pytest

import (
	"fmt"
	"regexp"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
)

var missingModule = regexp.MustCompile(`ModuleNotFoundError: No module named '(\w+)'`)

// advise tells a project that is not installed from a dependency that is not.
func advise(suite engine.Suite, run *engine.TestRun) string {
	missing := missingModule.FindStringSubmatch(run.Output)
	if missing == nil {
		return ""
	}
	module := missing[1]
	if hasAny(afero.NewOsFs(), suite.Path(), "src/"+module, "src/"+module+".py") {
		return fmt.Sprintf("Python does not find src/%s: run `pip install -e .`, or set PYTHONPATH=src.", module)
	}
	return fmt.Sprintf("Python does not find %s: install what the tests need, or activate the environment that has it.", module)
}
