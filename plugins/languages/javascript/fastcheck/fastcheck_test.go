package fastcheck

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/property"
)

func TestTheFilesThatUseFastCheckRun(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, `
-- arbitraries.js --
require('fast-check')
-- test/first.js --
require('../arbitraries')
-- direct.spec.js --
import { it } from '@fast-check/vitest'
-- laws/index.ts --
import fc from 'fast-check'
import '../helper.js'
-- helper.js --
require('./laws')
-- test/helped.js --
import assert from 'node:assert/strict'
import { holds } from '../helper.js'
-- test/plain.js --
import '../lib/sum.js'
-- other/gen.js --
require('fast-check')
-- test/other.js --
import '../other'
`).Suite()
	record := `{"name": "sorts (with seed=-12)", "examples": 100}`
	job := property.Job{Suite: suite, Files: suite.Workspace.Snapshot.Files(), Runner: &engine.Runner{
		IsTestFile: func(file string, _ []byte) bool { return strings.HasPrefix(file, "test/") },
		Run: func(_ context.Context, suite engine.Suite, selection engine.Selection) (*engine.TestRun, error) {
			fixture.Expect(t, slices.Sorted(slices.Values(selection.Files)), "direct.spec.js", "test/first.js", "test/helped.js")
			if record == "" {
				return nil, os.ErrNotExist
			}
			file := filepath.Join(process.Getenv(suite.Environ, "CUPEL_PROPERTY_RECORDS"), "1")
			return &engine.TestRun{Tests: []engine.TestResult{{Name: "plain"}, {Name: "sorts (with seed=-12)"}}}, os.WriteFile(file, []byte(record), 0o600)
		},
	}}
	_, _, err := Engine.Run(t.Context(), job)
	fixture.Refused(t, err, "does not have fast-check")

	install := func() {
		testcheck.Must(t, suite.Workspace.Write("node_modules/fast-check/lib/fast-check.js", []byte("function check(a) {}")))
	}
	install()
	tests, checks, err := Engine.Run(t.Context(), job)
	testcheck.Must(t, err)
	fixture.Expect(t, tests.Tests, engine.TestResult{Name: "plain"}, engine.TestResult{Name: "sorts"})
	fixture.Expect(t, checks, property.Check{Test: "sorts", Examples: 100})

	for text, want := range map[string]string{"": "does not exist", "damaged": "can't read which properties ran"} {
		install()
		record = text
		_, _, err = Engine.Run(t.Context(), job)
		fixture.Refused(t, err, want)
	}

	job.Files = []string{"test/plain.js"}
	tests, _, err = Engine.Run(t.Context(), job)
	testcheck.Must(t, err)
	fixture.Equal(t, tests, &engine.TestRun{})
}

func TestAPropertyBelongsToTheTestAroundItOrTheOneThatQuotesIt(t *testing.T) {
	t.Parallel()
	workspace := &world.Workspace{Dir: "/w", Snapshot: &world.Snapshot{Entries: []world.Entry{{Path: "a.js"}, {Path: "b.js"}, {Path: "helper.js"}}}}
	quotes := func(example string) *engine.Failure {
		return &engine.Failure{Message: "Property failed\nCounterexample: " + example}
	}
	tests := []engine.TestResult{
		{ID: "first", File: "b.js", Line: 8, EndLine: 9},
		{ID: "inner", Parent: "outer", File: "a.js", Line: 4, EndLine: 6, Failure: quotes("[1]")},
		{ID: "outer", File: "a.js", Line: 2, EndLine: 9, Failure: quotes("[1]")},
		{ID: "no end", File: "a.js", Line: 10},
		{ID: "skipped row", File: "a.js", Line: 20, EndLine: 22, Status: engine.TestSkipped},
		{ID: "row 1", File: "a.js", Line: 20, EndLine: 22},
		{ID: "row 2", File: "a.js", Line: 20, EndLine: 22, Failure: quotes("[2]")},
		{ID: "same example", File: "a.js", Line: 30, EndLine: 32, Failure: quotes("[2]")},
		{ID: "no line", File: "b.js", Failure: quotes("[3]")},
	}
	at := func(place, example string) hookEvent {
		return hookEvent{Check: property.Check{Example: example}, Stack: fmt.Sprintf("    at f (/w/a.js:31:1)\n    at /w/%s:1\n    at /w/helper.js:1:1", place)}
	}
	for _, c := range []struct {
		events []hookEvent
		want   []string
	}{
		{[]hookEvent{at("a.js:4", ""), at("a.js:6", ""), at("a.js:7", ""), at("a.js:15", "")}, []string{"inner", "inner", "outer", "no end"}},
		{[]hookEvent{at("a.js:21", ""), at("a.js:21", ""), at("a.js:21", "")}, []string{"row 1", "row 2", "row 1"}},
		{[]hookEvent{at("a.js:31", "[2]"), at("a.js:21", "[2]"), at("a.js:21", "[2]"), at("a.js:31", "[9]")}, []string{"same example", "row 2", "row 2", "same example"}},
		{[]hookEvent{at("a.js:8", "[1]"), at("a.js:1", "[1]"), at("b.js:5", "[3]")}, []string{"inner", "inner", "no line"}},
		{[]hookEvent{at("a.js:1", ""), at("b.js:5", ""), {}, {Check: property.Check{Example: "[3]"}}}, []string{"a.js:1", "b.js:5", "a property", "no line"}},
	} {
		var got []string
		for _, check := range assign(c.events, tests, []string{"a.js", "b.js"}, workspace) {
			got = append(got, check.Test)
		}
		fixture.Equal(t, got, c.want)
	}
}
