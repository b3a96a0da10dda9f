package weave

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

const (
	testifySuite = "github.com/stretchr/testify/suite"
	ginkgo       = "github.com/onsi/ginkgo/v2"
)

// methodMarker makes a test method of a testify suite report itself. It is nil for any other function.
func methodMarker(file *program.File, function *ast.FuncDecl) *knot {
	if function.Recv.NumFields() != 1 || len(function.Recv.List[0].Names) != 1 || function.Body == nil || !strings.HasPrefix(function.Name.Name, "Test") {
		return nil
	}
	receiver, suite := function.Recv.List[0].Names[0].Name, file.TypeOf(function.Recv.List[0].Type).Type
	if _, isPointer := suite.(*types.Pointer); !isPointer || receiver == "_" || function.Type.Params.NumFields() > 0 {
		return nil
	}
	if method, _, _ := types.LookupFieldOrMethod(suite, true, file.Types, "T"); method == nil || method.Pkg() == nil || method.Pkg().Path() != testifySuite {
		return nil
	}
	return insertion(file.Offset(function.Body.Lbrace)+1,
		fmt.Sprintf("if %[2]s != nil && %[2]s.T() != nil { defer %[1]s.Method(%[2]s.T(), %[3]q)() };", harness, receiver, function.Name.Name))
}

func usesGinkgo(pkg *program.Package) bool {
	return slices.ContainsFunc(pkg.Files, func(file *program.File) bool {
		return file.Role != program.Code && slices.ContainsFunc(file.Syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"`+ginkgo+`"` })
	})
}

// specMarkers make each Ginkgo spec report itself. One that is to be skipped has a state already.
func specMarkers(added imports) string {
	return fmt.Sprintf(`
var _ = %[1]s.ReportBeforeEach(func(spec %[1]s.SpecReport) { if spec.State == 0 { %[2]s.BeginSpec(spec.FullText()) } })
var _ = %[1]s.ReportAfterEach(func(spec %[1]s.SpecReport) { %[2]s.EndSpec(spec.Failed(), spec.Failure.Message) })
`, added.name(types.NewPackage(ginkgo, "ginkgo")), harness)
}
