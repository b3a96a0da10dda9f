// Package jqwik drives jqwik, under the maven and gradle runners.
package jqwik

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
	"github.com/cupel/cupel/plugins/languages/java/internal/junit"
	"github.com/cupel/cupel/plugins/property"
)

// Engine is the property engine "jqwik".
var Engine = &property.Engine{Name: "jqwik", Language: "java", Use: use, Run: run}

var use = regexp.MustCompile(`\bnet\.jqwik\.`)

func run(ctx context.Context, job property.Job) (*engine.TestRun, []property.Check, error) {
	files := lo.Filter(job.Files, func(file string, _ int) bool {
		text, _ := job.Suite.Workspace.Snapshot.ReadFile(file) // A file that can't be read uses nothing.
		return use.Match(text)
	})
	log := filepath.Join(job.Suite.Workspace.Scratch, "checks")
	if err := os.WriteFile(log, nil, 0o600); err != nil {
		return nil, nil, err
	}
	tests, err := junit.Run(ctx, job.Suite, engine.Selection{Files: files}, func(project *build.Project, task *build.Task, core string) ([]string, []string, error) {
		api := lo.Filter(task.ClassPath, func(jar string, _ int) bool { return strings.HasPrefix(filepath.Base(jar), "jqwik-api") })
		if len(api) == 0 {
			return nil, nil, nil
		}
		hook, err := helper.Jqwik.Jar(ctx, project.Suite, task.JDK(), append(api, core)...)
		// jqwik's seeds have a sign.
		return []string{fmt.Sprint("-Dcupel.seed=", int64(job.Seed)), fmt.Sprint("-Dcupel.examples=", job.Examples), "-Dcupel.checks=" + log}, []string{hook}, err
	})
	if err != nil {
		return nil, nil, err
	}
	text, err := os.ReadFile(log)
	var checks []property.Check
	for line := range bytes.Lines(text) {
		var check property.Check
		if err := json.Unmarshal(line, &check); err != nil {
			return nil, nil, err
		}
		// The hook knows nothing of modules.
		if test, found := lo.Find(tests.Tests, func(test engine.TestResult) bool { return strings.HasSuffix(":"+test.ID, ":"+check.Test) }); found {
			check.Test = test.ID
		}
		checks = append(checks, check)
	}
	return tests, checks, err
}
