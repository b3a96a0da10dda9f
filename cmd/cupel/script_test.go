package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
)

// repository is the root of cupel's own source.
var repository, _ = filepath.Abs("../..")

func TestMain(m *testing.M) {
	if os.Getenv("CUPEL_TEST_ENVIRONMENT") == "" {
		prepareEnvironment()
	}
	testscript.Main(m, map[string]func(){"cupel": main})
}

// prepareEnvironment puts the test tools on PATH, and hides the CI service that
// may be running these tests from the cupel under test.
func prepareEnvironment() {
	home, _ := os.UserHomeDir()
	tools := cmp.Or(os.Getenv("CUPEL_TEST_TOOLS"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "cupel-test-tools"))
	folders, _ := filepath.Glob(filepath.Join(tools, "*", "bin"))
	// Debian keeps PostgreSQL's server off the PATH.
	servers, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	// Several areas have a Python; the one with pytest's plugins comes first.
	path := slices.Concat([]string{filepath.Join(tools, "python", "bin")}, folders, servers, []string{os.Getenv("PATH")})
	os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator)))
	os.Setenv("CUPEL_TEST_TOOLS", tools)
	os.Setenv("CUPEL_TEST_ENVIRONMENT", "ready")
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if slices.Contains([]string{"CI", "MUTATION_PARTS", "CUPEL_TRIGGER", "CUPEL_EVENT", "CUPEL_CI", "CUPEL_REQUIRE_POLICY"}, name) || slices.ContainsFunc([]string{"CI_", "GITHUB_", "GITLAB_", "GH_", "JOB_COMPLETION"}, func(prefix string) bool {
			return strings.HasPrefix(name, prefix)
		}) {
			os.Unsetenv(name)
		}
	}
}

// gitIdentity lets tests commit whatever the user's own settings are.
var gitIdentity = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

// TestScriptCases runs the scripts of command lines. Scripts get the real
// environment and home, so that tools find their caches, and $REPO.
func TestScriptCases(t *testing.T) {
	t.Parallel()
	for owner, folder := range caseFolders(t, "script") {
		files := casesIn(t, folder)
		if len(files) == 0 {
			continue
		}
		t.Run(owner, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Files: files,
				Setup: func(env *testscript.Env) error {
					cache := env.WorkDir + "-cache"
					env.Defer(func() { os.RemoveAll(cache) })
					own := slices.DeleteFunc(env.Vars, func(entry string) bool { return strings.HasPrefix(entry, "HOME=") })
					env.Vars = slices.Concat(os.Environ(), own, gitIdentity, []string{"REPO=" + repository, "CUPEL_CACHE_DIR=" + cache})
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": scriptExits, "json": scriptJSON, "copytree": scriptCopyTree, "valid": scriptValid, "mutant": scriptMutant, "same": scriptSame,
					"snippet": scriptSnippet, "await": scriptAwait,
				},
			})
		})
	}
}

// scriptExits is `exits CODE PROGRAM ARG...`.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var failed *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &failed) {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

// scriptJSON is `[!] json FILE A/B/0/C VALUE`. A last key of #, in quotes, gives a length.
// With !, the value must be there and be another.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for key := range strings.SplitSeq(args[1], "/") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[key]
		if index, err := strconv.Atoi(key); err == nil && index < len(list) {
			value = list[index]
		} else if key == "#" {
			value = len(list) + len(object)
		}
	}
	if got := strings.ReplaceAll(fmt.Sprint(value), "<nil>", "null"); (got == args[2]) == negated || negated && value == nil {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

// scriptAwait is `await FILE REGEXP`. It waits for what a program in the background writes there.
func scriptAwait(ts *testscript.TestScript, _ bool, args []string) {
	wanted := regexp.MustCompile("(?s)" + args[1])
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		text, _ := os.ReadFile(ts.MkAbs(args[0]))
		if wanted.Match(text) {
			return
		}
		if time.Since(began) > 2*time.Minute {
			ts.Fatalf("it has only:\n%s", text)
		}
	}
}

// scriptCopyTree is `copytree FROM TO`.
func scriptCopyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// scriptValid is `valid FILE [NAME]`: the file meets the published schema of that name, or result.json's.
func scriptValid(ts *testscript.TestScript, _ bool, args []string) {
	published, err := jsonschema.NewCompiler().Compile(filepath.Join(repository, "schema", append(args, "result")[1]+".schema.json"))
	ts.Check(err)
	result, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	ts.Check(published.Validate(result))
}

// scriptMutant is `mutant OUT FILE STATUS TEXT`. It sets $ID to the mutant with that
// status whose program has the text.
func scriptMutant(ts *testscript.TestScript, _ bool, args []string) {
	results, err := engine.ReadResults(afero.NewOsFs(), ts.MkAbs(args[0]))
	ts.Check(err)
	text := results.Mutants.Sources[args[1]].Text
	for _, mutant := range results.Mutants.List {
		if mutant.File == args[1] && string(mutant.Status) == args[2] && strings.Contains(text[:mutant.Start]+mutant.Replacement+text[mutant.End:], args[3]) {
			ts.Setenv("ID", mutant.ID)
			return
		}
	}
	ts.Fatalf("no such mutant")
}

// scriptSame is `same OUT OUT`: both runs gave every mutant the same status.
func scriptSame(ts *testscript.TestScript, _ bool, args []string) {
	var statuses [2][]string
	for i, dir := range args {
		results, err := engine.ReadResults(afero.NewOsFs(), ts.MkAbs(dir))
		ts.Check(err)
		for _, mutant := range results.Mutants.List {
			statuses[i] = append(statuses[i], mutant.ID+" "+string(mutant.Status))
		}
	}
	if !slices.Equal(statuses[0], statuses[1]) {
		ts.Fatalf("%q\n%q", statuses[0], statuses[1])
	}
}
