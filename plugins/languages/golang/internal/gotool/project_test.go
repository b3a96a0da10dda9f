package gotool

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

const modules = `
-- go.work --
use (
	./used
	../apart
)
-- used/go.mod --
-- used/a.go --
-- used/sub/b.go --
-- used/sub/inner/go.mod --
-- used/sub/inner/c_test.go --
-- used/sub/inner/d_test.go --
-- apart/go.mod --
-- apart/e_test.go --
-- tools/go.mod --
-- tools/tools.go --
-- testdata/m/go.mod --
-- testdata/m/f_test.go --
-- testdata/m/n/go.mod --
-- testdata/m/n/g_test.go --
-- damaged/go.work --
use (
-- damaged/m/go.mod --
-- damaged/m/h.go --
-- loose/i_test.go --
`

func TestTargetsAreTheModulesThatHaveTests(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, modules).Suite()
	const all = "[{apart [./...] true} {damaged/m [./...] false} {used [./...] false} {used/sub/inner [./...] true}]"
	for _, c := range []struct{ dir, command, want string }{
		{".", "", all},
		{".", "go test ./...", all},
		{".", "go test ./used/...", "[{. [./used/...] false}]"},
		{"used", "", "[{used [./...] false} {used/sub/inner [./...] true}]"},
		{"used", "go test ./...", "[{used [./...] false}]"},
		{"used/sub", "", "[{used/sub [./...] false} {used/sub/inner [./...] true}]"},
		{"testdata/m", "", "[{testdata/m [./...] true} {testdata/m/n [./...] true}]"},
		{"loose", "", `the project has no go.mod in, above or under "loose": run cupel from the module's root`},
	} {
		suite.Dir, suite.Command = c.dir, strings.Fields(c.command)
		project, err := Open(suite)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(project.Targets)
		}
		if got != c.want {
			t.Errorf("%q in %s: got %s", c.command, c.dir, got)
		}
	}

	project := &Project{Suite: suite}
	target, inModule := project.TargetOf("used/sub")
	_, loose := project.TargetOf("loose")
	fixture.Equal(t, target, Target{Dir: "used", Patterns: []string{project.Path("used/sub")}})
	fixture.Expect(t, []bool{inModule, loose}, true, false)
}

func TestGoWorkNeverLeadsOutOfTheCopy(t *testing.T) {
	t.Parallel()
	inWork, plain := fixture.Parse(t, modules).Suite(), fixture.Parse(t, "-- go.mod --\n").Suite()
	work := func(project Project, target Target, setting string) string {
		project.Environ, project.Command = []string{"GOWORK=" + setting}, Command{Go: []string{"go"}, Build: []string{"-race"}}
		spec := project.Go(target, "build", ".")
		fixture.Expect(t, append(spec.Args, spec.Dir, process.Getenv(spec.Env, "PWD")), "go", "build", "-race", ".", project.Path(target.Dir), project.Path(target.Dir))
		return process.Getenv(spec.Env, "GOWORK")
	}
	project, used, apart := Project{Suite: inWork}, Target{Dir: "used"}, Target{Dir: "apart", Alone: true}
	fixture.Expect(t, []string{
		work(project, used, ""), work(project, apart, ""), work(Project{Suite: plain}, Target{Dir: ".", Alone: true}, ""),
		work(project, used, filepath.Join(inWork.Workspace.Origin, "go.work")), work(project, used, "/elsewhere/go.work"),
	}, "", "off", "", project.Path("go.work"), "off")

	project.Environ = nil
	fixture.Equal(t, process.Getenv(project.Environment(used, "/"), "PATH"), os.Getenv("PATH"))
}

func TestModuleFilesLeadWhereTheyDoInTheUsersTree(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, `
-- go.work --
use ./api

use ../outside

replace example.com/w => ../w
-- vendor/modules.txt --
-- go.mod --
replace example.com/outside => ../outside
-- lib/go.mod --
replace example.com/api => ../api

replace example.com/x => example.com/y v1.0.0
-- testdata/go.mod --
replace example.com/outside => ../../outside
-- damaged/go.mod --
replace (
-- api/go.mod --
replace example.com/lib => /home/shop/lib
`).Suite()
	const beside = "/home"
	suite.Workspace.Origin = beside + "/shop"
	project := &Project{Suite: suite}
	written, err := project.Anchor()
	testcheck.Must(t, err)
	fixture.Expect(t, slices.Sorted(maps.Keys(written)), "api/go.mod", "go.work")
	for file, want := range map[string]string{
		"api/go.mod": "replace example.com/lib => ./../lib\n",
		"go.work":    "use ./api\n\nuse " + beside + "/outside\n\nreplace example.com/w => " + beside + "/w\n",
	} {
		got, _ := os.ReadFile(project.Path(file))
		fixture.Expect(t, []string{string(got), string(written[file])}, want, want)
	}
}

func TestDependenciesHaveVersionsOrHashes(t *testing.T) {
	t.Parallel()
	project := &Project{Suite: fixture.Parse(t, `
-- go.mod --
require (
	example.com/a v1.0.0
	example.com/b v1.0.0
)
replace example.com/b => example.com/fork v1.1.0
replace example.com/own => ./own
replace example.com/outside => ../outside
replace example.com/gone => ../gone
-- ../outside/a.go --
-- ../outside/.git/HEAD --
`).Suite()}
	versions := func() (map[string]string, string) {
		got, err := project.Dependencies()
		testcheck.Must(t, err)
		defer delete(got, "go.mod: ../outside")
		return got, got["go.mod: ../outside"]
	}
	got, before := versions()
	fixture.Equal(t, got, map[string]string{
		"go.mod: example.com/a": "v1.0.0", "go.mod: example.com/b": "example.com/fork@v1.1.0", "go.mod: example.com/own": "./own",
		"go.mod: example.com/outside": "../outside", "go.mod: example.com/gone": "../gone", "go.mod: ../gone": "unreadable",
	})
	for _, file := range []string{".git/HEAD", ".env", "a.go"} {
		testcheck.Must(t, os.WriteFile(filepath.Join(project.Workspace.Origin, "../outside", file), []byte("edited"), 0o644))
		_, after := versions()
		if changed := after != before; changed != (file != ".git/HEAD") {
			t.Errorf("%s: the hash changed: %t", file, changed)
		}
		before = after
	}
}

func TestOnlyTheProjectsOwnPackagesHaveAFolder(t *testing.T) {
	t.Parallel()
	suite := fixture.Parse(t, "-- go.mod --\n").Suite("go", "test", "-tags=db")
	tool := fixture.StandIn(t, &suite, "go", `note "$1 $2 $3 $5"; reply`)
	tool.Will(strings.ReplaceAll(fixture.Print(
		`{"Dir": "ROOT", "Module": {"Dir": "ROOT"}, "TestGoFiles": ["z_test.go"], "XTestGoFiles": ["a_test.go"]}`,
		`{"Dir": "ROOT/vendor/x", "Module": {}}`, `{"Dir": "ROOT/loose"}`, `{"Dir": "/elsewhere", "Module": {"Dir": "/elsewhere"}}`,
	), "ROOT", suite.Path()), "echo '{'", "echo '{'")
	project, err := Open(suite)
	testcheck.Must(t, err)
	packages, err := project.List(t.Context(), project.Targets[0], "all")
	testcheck.Must(t, err)
	var folders []string
	for _, listed := range packages {
		folders = append(folders, listed.Folder)
	}
	fixture.Expect(t, folders, ".", "", "", "")
	fixture.Expect(t, packages[0].TestFiles(), "z_test.go", "a_test.go")

	_, err = project.List(t.Context(), project.Targets[0])
	fixture.Refused(t, err, "reading the output of go list")
	_, err = project.Settings(t.Context(), "GOOS")
	fixture.Refused(t, err, "reading the output of go env")
	fixture.Expect(t, tool.Notes(), "list -tags=db -e all", "list -tags=db -e", "env -json GOOS")
}

func TestTestsAreWhatGoTestWouldRun(t *testing.T) {
	t.Parallel()
	fixture.Equal(t, Tests("a_test.go", []byte(`package a
//line other.go:100
func Test(t *T) {
}
func FuzzÉ(f *testing.F) {}
func Example_a() {}
func Testify(t *testing.T) {}
func TestMain(m *testing.M) {}
func TestValue(t testing.T) {}
func FuzzWrong(t *testing.T) {}
func TestWrong(f *testing.F) {}
func TestTwo(a, b *testing.T) {}
func TestNone() {}
func TestResult(t *testing.T) error { return nil }
func TestNoBody(t *testing.T)
func (s suite) TestMethod(t *testing.T) {}
var broken =`)), []Test{{"Test", "a_test.go", 3, 4}, {"FuzzÉ", "a_test.go", 5, 5}, {"Example_a", "a_test.go", 6, 6}})
}

func TestEachModuleGetsTheSwitchboardAndItsSettings(t *testing.T) {
	t.Parallel()
	files := SwitchboardFiles()
	for name, text := range files {
		if strings.HasSuffix(name, "_test.go") || len(text) == 0 {
			t.Errorf("%s would be copied", name)
		}
	}
	settings := (&Plan{Modules: []string{"api"}, Sites: make([][]int, 3)}).Settings("/orders/")["api/_cupel/settings.go"]
	if files["settings.go"] == nil || files["harness/harness.go"] == nil || !strings.Contains(string(settings), "sites  = 3\n\tfolder = \"/orders\"") {
		t.Errorf("the files are %q, and the settings %s", slices.Sorted(maps.Keys(files)), settings)
	}
}
