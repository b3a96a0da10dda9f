package gowrap

import (
	"go/ast"
	"os"
	"path/filepath"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
)

func TestOnlyFilesWithSomethingToWrapAreRewritten(t *testing.T) {
	t.Parallel()
	workspace := fixture.Parse(t, `
-- p/plain.go --
package p
-- p/broken.go --
package p
var a = func() {}
var
-- p/first.go --
package p
var b = func() {}
-- p/nested.go --
package p // comment
var a = func() { _ = func() {} }
`).Suite().Workspace
	helper := Helper{Name: "h", Source: []byte("package h"), Pick: func(file *ast.File) (found []ast.Expr) {
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.FuncLit); ok {
				found = append(found, literal)
			}
		}
		return found
	}}
	in := &gotool.Package{ImportPath: "m/p", Folder: "p"}
	testcheck.Must(t, helper.Apply(workspace, in, []string{"p/generated.go", "p/plain.go", "p/broken.go"}))
	if changed, _ := workspace.Reset(); changed {
		t.Error("it wrote something")
	}
	testcheck.Must(t, helper.Apply(workspace, in, []string{"p/generated.go", "p/plain.go", "p/first.go", "p/nested.go"}))
	for file, want := range map[string]string{
		"p/nested.go": "package p; import h \"m/p/h\" // comment\nvar a = h.Wrap(func() { _ = h.Wrap(func() {}) })\n",
		"p/h/h.go":    "package h",
	} {
		got, _ := os.ReadFile(filepath.Join(workspace.Dir, file))
		fixture.Equal(t, string(got), want)
	}
}
