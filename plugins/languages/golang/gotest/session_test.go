package gotest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

const twoModules = `
-- go.mod --
module m
-- a/a_test.go --
package a
func TestB(t *testing.T) {}
func TestA(t *testing.T) {}
-- a/helper_test.go --
package a
-- b/b_test.go --
package b
func TestC(t *testing.T) {}
-- lib/lib.go --
package lib
-- other/go.mod --
module other
-- other/d_test.go --
package d
func TestD(t *testing.T) {}
`

func writeFile(name string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, nil, 0o644))
}

// prints is a reply with the events of a package: "TestA=pass" is a whole test, "TestA="
// one that only starts, and "=fail" the package's end. Any other text is its output.
func prints(importPath string, steps ...string) string {
	var lines []string
	add := func(action, test, output string) {
		lines = append(lines, fmt.Sprintf(`{"Action":%q,"Package":%q,"Test":%q,"Output":%q}`, action, importPath, test, output))
	}
	for _, step := range steps {
		test, action, isEvent := strings.Cut(step, "=")
		if !isEvent {
			add("output", "", step+"\n")
		} else if test != "" {
			add("run", test, "")
		}
		if action != "" {
			add(action, test, "")
		}
	}
	return fixture.Print(lines...) + "\n"
}

func TestGoTestIsCalledForWhatIsSelected(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, twoModules).Suite()
	tool := fixture.Go(t, &suite)
	type list = []string
	const died = ` failed crash "the process exited during this test"`
	onlyA := engine.Selection{IDs: list{"a:TestA"}}
	for name, c := range map[string]struct {
		command, unsafe      string
		selection            engine.Selection
		replies, calls, want list
	}{
		"a call for each module": {unsafe: "-", replies: list{prints("m/a", "TestA=fail", "=fail") + "false", prints("other", "TestD=", "TestD/x=pass", "TestD=pass", "=pass")},
			calls: list{"m/a m/b", "other"}, want: list{`a:TestA failed assertion ""`, "other:TestD passed"}},
		"fail fast": {selection: engine.Selection{FailFast: true}, replies: list{prints("m/a", "TestA=fail", "=fail") + "false"},
			calls: list{"-failfast m/a m/b"}, want: list{`a:TestA failed assertion ""`}},
		"and no failure":           {selection: engine.Selection{FailFast: true}, replies: list{":", ":"}, calls: list{"-failfast m/a m/b", "-failfast other"}},
		"files":                    {selection: engine.Selection{Files: list{"a/a_test.go", "b/b_test.go"}}, replies: list{":", ":"}, calls: list{"-run=^TestA$|^TestB$ m/a", "-run=^TestC$ m/b"}},
		"subtests":                 {command: "go test -run=Test ./a", replies: list{prints("m/b", "TestC=pass", "TestC/x=pass", "=pass")}, calls: list{"-run=Test m/a m/b"}, want: list{"b:TestC passed", "b:TestC/x passed"}},
		"a file with a type error": {selection: engine.Selection{Files: list{"b/b_test.go"}}, replies: list{"echo b/b_test.go:2:1: bad; false"}, calls: list{"-run=^TestC$ m/b"}, want: list{`run build "bad" b/b_test.go:2`}},
		"a helper":                 {selection: engine.Selection{Files: list{"a/helper_test.go"}}, replies: list{":"}, calls: list{"-run=^-$ m/a"}},
		"the command's flags": {command: "go test -short -exec=sudo -run=Test/row -skip=Slow ./... -args -db", selection: engine.Selection{IDs: list{"a:TestA", "a:TestB/a.b"}},
			replies: list{prints("m/a", "TestA=pass", "TestB=fail", "=fail")}, want: list{"a:TestA passed", `a:TestB failed assertion ""`},
			calls: list{`-short -exec=sudo -run=^TestA$/row|^TestB$/^a\.b$ -skip=Slow m/a -args -db`}},
		"unsafe tests": {unsafe: "TestA a:TestB/x b/b_test.go TestGone/x", replies: list{":", ":", ":"},
			calls: list{"-skip=^TestA$|^TestB$/^x$ m/a", "-skip=^TestC$ m/b", "other"}},
		"a crash hides no test": {command: "go test ./a ./b", replies: list{
			prints("m/a", "TestB=", "=fail") + prints("m/b", "TestC=pass", "=pass") + "false", prints("m/a", "TestA=", "=fail") + "false", prints("m/a", "TestA=", "=fail") + "false",
		}, calls: list{"m/a m/b", "-skip=^TestB$ m/a", "-skip=^TestB$|^TestA$ m/a"}, want: list{"a:TestB" + died, "b:TestC passed", "a:TestA" + died}},
		"a repeat keeps its first failure": {selection: onlyA, replies: list{prints("m/a", "TestB=pass", "TestA=pass", "TestA=fail", "TestA=pass", "TestB=skip", "FAIL", "=fail")},
			calls: list{"-run=^TestA$ m/a"}, want: list{"a:TestB passed", `a:TestA failed assertion ""`}},
		"a package that does not build": {replies: list{"echo a/a_test.go:2:1: bad; " + prints("m/a", "FAIL\tm/a [setup failed]", "=fail") + prints("m/b", "TestC=fail", "=fail") + "false", "echo worse; false"},
			calls: list{"m/a m/b", "other"}, want: list{`b:TestC failed assertion ""`, `run build "bad" a/a_test.go:2`}},
		"the go command fails": {selection: onlyA, replies: list{"echo 'go: updates needed' >&2; false"}, calls: list{"-run=^TestA$ m/a"}, want: list{`run build "go: updates needed"`}},
		"a timeout ends the run": {replies: list{prints("m/a", "panic: test timed out after 1s", "=fail") + prints("m/b", "=fail") + "false"},
			calls: list{"m/a m/b"}, want: list{`run clock "panic: test timed out after 1s"`}},
	} {
		t.Run(name, func(t *testing.T) {
			suite.Command, suite.Mutating, suite.Unsafe = strings.Fields(c.command), c.unsafe != "", strings.Fields(cmp.Or(c.unsafe, "TestA TestB/x"))
			tool.Will(c.replies...)
			run, err := Runner.Run(t.Context(), suite, c.selection)
			testcheck.Must(t, err)
			var calls list
			for _, call := range tool.Notes() {
				calls = append(calls, strings.TrimPrefix(call, "test -json -vet=off -count=1 "))
			}
			fixture.Equal(t, calls, c.calls)
			fixture.Equal(t, fixture.Outcomes(run), c.want)
			fixture.Equal(t, run.Ran, len(run.Tests))
		})
	}

	suite.Command = nil
	tool.Will(prints("m/a", "printed", "TestA=pass", "=pass")+"echo warned >&2", prints("m/a", "TestB=pass", "=pass"))
	run, err := Runner.Run(t.Context(), suite, onlyA)
	testcheck.Must(t, err)
	fixture.Equal(t, run.Output, "printed\nwarned\n")
	_, err = Runner.Run(t.Context(), suite, onlyA)
	fixture.Refused(t, err, `no test has the ID "a:TestA"`)
	tool.Will(prints("m/a", "TestA=pass", "=pass"))
	_, err = Runner.Run(t.Context(), suite, engine.Selection{IDs: list{"a:TestA", "a:TestGone"}})
	fixture.Refused(t, err, `no test has the ID "a:TestGone"`)
}

func TestWhatGoCannotListIsAnError(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, twoModules).Suite("go", "test", "./gone")
	fixture.StandIn(t, &suite, "go", "reply").Will(`echo '{"ImportPath": "./gone", "Error": {"Err": "no such folder"}}'`, "echo bad go.mod; false")
	for _, want := range []string{"go list ./gone: no such folder", "bad go.mod"} {
		_, err := Runner.Run(t.Context(), suite, engine.Selection{})
		fixture.Refused(t, err, want)
	}
	suite.Command = []string{"make"}
	_, err := Runner.Toolchain(t.Context(), suite)
	fixture.Refused(t, err, "the go runner needs")
	_, err = Runner.Run(t.Context(), suite, engine.Selection{})
	fixture.Refused(t, err, "the go runner needs")
}

func TestATestThatLacksANameFailsAlone(t *testing.T) {
	t.Parallel()
	const source = "package a\nimport (\n\t\"testing\"\n\tx \"fmt\"\n)\nfunc TestOld(t *testing.T) {}\nfunc TestNew(t *testing.T) {\n\tx.Print(New())\n}\nfunc helper() { Gone() }\n"
	suite := fixture.Parse(t, "-- go.mod --\nmodule m\n-- a.go --\npackage a\n-- a_test.go --\n"+source).Suite()
	tool := fixture.Go(t, &suite)
	fails := func(message string) string { return fixture.Print(message) + "; false" }
	lacks, file := fails("a_test.go:8:2: undefined: New"), engine.Selection{Files: []string{"a_test.go"}}
	const lack = `missing "undefined: New" a_test.go:8`

	tool.Will(lacks, fails(`a_test.go:4:2: "fmt" imported as x and not used`), `note "$(cat a_test.go)"; `+prints("m", "TestOld=pass", "TestNew=pass", "=pass"))
	run, err := Runner.Run(t.Context(), suite, file)
	testcheck.Must(t, err)
	fixture.Expect(t, fixture.Outcomes(run), ".:TestOld passed", ".:TestNew failed "+lack, "run "+lack)
	fixture.Expect(t, tool.Notes()[3:], "package a", "import (", `"testing"`, `_ "fmt"`, ")", "func TestOld(t *testing.T) {}",
		"func TestNew(t *testing.T) { /* Output: */", "", "}", "func helper() { Gone() }")

	for why, c := range map[string]struct {
		selection engine.Selection
		mutating  bool
		replies   []string
	}{
		"in a mutation run":   {file, true, []string{lacks}},
		"with no file chosen": {engine.Selection{}, false, []string{lacks}},
		"when failing fast":   {engine.Selection{Files: file.Files, FailFast: true}, false, []string{lacks}},
		"a helper lacks one":  {file, false, []string{lacks, fails("a_test.go:10:2: undefined: Gone")}},
		"the code lacks one":  {file, false, []string{lacks, fails("a.go:6:2: undefined: Gone")}},
		"an import is absent": {file, false, []string{lacks, fails("a_test.go:4:2: no required module provides fmt")}},
		"a type is wrong":     {file, false, []string{lacks, fails("a_test.go:6:2: mismatched types")}},
		"no place is named":   {file, false, []string{lacks, fails("go: bad")}},
		"it does not help":    {file, false, slices.Repeat([]string{lacks}, mostAside+1)},
	} {
		t.Run("unless "+why, func(t *testing.T) {
			suite.Mutating = c.mutating
			tool.Will(c.replies...)
			run, err := Runner.Run(t.Context(), suite, c.selection)
			testcheck.Must(t, err)
			fixture.Expect(t, fixture.Outcomes(run), "run "+lack)
			fixture.Equal(t, len(tool.Notes()), len(c.replies))
			restored, _ := os.ReadFile(filepath.Join(suite.Path(), "a_test.go"))
			fixture.Equal(t, string(restored), source)
		})
	}
}

func TestAModuleWithTestsIsDetected(t *testing.T) {
	t.Parallel()
	for files, want := range map[string]bool{
		"go.mod a/b/a_test.go": true, "go.work a_test.go": true, "go.mod .hidden z_test.go": true,
		"a_test.go": false, "go.mod a.go": false, "go.mod testdata/a_test.go": false,
	} {
		project := afero.NewMemMapFs()
		for file := range strings.FieldsSeq(files) {
			testcheck.Must(t, afero.WriteFile(project, "_app/"+file, nil, 0o644))
		}
		if Runner.Detect(project, "_app") != want {
			t.Errorf("with %s, it is %t", files, !want)
		}
	}
}

func TestATestFileDeclaresATest(t *testing.T) {
	t.Parallel()
	test := []byte("package a\nfunc TestA(t *testing.T) {}")
	fixture.Expect(t, []bool{
		Runner.IsTestFile("a_test.go", test), Runner.IsTestFile("a.go", test), Runner.IsTestFile("testdata/a_test.go", test), Runner.IsTestFile("a_test.go", []byte("package a")),
	}, true, false, false, false)
}

func TestTheToolchainHasGosSettingsAndTheDependencies(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- go.mod --\nmodule m\nrequire example.com/x v1.2.3\n").Suite()
	fixture.Go(t, &suite).Will(`echo '{"GOVERSION": "go1.26"}'`)
	got, err := Runner.Toolchain(t.Context(), suite)
	testcheck.Must(t, err)
	fixture.Equal(t, got, map[string]string{"GOVERSION": "go1.26", "go.mod: example.com/x": "v1.2.3"})
	_, err = Runner.Toolchain(t.Context(), suite)
	fixture.Refused(t, err, "exited 99")
}
