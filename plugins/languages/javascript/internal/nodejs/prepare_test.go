package nodejs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func readIn(t *testing.T, suite engine.Suite, file string) string {
	text, err := os.ReadFile(filepath.Join(suite.Workspace.Dir, file))
	testcheck.Must(t, err)
	return string(text)
}

func TestEachWorkspaceIsLinkedAndBuilt(t *testing.T) {
	t.Parallel()
	project := fixture.Parse(t, "-- package.json --\n"+`{"scripts": {"test": "tsc --noCheck && tsc --noCheck --noEmit && bundle && mocha"}}`)
	first, second := project.Suite(), project.Suite()
	first.Mutating, second.Mutating = true, true
	tsc, bundle := fixture.StandIn(t, &first, "tsc", `note "$@"; exit 2`), fixture.StandIn(t, &first, "bundle", "reply")
	second.Environ = first.Environ
	bundle.Will(says(hits(0, 3, 2, 1, 2))+" >>'"+first.Workspace.Scratch+"/node_modules/cupel-mocha-woven/events.jsonl'", "true", "echo broken; false")
	preparation := engine.Preparation{Suite: first, Mutants: make([]schema.Mutant, 2), Weaving: &engine.Weaving{Files: map[string][]byte{
		"a.ts": []byte("a"), "cli.mts": []byte("\ufeff#!node\nb"), "c.js": []byte("c"),
	}}}
	fast, err := toy().prepare(t.Context(), preparation)
	testcheck.Must(t, err)
	fixture.Expect(t, fast.Alone, 1, 2)
	for _, suite := range []engine.Suite{first, second} {
		_, err := fast.Start(t.Context(), suite)
		testcheck.Must(t, err)
		_, err = suite.Workspace.Reset()
		testcheck.Must(t, err)
		for file, want := range map[string]string{"a.ts": "// @ts-nocheck\na", "cli.mts": "#!node\n// @ts-nocheck\nb", "c.js": "c"} {
			code, footer, _ := strings.Cut(readIn(t, suite, file), "\n;function __cupel(")
			if code != want || !strings.Contains(footer, suite.Workspace.Scratch) {
				t.Errorf("%s is %q with the footer %q", file, code, footer)
			}
		}
	}
	fixture.Expect(t, tsc.Notes(), "--noCheck", "--noCheck")
	_, err = toy().prepare(t.Context(), preparation)
	fixture.Refused(t, err, "`bundle` failed: broken")
}

func TestTheCheckerOfTypesIsTheCommandsOwn(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "", "-- rc/.mocharc.json --\n"+`{"require": "ts-node/register"}`)
	suite.Mutating = true
	for _, c := range []struct{ framework, dir, script, want string }{
		{"mocha", ".", "mocha", ""},
		{"mocha", ".", "bundle && tsc -p test && mocha", "tsc test"},
		{"mocha", ".", "tsc --noCheck && mocha", ""},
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
		s := &session{Framework: &Framework{Name: c.framework}, suite: suite}
		var err error
		s.recipe, err = s.Framework.recipe(suite)
		testcheck.Must(t, err)
		got := ""
		if found := s.checker(); found != nil {
			got = strings.TrimSpace(found.Tool + " " + found.Project + strings.Join(found.Jest, " "))
		}
		if got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.script, c.dir, got, c.want)
		}
	}
}

func TestTheCheckerJudgesMutantsInThePlainSource(t *testing.T) {
	t.Parallel()
	suite, _ := scripted(t, "mocha -r ts-node/register", "-- a.ts --\n'😀é' + 'é'\n-- b.js --\nb\n")
	node := fixture.StandIn(t, &suite, "node", `read -r request; read -r source <a.ts; note "$request"; note "$source"; reply`)
	preparation := engine.Preparation{Suite: suite, Mutants: []schema.Mutant{
		{File: "a.ts", Mutator: "boundary"}, {File: "b.js"},
		{File: "a.ts", Start: 11, End: 15, Replacement: "null"}, {File: "a.ts", End: 8, Replacement: "1"},
	}, Weaving: &engine.Weaving{Files: map[string][]byte{"a.ts": []byte("woven")}, Plan: Plan{Numbers: []int{1, 2, 3, 4}}}}
	testcheck.Must(t, suite.Workspace.Write("a.ts", []byte("woven")))
	node.Will(`echo '{"3": "TS18050"}'`, "echo no typescript; false")
	fast, err := toy().prepare(t.Context(), preparation)
	testcheck.Must(t, err)
	fixture.Equal(t, fast.NotViable, map[int]string{3: "TS18050"})
	var request struct {
		Files map[string]struct{ Edits []typedEdit }
	}
	testcheck.Must(t, json.Unmarshal([]byte(node.Notes()[0]), &request))
	fixture.Equal(t, request.Files, map[string]struct{ Edits []typedEdit }{suite.Workspace.Dir + "/a.ts": {[]typedEdit{{3, 8, 11, "null"}, {4, 0, 5, "1"}}}})
	fixture.Equal(t, node.Notes()[1], "'😀é' + 'é'")
	if linked := readIn(t, suite, "a.ts"); !strings.HasPrefix(linked, "woven\n") {
		t.Errorf("a source that is not built became %q", linked)
	}

	_, err = toy().prepare(t.Context(), preparation)
	fixture.Refused(t, err, "checking the types of mutants")

	// With nothing to ask, the compiler is not started.
	preparation.Weaving.Plan = Plan{Numbers: []int{1, 2}}
	_, err = toy().prepare(t.Context(), preparation)
	testcheck.Must(t, err)
}
