package nodejs

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestTypeChecksAreSwitchedOffAfterAShebang(t *testing.T) {
	t.Parallel()
	fixture.Equal(t, string(withoutTypeCheck([]byte("a"))), "// @ts-nocheck\na")
	fixture.Equal(t, string(withoutTypeCheck([]byte("\ufeff#!node\nb"))), "#!node\n// @ts-nocheck\nb")
}

func TestTheCheckerOfTypesIsTheCommandsOwn(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- rc/.mocharc.json --\n"+`{"require": "ts-node/register"}`).Suite()
	suite.Mutating = true
	for _, c := range []struct{ framework, dir, script, want string }{
		{"mocha", ".", "mocha", ""},
		{"mocha", ".", "bundle && tsc -p test && mocha", "tsc test"},
		{"mocha", ".", "tsc --noCheck && mocha", ""},
		{"mocha", ".", "tsgo --noEmit -p test && mocha", "tsgo test"},
		{"mocha", ".", "mocha -r ts-node/register", "ts-node"},
		{"mocha", ".", "mocha -r ts-node/register/transpile-only", ""},
		{"mocha", "rc", "mocha", "ts-node"},
		{"node", "rc", "node --test --typecheck", ""},
		{"jest", ".", "node --x node_modules/.bin/jest --ci", "ts-jest --x  --ci --showConfig"},
		{"vitest", ".", "vitest", ""},
		{"vitest", ".", "vitest --typecheck", "tsc"},
		{"node", ".", "borp", "tsc"},
		{"node", ".", "borp -T", ""},
		{"node", ".", "borp --no-typescript", ""},
	} {
		text, _ := json.Marshal(manifest{Scripts: map[string]string{"test": c.script}})
		testcheck.Must(t, suite.Workspace.Write(c.dir+"/package.json", text))
		suite.Dir = c.dir
		l := &launcher{Framework: &Framework{Name: c.framework}, suite: suite}
		var err error
		l.testScript, err = l.readTestScript(suite)
		testcheck.Must(t, err)
		got := ""
		if found := l.checker(); found != nil {
			got = strings.TrimSpace(found.Tool + " " + found.Project + strings.Join(found.Jest, " "))
		}
		if got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.script, c.dir, got, c.want)
		}
	}
}
