package harness

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/cupel/cupel/engine"
)

var missingModule = regexp.MustCompile(`ModuleNotFoundError: No module named '(\w+)'`)

// Advise tells a project that is not installed from a dependency that is not.
func Advise(suite engine.Suite, run *engine.TestRun) string {
	missing := missingModule.FindStringSubmatch(run.Output)
	if missing == nil {
		return ""
	}
	module := missing[1]
	if found, _ := fs.Glob(os.DirFS(suite.Path()), "src/"+module+"*"); slices.Contains(found, "src/"+module) || slices.Contains(found, "src/"+module+".py") {
		return fmt.Sprintf("Python does not find src/%s: run `pip install -e .`, or set PYTHONPATH=src.", module)
	}
	return fmt.Sprintf("Python does not find %s: install what the tests need, or activate the environment that has it.", module)
}
