package gofuzz

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"strings"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gowrap"
)

//go:embed internal/watch/watch.go
var watchSource []byte

var watch = gowrap.Helper{Name: "cupelwatch", Source: watchSource, Pick: fuzzedFunctions}

// buildTarget compiles the test binary ahead, so that building takes none of the target's time.
func buildTarget(ctx context.Context, job fuzz.Job) (fuzz.Fuzzer, error) {
	job.Suite.Dir = path.Dir(job.Target.File)
	if _, err := gotool.ParseCommand(job.Suite.Command); err != nil {
		job.Suite.Command = nil // It is another program's, and has no build flags.
	}
	project, err := gotool.Open(job.Suite)
	if err != nil {
		return nil, err
	}
	if _, err := project.Anchor(); err != nil {
		return nil, err
	}
	module := project.Targets[0]
	packages, err := project.List(ctx, module, "-find", ".")
	if err != nil || len(packages) == 0 {
		return nil, fmt.Errorf("it does not build:\n%w", cmp.Or(err, errors.New("go list found no package")))
	}
	workspace := job.Suite.Workspace
	if err := watch.Apply(workspace, packages[0], packages[0].TestFiles()); err != nil {
		return nil, err
	}
	// With one path for a package, its next target needs no linking.
	binary := filepath.Join(workspace.Cache, "fuzz", job.Suite.Dir, "fuzz.test.exe")
	built, err := process.Run(ctx, project.Go(module, "test", "-c", "-vet=off", "-trimpath=false", "-fuzz=.", "-o", binary, "."))
	if err != nil {
		return nil, err
	}
	if built.ExitCode != 0 {
		return nil, fmt.Errorf("it does not build:\n%s", strings.TrimSpace(built.Output))
	}
	program := job.Suite.Process(binary, "-test.paniconexit0", "-test.fullpath")
	program.Args = append(program.Args, project.Command.Args...)
	program.Env = project.Environment(module, program.Dir)
	return newFuzzer(job, program), nil
}

// fuzzedFunctions finds the argument of each f.Fuzz, where f is a parameter of type *testing.F.
func fuzzedFunctions(file *ast.File) []ast.Expr {
	var found []ast.Expr
	for _, declaration := range file.Decls {
		receivers := map[string]bool{}
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Field:
				for _, name := range node.Names {
					receivers[name.Name] = receivers[name.Name] || types.ExprString(node.Type) == "*testing.F"
				}
			case *ast.CallExpr:
				method, isMethod := node.Fun.(*ast.SelectorExpr)
				if isMethod && method.Sel.Name == "Fuzz" && len(node.Args) == 1 && receivers[types.ExprString(method.X)] {
					found = append(found, node.Args[0])
					return false // Inside it, f is often another library's fuzzer.
				}
			}
			return true
		})
	}
	return found
}
