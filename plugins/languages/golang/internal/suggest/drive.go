// Package suggest is Go's part of `cupel suggest`: a driver that records and replays calls, and a printer of tests.
package suggest

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"go/version"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/internal/suggest/tree"
	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

//go:embed driver/*.go
var driverFiles embed.FS

const (
	serverTest = "TestCupelReplay"
	// language is the oldest version of Go in which the driver and the rewritten tests compile.
	language = "go1.21"
)

// A replay is one package's test binary, with the weaving and the driver in it.
type replay struct {
	*gotool.Project
	plan *gotool.Plan
	pkg  *program.Package
	// folder has the switchboard's request, and the binary.
	folder string
}

// Drive returns the Drive of a weaving.
func Drive(loaded *program.Program, weaving *engine.Weaving) func(context.Context, engine.Drive) (*witness.Driver, error) {
	return func(ctx context.Context, drive engine.Drive) (_ *witness.Driver, err error) {
		r := &replay{plan: weaving.Plan.(*gotool.Plan), folder: filepath.Join(drive.Suite.Workspace.Scratch, "suggest")}
		if r.pkg, _ = lo.Find(loaded.Packages, func(pkg *program.Package) bool { return pkg.Folder == drive.Folder }); r.pkg == nil || !r.pkg.InSuite {
			return nil, errors.New("the suite does not run the tests of that folder")
		}
		if r.Project, err = gotool.Open(drive.Suite); err != nil {
			return nil, err
		}
		if err := r.build(ctx, loaded, weaving); err != nil {
			return nil, err
		}
		driver := &witness.Driver{Start: r.start, Suits: suits(r.pkg), Marks: func(site int) []int { return lo.NthOrEmpty(r.plan.Sites, site) }}
		calls := filepath.Join(r.folder, "calls")
		driver.Calls, err = driverkit.Record(ctx, drive, calls, func(ctx context.Context) error {
			spec := r.process(r.recordingFlags()...)
			spec.Env = append(spec.Env, "CUPEL_SUGGEST_CALLS="+calls)
			_, err := process.Run(ctx, spec)
			return err
		})
		return driver, err
	}
}

func (r *replay) binary() string { return filepath.Join(r.folder, "replay.test.exe") }

func (r *replay) build(ctx context.Context, loaded *program.Program, weaving *engine.Weaving) error {
	// The tests stay unwoven: they are here only to show their calls.
	files := lo.OmitBy(weaving.Files, func(name string, _ []byte) bool { return strings.HasSuffix(name, "_test.go") })
	maps.Copy(files, r.plan.Settings(r.folder))
	module := lo.MaxBy(lo.Filter(r.plan.Modules, func(dir string, _ int) bool { return dir == "." || strings.HasPrefix(r.pkg.Folder+"/", dir+"/") }),
		func(a, b string) bool { return b == "." || len(a) > len(b) })
	driver := path.Join(r.pkg.Module.Path, gotool.Switchboard, "driver")
	for _, name := range lo.Must(fs.Glob(driverFiles, "driver/*.go")) {
		files[path.Join(module, gotool.Switchboard, name)] = lo.Must(driverFiles.ReadFile(name))
	}
	for _, file := range r.pkg.Files {
		if file.Role != program.Code && len(file.Errors) == 0 {
			files[file.Path] = spyOn(loaded, file, driver)
		}
	}
	var switches strings.Builder
	for _, mutant := range slices.Sorted(maps.Keys(r.plan.Switches)) {
		fmt.Fprintf(&switches, "%d: %q,\n", mutant, r.plan.SwitchOn(mutant))
	}
	boards := lo.Uniq(lo.FilterMap(r.pkg.Linked(), func(linked *program.Package, _ int) (string, bool) {
		return path.Join(lo.FromPtr(linked.Module).Path, gotool.Switchboard), linked.Folder != ""
	}))
	files[path.Join(r.pkg.Folder, "cupel_replay_test.go")] = server(r.pkg, driver, switches.String(), boards)
	for name, text := range files {
		if err := r.Workspace.Write(name, text); err != nil {
			return err
		}
	}
	if err := errors.Join(os.MkdirAll(r.folder, 0o700), r.Workspace.Keep()); err != nil {
		return err
	}
	flags := "-dwarf=false" + lo.Ternary(version.Compare("go"+r.pkg.Module.GoVersion, language) < 0, " -lang="+language, "")
	spec := r.Go(r.pkg.Target, "test", "-c", "-vet=off", "-ldflags=-s -w", "-gcflags="+r.pkg.Module.Path+"/...="+flags, "-o", r.binary(), r.pkg.ImportPath)
	spec.Timeout = 0
	built, err := process.Run(ctx, spec)
	if err == nil && built.ExitCode != 0 {
		err = fmt.Errorf("the driver does not build: %s", process.Tail(built.Output, 12))
	}
	return err
}

func (r *replay) process(flags ...string) process.Spec {
	spec := r.Process(slices.Concat(strings.Fields(r.Command.Exec), []string{r.binary()}, flags, r.Command.Args)...)
	spec.Dir = r.Path(r.pkg.Folder)
	spec.Env = r.Environment(r.pkg.Target, spec.Dir)
	return spec
}

// testName matches the name of an outermost test at the end of an ID, or before those of its subtests.
var testName = regexp.MustCompile(`\b(Test|Example|Fuzz)\w*`)

// recordingFlags run the suite's own tests, one at a time, but for the unsafe.
func (r *replay) recordingFlags() []string {
	skipped := lo.Compact([]string{r.Command.Skip})
	for _, unsafe := range r.Unsafe {
		names := testName.FindAllString(unsafe, 1)
		if text, err := r.Workspace.Snapshot.ReadFile(unsafe); err == nil {
			names = testName.FindAllString(string(text), -1)
		}
		skipped = append(skipped, lo.Map(names, func(name string, _ int) string { return "^" + name + "$" })...)
	}
	return []string{"-test.parallel=1", "-test.run=" + r.Command.Run, "-test.skip=" + strings.Join(skipped, "|"), fmt.Sprint("-test.short=", r.Command.Has("short"))}
}

func (r *replay) start(ctx context.Context, mutant int) (io.ReadWriteCloser, error) {
	request := lo.Ternary(mutant == 0, []byte("trace\n"), r.plan.SwitchOn(mutant))
	if err := os.WriteFile(filepath.Join(r.folder, "request"), request, 0o600); err != nil {
		return nil, err
	}
	return driverkit.Pipes(ctx, r.process("-test.run=^"+serverTest+"$"), mutant)
}

// unexported matches the name of a function, a method or a type that only its own package can use.
var unexported = regexp.MustCompile(`(^|>\.)[a-z_]`)

// suits keeps tests from a file of examples or benchmarks, and what is unexported from an external test package.
func suits(pkg *program.Package) func(string, witness.Case) bool {
	return func(name string, steps witness.Case) bool {
		file, _ := lo.Find(pkg.Files, func(file *program.File) bool { return file.Path == name })
		if file == nil || !strings.Contains(file.Text, "\nfunc Test") {
			return false
		}
		fits := true
		tree.Walk(steps, func(v *witness.Value) {
			private := (tree.IsCall(*v) || v.Kind == witness.Setting) && unexported.MatchString(v.Text) || strings.Contains(v.Type, ">") && unexported.MatchString("X"+v.Type)
			fits = fits && (!private || file.Role == program.Test)
		})
		return fits
	}
}
