// Package rapid drives pgregory.net/rapid, under go test.
package rapid

import (
	"cmp"
	"context"
	_ "embed"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gowrap"
	"github.com/cupel/cupel/plugins/property"
)

const importPath = `"pgregory.net/rapid"`

// Engine is the property engine "rapid".
var Engine = &property.Engine{
	Name:     "rapid",
	Language: "go",
	Use:      regexp.MustCompile(regexp.QuoteMeta(importPath)),
	Run:      run,
}

//go:embed internal/seeded/seeded.go
var seededSource []byte

var seeded = gowrap.Helper{Name: "cupelseeded", Source: seededSource, Pick: properties}

// A record is what package seeded says of one property.
type record struct {
	Folder, Test string
	Examples     int
}

func run(ctx context.Context, job property.Job) (*engine.TestRun, []property.Check, error) {
	ids, err := prepare(ctx, job.Suite)
	if err != nil || len(ids) == 0 {
		return &engine.TestRun{}, nil, err
	}
	job.Seed = cmp.Or(job.Seed, math.MaxUint64) // rapid takes 0 for a random one.
	if job.Suite.Environ, err = job.Environ(); err != nil {
		return nil, nil, err
	}
	tests, err := job.Runner.Run(ctx, job.Suite, engine.Selection{IDs: ids})
	if err != nil {
		return nil, nil, err
	}
	records, err := property.Records[record](job)
	checks := map[string]property.Check{}
	for _, one := range records {
		folder, _ := job.Suite.Workspace.Relative(one.Folder)
		id := path.Clean(folder) + ":" + one.Test
		checks[id] = property.Check{Test: id, Examples: checks[id].Examples + one.Examples}
	}
	for _, test := range tests.Tests {
		if check, ran := checks[test.ID]; ran && test.Failure != nil {
			checks[test.ID] = explain(check, test.Failure.Message)
		}
	}
	return tests, slices.SortedFunc(maps.Values(checks), func(a, b property.Check) int { return strings.Compare(a.Test, b.Test) }), err
}

var (
	failedLine = regexp.MustCompile(`(?s)\[rapid\] (failed|panic) after (\d+) tests: (.*?)\n\s*To reproduce, specify`)
	gaveUpLine = regexp.MustCompile(`\[rapid\] only generated .*`)
	flakyLine  = regexp.MustCompile(`\[rapid\] flaky test.*`)
)

// explain reads what rapid logged in a test that failed.
func explain(check property.Check, log string) property.Check {
	check.Problem = gaveUpLine.FindString(log)
	check.Error = flakyLine.FindString(log)
	_, last, _ := strings.Cut(log, "Failed test output:")
	var draws, rest []string
	for line := range strings.SplitSeq(strings.TrimSpace(last), "\n") {
		if draw, isDraw := strings.CutPrefix(line, "[rapid] draw "); isDraw {
			draws = append(draws, draw)
		} else {
			rest = append(rest, strings.TrimSpace(line))
		}
	}
	check.Example = strings.Join(draws, "\n")
	if match := failedLine.FindStringSubmatch(log); match != nil {
		// The count that was recorded has the tries of shrinking too.
		passed, _ := strconv.Atoi(match[2])
		check.Examples = passed + 1
		check.Error = cmp.Or(strings.Join(rest, "\n"), match[3])
		if match[1] == "panic" {
			check.Error = strings.TrimSpace(strings.Join(rest, "\n") + "\npanic: " + match[3])
		}
	}
	return check
}
