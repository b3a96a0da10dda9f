// Package suggest is Python's part of `cupel suggest`: a driver that records and replays calls, and a printer of tests.
package suggest

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/languages/python/internal/harness"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
)

//go:embed helper/_cupel_suggest/*.py
var helper embed.FS

// settings are what the helper's module project reads.
type settings struct {
	// Sources are the project's own files, and Calls the folder for the logs of calls.
	Sources []string `json:"sources"`
	Calls   string   `json:"calls"`

	// These say how the tests found the project.
	Path    []string `json:"path"`
	Modules []string `json:"modules"`
	Django  string   `json:"django"`

	Woven    map[string]string `json:"woven"`
	Slots    [][]int           `json:"slots"`
	Watching []int             `json:"watching"`
}

// replayScript first takes the project's folder off the path, where a module may have the name of a standard one.
const replayScript = `
import sys
sys.path = [entry for entry in sys.path if entry]
from _cupel_suggest.replay import main
main()`

// Drive returns the Drive of a weaving.
func Drive(weaving *engine.Weaving) func(context.Context, engine.Drive) (*witness.Driver, error) {
	return func(ctx context.Context, drive engine.Drive) (*witness.Driver, error) {
		scratch := drive.Suite.Workspace.Scratch
		file := filepath.Join(scratch, "suggest.json")
		drive.Suite.Environ = append(slices.Clip(drive.Suite.Environ), "CUPEL_PYTHON_SUGGEST="+file)
		env, err := pyenv.Find(ctx, drive.Suite)
		if err != nil {
			return nil, err
		}
		s := &settings{Calls: filepath.Join(scratch, "calls"), Sources: lo.Filter(drive.Suite.Workspace.Snapshot.Files(), func(file string, _ int) bool {
			return path.Ext(file) == ".py" && !pyenv.IsTestSide(file)
		})}
		if err := errors.Join(env.Install(lo.Must(fs.Sub(helper, "helper"))), s.write(file)); err != nil {
			return nil, err
		}
		driver := &witness.Driver{}
		if driver.Calls, err = s.record(ctx, drive); err != nil {
			return nil, err
		}
		woven, err := harness.WeaveAsSource(ctx, env, filepath.Join(scratch, "woven"), weaving, drive.Mutants)
		if err != nil {
			return nil, err
		}
		s.Woven, s.Slots, s.Watching, driver.Alone = woven.Files, woven.Slots, woven.Watching, woven.Alone
		driver.Marks = func(site int) []int { return lo.NthOrEmpty(woven.Slots, site) }
		driver.Start = func(ctx context.Context, mutant int) (io.ReadWriteCloser, error) {
			spec := env.Process("-c", replayScript)
			spec.Env = append(spec.Env, fmt.Sprint("PYTHONHASHSEED=", rand.Uint32()))
			return driverkit.Pipes(ctx, spec, mutant)
		}
		return driver, s.write(file)
	}
}

func (s *settings) write(file string) error {
	text, err := json.Marshal(s)
	return errors.Join(err, os.WriteFile(file, text, 0o600))
}

// record also learns from the tests' processes how they found the project.
func (s *settings) record(ctx context.Context, drive engine.Drive) ([]witness.Recorded, error) {
	suite, complaint := drive.Suite, ""
	suite.Environ = append(slices.Clip(suite.Environ), pyenv.AlsoPreload+"=_cupel_suggest.record")
	calls, err := driverkit.Record(ctx, drive, s.Calls, func(ctx context.Context) error {
		run, err := drive.Runner.Run(ctx, suite, engine.Selection{Files: drive.Files})
		complaint = run.Complaint()
		return err
	})
	files, _ := os.ReadDir(suite.Workspace.Scratch)
	for _, file := range files {
		var seen settings
		if !strings.HasSuffix(file.Name(), ".setting") {
			continue
		}
		if text, _ := os.ReadFile(filepath.Join(suite.Workspace.Scratch, file.Name())); json.Unmarshal(text, &seen) == nil {
			s.Path, s.Modules, s.Django = lo.Union(s.Path, seen.Path), lo.Union(s.Modules, seen.Modules), lo.CoalesceOrEmpty(s.Django, seen.Django)
		}
	}
	if s.Modules = lo.Without(s.Modules, "__main__"); err == nil && len(s.Modules) == 0 {
		err = fmt.Errorf("the tests import none of the project's modules. %s", complaint)
	}
	return calls, err
}
