// Package fastcheck drives fast-check, under any of the JavaScript runners.
package fastcheck

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/property"
)

// Engine is the property engine "fast-check".
var Engine = &property.Engine{
	Name:     "fast-check",
	Language: "javascript",
	Use:      use,
	Run:      run,
}

var (
	use = regexp.MustCompile(`["']@?fast-check[/"']|\bfc\.(?:assert|check)\(`)
	// testName is for files whose tests a connector declares, under a name that no runner knows.
	testName = regexp.MustCompile(`\.(?:test|spec)\.\w+$`)
	// localImport has the last element of an import's path, without its extension.
	localImport = regexp.MustCompile(`(?:from|import|require)\s*\(?\s*["'][^"'\n]*/([^/"'\n]+?)(?:\.[cm]?[jt]sx?)?["']`)
)

func run(ctx context.Context, job property.Job) (*engine.TestRun, []property.Check, error) {
	files := testFiles(job)
	if len(files) == 0 {
		return &engine.TestRun{}, nil, nil
	}
	err := patchAll(job.Suite.Workspace)
	if err != nil {
		return nil, nil, err
	}
	if job.Suite.Environ, err = job.Environ(); err != nil {
		return nil, nil, err
	}
	tests, err := job.Runner.Run(ctx, job.Suite, engine.Selection{Files: files})
	if err != nil {
		return nil, nil, err
	}
	for i, test := range tests.Tests {
		tests.Tests[i].Name = connectorSeed.ReplaceAllString(test.Name, "")
	}
	events, err := property.Records[hookEvent](job)
	return tests, assign(events, tests.Tests, files, job.Suite.Workspace), err
}

// testFiles returns those that use fast-check, themselves or through a helper.
func testFiles(job property.Job) []string {
	var users []string
	importers, isTest := map[string][]string{}, map[string]bool{}
	for _, file := range job.Files {
		source, _ := job.Suite.Workspace.Snapshot.ReadFile(file)
		isTest[file] = job.Runner.IsTestFile(file, source) || testName.MatchString(file)
		if use.Match(source) {
			users = append(users, file)
		}
		for _, match := range localImport.FindAllSubmatch(source, -1) {
			importers[string(match[1])] = append(importers[string(match[1])], file)
		}
	}
	for i := 0; i < len(users); i++ {
		stem := strings.TrimSuffix(path.Base(users[i]), path.Ext(users[i]))
		found := importers[stem]
		if stem == "index" {
			found = slices.Concat(found, importers[path.Base(path.Dir(users[i]))])
		}
		for _, importer := range found {
			if !slices.Contains(users, importer) {
				users = append(users, importer)
			}
		}
	}
	return slices.DeleteFunc(users, func(file string) bool { return !isTest[file] })
}
