// Package hypothesis drives Hypothesis, under pytest.
package hypothesis

import (
	"context"
	"embed"
	"regexp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv"
	"github.com/cupel/cupel/plugins/property"
)

// Engine is the property engine "hypothesis".
var Engine = &property.Engine{
	Name:     "hypothesis",
	Language: "python",
	Use:      regexp.MustCompile(`(?m)^\W*(?:from|import) .*\bhypothesis`),
	Run:      run,
}

//go:embed _cupel_hypothesis.py
var plugin embed.FS

// A record is what the plugin says of one test, whose ID it gives from the "::".
type record struct {
	property.Check
	Path string
}

func run(ctx context.Context, job property.Job) (*engine.TestRun, []property.Check, error) {
	// The runner looks for its own helpers in the same place.
	python, err := pyenv.Find(ctx, job.Suite)
	if err == nil {
		err = python.Install(plugin)
	}
	if err != nil {
		return nil, nil, err
	}
	env, err := job.Environ()
	if err != nil {
		return nil, nil, err
	}
	// The plugin takes this variable to mean that a test started its pytest.
	job.Suite.Environ = append(process.Without(env, "PYTEST_CURRENT_TEST"),
		"PYTEST_PLUGINS="+strings.TrimPrefix(process.Getenv(env, "PYTEST_PLUGINS")+",_cupel_hypothesis", ","),
		// The order of a set is an input too.
		"PYTHONHASHSEED="+strconv.FormatUint(uint64(uint32(job.Seed)), 10))
	tests, err := job.Runner.Run(ctx, job.Suite, engine.Selection{})
	if err != nil {
		return nil, nil, err
	}
	records, err := property.Records[record](job)
	var checks []property.Check
	for _, one := range records {
		file, _ := job.Suite.Workspace.Relative(one.Path)
		one.Test = file + one.Test
		checks = append(checks, one.Check)
	}
	return tests, checks, err
}
