// Package infection has Infection find and test a PHP project's mutants.
package infection

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/php/internal/phpproject"
	"github.com/cupel/cupel/schema"
)

// Tool is Infection, 0.32 or later.
var Tool = &engine.MutationTool{Name: "infection", Language: "php", Run: run, Settings: settingsFiles, Score: coveredCodeMSI}

func settingsFiles(project afero.Fs, dir string) []string {
	return slices.DeleteFunc([]string{path.Join(dir, "infection.json5"), path.Join(dir, "infection.json")}, func(file string) bool {
		found, _ := afero.Exists(project, file)
		return !found
	})
}

// settingsName is written into the workspace, beside the project's own settings,
// since Infection reads their paths as relative to the file.
const settingsName = "cupel-infection.json"

func run(ctx context.Context, search engine.Search, jobs int) (*engine.Findings, error) {
	suite := search.Suite
	program, err := locate(suite)
	if err != nil {
		return nil, err
	}
	logFile := filepath.Join(suite.Workspace.Scratch, "infection.json")
	settings, err := settingsFor(search, logFile)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(settings)
	if err := errors.Join(err, os.WriteFile(filepath.Join(suite.Path(), settingsName), text, 0o644)); err != nil {
		return nil, err
	}

	spec := suite.Process(append(program,
		"--configuration="+settingsName, "--threads="+strconv.Itoa(jobs), "--with-uncovered",
		"--no-interaction", "--no-progress", "--no-ansi", "--logger-github=false")...)
	// The block's time limit bounds the run, and Infection's own each mutant.
	spec.Timeout = math.MaxInt64
	result, err := process.Run(ctx, spec)
	if ctx.Err() != nil {
		return &engine.Findings{Notes: []string{"Infection was stopped, and it writes its results only at the end."}}, nil
	}
	if err != nil {
		return nil, err
	}
	log, err := os.Open(logFile)
	if err != nil {
		return nil, fmt.Errorf("infection ended with code %d and wrote no log. It needs Xdebug or PCOV, and tests that pass:\n%s",
			result.ExitCode, process.Tail(result.Output, 30))
	}
	defer log.Close()
	return readLog(log, search)
}

func locate(suite engine.Suite) ([]string, error) {
	for _, script := range []string{"vendor/bin/infection", "tools/infection", "tools/infection.phar", "infection.phar"} {
		if info, err := os.Stat(filepath.Join(suite.Path(), script)); err == nil && !info.IsDir() {
			return []string{phpproject.Interpreter(suite.Test), script}, nil
		}
	}
	if _, err := process.LookPath("infection", suite.Path(), suite.Environ); err != nil {
		return nil, errors.New("infection is neither in vendor/bin nor on the PATH: run `composer require --dev infection/infection`")
	}
	return []string{"infection"}, nil
}

// coveredCodeMSI counts a mutant that does not compile as detected, as Infection does.
func coveredCodeMSI(mutants []schema.Mutant) *float64 {
	var detected, covered float64
	for _, mutant := range mutants {
		switch {
		case mutant.Status.Detected() || mutant.Status == schema.CompileError:
			detected++
			covered++
		case mutant.Status == schema.Survived:
			covered++
		}
	}
	if covered == 0 {
		return nil
	}
	return new(math.Round(10000*detected/covered) / 100)
}
