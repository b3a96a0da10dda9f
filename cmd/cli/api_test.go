package cli

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

const module = "github.com/cupel/cupel"

// The listing is Go's own declarations, so that a person can read it and any version of Go can load it.
func TestTheReleasedGoAPIIsKept(t *testing.T) {
	t.Parallel()
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedTypes, Dir: "../..", BuildFlags: []string{"-trimpath", "-tags=netgo,osusergo"},
	}, "./...")
	must(t, err)
	today, listing := &apidiff.Module{Path: module}, &txtar.Archive{}
	release := &releaseImporter{sources: map[string][]byte{}, packages: map[string]*types.Package{}}
	for _, next := range loaded {
		if len(next.Errors) > 0 {
			t.Fatal(next.Errors)
		}
		if next.Name != "main" && !strings.Contains(next.PkgPath+"/", "/internal/") {
			today.Packages = append(today.Packages, next.Types)
			listing.Files = append(listing.Files, txtar.File{Name: next.PkgPath, Data: declarations(t, next.Types)})
			release.addOutsiders(next.Types)
		}
	}
	slices.SortFunc(listing.Files, func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) })
	for _, file := range txtar.Parse([]byte(released(t, "testdata/release/api.txtar", string(txtar.Format(listing))))).Files {
		release.sources[file.Name] = file.Data
	}
	before := &apidiff.Module{Path: module}
	for _, path := range slices.Sorted(maps.Keys(release.sources)) {
		old, err := release.Import(path)
		must(t, err)
		before.Packages = append(before.Packages, old)
	}
	for _, change := range apidiff.ModuleChanges(before, today).Changes {
		if !change.Compatible {
			t.Error(change.Message)
		}
	}
}

// A releaseImporter loads the listing. Other modules' packages are today's.
type releaseImporter struct {
	sources  map[string][]byte
	packages map[string]*types.Package
}

func (r *releaseImporter) addOutsiders(user *types.Package) {
	for _, used := range user.Imports() {
		if !strings.HasPrefix(used.Path(), module) {
			// It has only what today's API names, which is all that an unbroken release can name.
			used.MarkComplete()
			r.packages[used.Path()] = used
		}
	}
}

func (r *releaseImporter) Import(path string) (*types.Package, error) {
	if known := r.packages[path]; known != nil {
		return known, nil
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, r.sources[path], 0)
	if err == nil {
		r.packages[path], err = (&types.Config{Importer: r, IgnoreFuncBodies: true}).Check(path, files, []*ast.File{file}, nil)
	}
	return r.packages[path], err
}

// declarations gives what a package exports, as Go without bodies.
func declarations(t *testing.T, of *types.Package) []byte {
	imports := map[string]bool{}
	qualify := func(other *types.Package) string {
		if other == of {
			return ""
		}
		imports[other.Path()] = true
		return other.Name()
	}
	var body bytes.Buffer
	for _, name := range of.Scope().Names() {
		if object := of.Scope().Lookup(name); object.Exported() {
			body.WriteString(declaration(object, qualify) + "\n")
		}
	}
	head := "package " + of.Name() + "\n"
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		head += fmt.Sprintf("import %q\n", path)
	}
	text, err := format.Source(append([]byte(head), body.Bytes()...))
	must(t, err)
	return text
}

func declaration(object types.Object, qualify types.Qualifier) string {
	if constant, is := object.(*types.Const); is {
		kind := types.TypeString(constant.Type(), qualify)
		if strings.HasPrefix(kind, "untyped ") {
			kind = ""
		}
		return fmt.Sprintf("const %s %s = %s", constant.Name(), kind, constant.Val().ExactString())
	}
	named, isNamed := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		if function, is := object.(*types.Func); is && function.Signature().TypeParams().Len() > 0 {
			// Go allows no generic function without a body.
			return types.ObjectString(object, qualify) + " {}"
		}
		return types.ObjectString(object, qualify)
	}
	var text string
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		text = "type " + object.Name() + " struct {\n" + exportedFields(fields, qualify) + "}"
	} else {
		text = types.ObjectString(object, qualify)
	}
	for method := range named.Methods() {
		// The one unexported method makes a type an engine.Plugin.
		if signature := method.Signature(); method.Exported() || method.Name() == "register" {
			text += fmt.Sprintf("\nfunc (%s) %s%s", types.TypeString(signature.Recv().Type(), qualify), method.Name(),
				strings.TrimPrefix(types.TypeString(signature, qualify), "func"))
		}
	}
	return text
}

func exportedFields(of *types.Struct, qualify types.Qualifier) (text string) {
	canCompare := true
	for field := range of.Fields() {
		switch {
		case !field.Exported():
			canCompare = canCompare && types.Comparable(field.Type())
		case field.Embedded():
			text += types.TypeString(field.Type(), qualify) + "\n"
		default:
			text += field.Name() + " " + types.TypeString(field.Type(), qualify) + "\n"
		}
	}
	if !canCompare {
		text += "_ [0]func()\n"
	}
	return text
}
