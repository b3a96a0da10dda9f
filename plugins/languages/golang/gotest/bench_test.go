package gotest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

// binaryScript notes its orders and flags, and its reply writes the log with `logs`.
// Like a real binary, it has the paths of its workspace in it.
const binaryScript = `
logs() { printf '1 %s\n' start "$@" >>"$folder/log"; }
orders=; while read -r order; do orders="$orders${order:+$order, }"; done <"$folder/orders"
shift; for flag; do shift; case $flag in -test.testlogfile=*) ;; *) set -- "$@" "$flag";; esac; done
if [ "$orders" != 'resident, ' ]; then note "${PWD##*/}: $orders$*"; reply; exit; fi
note "${PWD##*/}: resident"
while read -r request; do note "$request"; code=0; reply; printf '\0cupel %d\n' $code; done`

// A rig is a fast path on stand-ins for the go command and the binaries that it builds.
type rig struct {
	*fixture.Project
	suite            engine.Suite
	plan             *gotool.Plan
	compiler, binary *fixture.Tool
}

func newRig(t *testing.T, archive string, command ...string) *rig {
	r := &rig{Project: fixture.Parse(t, archive)}
	r.suite = r.Suite(command...)
	r.binary, r.compiler = fixture.StandIn(t, &r.suite, "binary", binaryScript), fixture.Go(t, &r.suite)
	r.plan = &gotool.Plan{
		Modules: []string{"."}, Sites: [][]int{{1}, {3, 2}, {4}, {5}, {100}, {101}}, FirstBody: 4,
		Switches: map[int][]gotool.Switch{1: {{Site: 0, Variant: 2, Value: "x"}}},
	}
	project, err := gotool.Open(r.suite)
	testcheck.Must(t, err)
	jobs, err := selectJobs(t.Context(), project, engine.Selection{})
	testcheck.Must(t, err)
	for _, j := range jobs {
		r.plan.Packages = append(r.plan.Packages, j.Package)
	}
	return r
}

// builds is a reply that writes the binaries that `go test -c` was asked for.
func (r *rig) builds(suite engine.Suite) string {
	return `while [ "$1" != -o ]; do shift; done; into=$2; shift 2; mkdir "$into"
for p; do case $p in -*) ;; *) printf '#!/bin/sh\nfolder="%s" source="%s"\n. "%s"\n' '` +
		suite.Workspace.Scratch + `/go' '` + suite.Path() + `' '` + r.binary.Path + `' >"$into${p##*/}.test";; esac; done; chmod +x "$into"*`
}

func (r *rig) prepare(t *testing.T, goflags string, builds ...string) *engine.FastPath {
	r.compiler.Will(append([]string{`echo '{"GOROOT": "/goroot", "GOFLAGS": "` + goflags + `"}'`}, builds...)...)
	fast, err := Runner.Prepare(t.Context(), engine.Preparation{Suite: r.suite, Weaving: &engine.Weaving{Plan: r.plan}})
	testcheck.Must(t, err)
	return fast
}

func start(t *testing.T, fast *engine.FastPath, suite engine.Suite) engine.Worker {
	w, err := fast.Start(t.Context(), suite)
	testcheck.Must(t, err)
	t.Cleanup(func() { testcheck.Must(t, w.Close()) })
	return w
}

func TestBinariesAreBuiltTogetherWhereTheirNamesAllow(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules+"-- c/A/e_test.go --\npackage a\n")
	const quick = "-ldflags=-s -w -gcflags="
	for goflags, want := range map[string][]string{
		"":                       {"1/ " + quick + "m/...=-dwarf=false m/a m/b", "2/ " + quick + "m/...=-dwarf=false m/c/A", "3/ " + quick + "other/...=-dwarf=false other"},
		"-gcflags=-N -ldflags=x": {"1/ m/a m/b", "2/ m/c/A", "3/ other"},
	} {
		r.prepare(t, goflags, ":", ":", ":")
		var calls []string
		for _, call := range r.compiler.Notes()[1:] {
			calls = append(calls, strings.TrimPrefix(call, "test -c -vet=off -o "+r.suite.Workspace.Scratch+"/go/"))
		}
		fixture.Equal(t, calls, want)
	}

	run, err := start(t, r.prepare(t, "", "echo a/a_test.go:2:1: bad; false"), r.suite).Run(t.Context(), engine.Trial{Trace: true})
	testcheck.Must(t, err)
	fixture.Expect(t, fixture.Outcomes(run), `run build "bad" a/a_test.go:2`)
	_, err = Runner.Prepare(t.Context(), engine.Preparation{Weaving: &engine.Weaving{Plan: []int{}}})
	fixture.Refused(t, err, "woven as []int")
}

func TestABinaryIsNotNamedAfterAMajorVersion(t *testing.T) {
	t.Parallel()
	for importPath, want := range map[string]string{"x/lib/v2": "lib", "x/v1": "v1", "x/v02": "v02", "x/2": "2", "v2": "v2", "x/vet": "vet"} {
		fixture.Equal(t, binaryName(&group{Package: &gotool.Package{ImportPath: importPath}}), want+".test")
	}
}

func TestAnotherWorkspaceGetsABinaryWithItsOwnPaths(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoModules, "go", "test", "./a")
	alike, longer := r.Suite("go", "test", "./a"), r.Suite("go", "test", "./a")
	alike.Environ, longer.Environ = r.suite.Environ, r.suite.Environ
	longer.Workspace.Scratch = filepath.Join(longer.Workspace.Scratch, "longer")
	fast := r.prepare(t, "-ldflags=x", r.builds(r.suite), "echo no space; false", r.builds(longer))
	trial := engine.Trial{Tests: []string{"a:TestA"}}
	_, err := start(t, fast, longer).Run(t.Context(), trial)
	fixture.Refused(t, err, "no space")

	for _, suite := range []engine.Suite{alike, longer} {
		w := start(t, fast, suite)
		for range 2 {
			r.binary.Will(`note "$source ${PATH%%:*}"; ` + logs("TestA=passed"))
			run, err := w.Run(t.Context(), trial)
			testcheck.Must(t, err)
			fixture.Equal(t, strings.Contains(run.Note, "build their own"), suite.Workspace == longer.Workspace)
			fixture.Equal(t, r.binary.Notes()[1], suite.Path()+" /goroot/bin")
		}
		_, err = suite.Workspace.Reset()
		testcheck.Must(t, err)
		if settings, _ := os.ReadFile(filepath.Join(suite.Path(), "_cupel/settings.go")); !strings.Contains(string(settings), suite.Workspace.Scratch) {
			t.Errorf("the switchboard's settings are %q", settings)
		}
	}
	if calls := r.compiler.Notes(); len(calls) != 4 || strings.Contains(calls[3], "-ldflags") {
		t.Errorf("the go command got %q", calls)
	}
}
