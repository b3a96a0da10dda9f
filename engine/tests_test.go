package engine

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
)

// suites names what a test block, or none, stands for in a project with these files.
func suites(t *testing.T, fields string, files ...string) string {
	r, address := newRig(t, "test \"t\" {\n"+fields+"\n}"), "test.t"
	if fields == "none" {
		r.policy, address = "", ""
	}
	for _, file := range files {
		r.write(map[string]string{file: ""})
	}
	tests, err := r.session(Options{}).Tests(address)
	if err != nil {
		return strings.ReplaceAll(err.Error(), r.root, "ROOT")
	}
	var found []string
	for _, test := range tests {
		found = append(found, test.Runner+"@"+test.Dir)
	}
	return strings.Join(found, " ")
}

func TestSuitesAreDetectedAtTheRootOrNearIt(t *testing.T) {
	for want, files := range map[string][]string{
		"ruby@. navy@.":       {"ruby", "rose", "navy"},
		"rose@.":              {"rose", "docs/navy"},
		"ruby@api navy@x/web": {"api/ruby", "api/tool/navy", "x/web/navy", "x/y/deep/navy"},
		"navy@red_deps":       {"red_deps/navy"},
		"navy@web":            {"lock", "red_deps/navy", "blue_deps/navy", ".hidden/navy", "blue_tests/navy", "web/navy"},
	} {
		if got := suites(t, "none", files...); got != want {
			t.Errorf("%v: got %q, want %q", files, got, want)
		}
	}
	if got := suites(t, "none", "a"); !strings.HasPrefix(got, "found no tests in ROOT: write a test block in policy.hcl with `runner` set to one of ruby, rose, navy, shell.") {
		t.Error(got)
	}
}

func TestATestBlockHasWhatItLeavesOutDetected(t *testing.T) {
	const unclear = "test.t: can't tell which framework runs the tests in %q: write it with `runner` set to one of ruby, rose, navy, shell"
	for fields, want := range map[string]string{
		``:                                       "ruby@. navy@.",
		`runner = "shell"`:                       "shell@.",
		`command = ["make"]`:                     strings.Replace(unclear, "%q", `"."`, 1),
		"dir = \"./api/\"\ncommand = [\"make\"]": "rose@api",
		`dir = "docs"`:                           strings.Replace(unclear, "%q", `"docs"`, 1),
		`dir = "gone"`:                           `test.t: the project has no folder "gone"`,
	} {
		if got := suites(t, fields, "ruby", "navy", "api/rose", "docs/a"); got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
	r := newRig(t, `test "t" { dir = "../beside" }`)
	r.equal([]string{"Invalid dir"}, r.faults())
}

func TestASuitesProcessHasItsFolderLimitsAndVariables(t *testing.T) {
	t.Setenv("MODE", "outer")
	r := newRig(t, `test "t" {
		runner          = "shell"
		dir             = "api"
		env             = { A = "1", MODE = "inner" }
		timeout         = "90s"
		memory          = "1KiB"
		mutation_unsafe = ["deploy"]
	}`)
	r.write(map[string]string{"api/a": ""})
	session := r.session(Options{})
	tests, err := session.Tests("test.t")
	r.must(err)
	suite := session.Suite(tests[0], &world.Workspace{Dir: "copy", Temp: "temp"})
	suite.Process().Env[0] = "CHANGED=1"
	spec := suite.Process("make", "test")
	r.equal([]string{"1", "inner", "temp", ""}, []string{
		process.Getenv(spec.Env, "A"), process.Getenv(spec.Env, "MODE"), process.Getenv(spec.Env, "TMPDIR"), process.Getenv(spec.Env, "CHANGED"),
	})
	spec.Env, spec.Launcher = nil, nil
	r.equal(process.Spec{Args: []string{"make", "test"}, Dir: filepath.Join("copy", "api"), Timeout: 90 * time.Second, Memory: 1024}, spec)
	r.equal([]bool{true, false}, []bool{suite.IsUnsafe("a.py", "deploy"), suite.IsUnsafe("a.py")})
}
