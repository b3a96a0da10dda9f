package gotest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

func writeFile(name string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, nil, 0o644))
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

func TestConformance(t *testing.T) {
	conformance.Check(t, conformance.Subject{Language: golang.Language, Runner: Runner, Fixture: "testdata/hazards.txtar"})
}

func TestABinaryIsNotNamedAfterAMajorVersion(t *testing.T) {
	t.Parallel()
	for importPath, want := range map[string]string{"x/lib/v2": "lib", "x/v1": "v1", "x/v02": "v02", "x/2": "2", "v2": "v2", "x/vet": "vet"} {
		fixture.Equal(t, binaryName(&group{Package: &gotool.Package{ImportPath: importPath}}), want+".test")
	}
}

func TestFiltersNameExactlyTheTestsToRun(t *testing.T) {
	t.Parallel()
	g := &group{unsafe: []string{"TestWipes"}}
	run, skip := g.filters(gotool.Command{Run: "Test/row", Skip: "Slow"}, []string{"TestA", "TestB/a.b"}, []string{"TestDone/x"})
	fixture.Equal(t, run, `^(?:TestA)$/row|^TestB$/^(?:a\.b)$`)
	fixture.Equal(t, skip, `^(?:TestWipes)$|^TestDone$/^(?:x)$|Slow`)
}
