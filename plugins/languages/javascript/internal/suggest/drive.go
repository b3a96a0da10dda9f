// Package suggest is JavaScript's part of `cupel suggest`: a driver that records and replays calls, and a printer of tests.
package suggest

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/witness"
	"github.com/cupel/cupel/plugins/internal/project/paths"
	"github.com/cupel/cupel/plugins/internal/suggest/driverkit"
	"github.com/cupel/cupel/plugins/languages/javascript/internal/nodejs"
)

//go:embed helpers
var helpers embed.FS

// Functions are hoisted, so these move no line. Each takes an expression for its helper.
const (
	spyFooter    = "\n;function __cupel_spy(...args) { return %s.spy(...args) }\n"
	switchFooter = `
;function __cupel(number) { return __cupel_get().is(number) }
function __cupel_get() { return __cupel.runtime || (__cupel.runtime = globalThis.__cupel_replay || %s) }
`
)

// hosts have, for each runner, a test file that serves the replay for as long as it takes.
var hosts = map[string]string{
	"vitest": "import { test, vi } from 'vitest';\ntest('replay', () => %s, () => vi.resetModules()), 2 ** 31 - 1);\n",
	"jest":   "test('replay', () => %s, () => typeof jest === 'object' && jest.resetModules()), 2 ** 31 - 1);\n",
	"mocha":  "(globalThis.it || globalThis.test)('replay', () => %s, () => {})).timeout(0);\n",
	"node":   "process.getBuiltinModule('node:test').test('replay', { timeout: Infinity }, () => %s, () => {}));\n",
}

type replay struct {
	engine.Drive
	// folder has the helpers.
	folder string
	// modules are those of the project that tests import, and tests the files that do.
	modules, tests []string
}

// Drive returns the Drive of a weaving.
func Drive(parse Parse, weaving *engine.Weaving) func(context.Context, engine.Drive) (*witness.Driver, error) {
	return func(ctx context.Context, drive engine.Drive) (_ *witness.Driver, err error) {
		r, driver := &replay{Drive: drive}, &witness.Driver{}
		if hosts[drive.Runner.Name] == "" {
			return nil, fmt.Errorf("there is no driver for the runner %q", drive.Runner.Name)
		}
		if r.folder, err = nodejs.CopyHelpers(drive.Suite, "cupel-suggest", helpers); err != nil {
			return nil, err
		}
		if driver.Calls, err = r.record(ctx, parse); err != nil {
			return nil, err
		}
		// The host must be a file that the runner would run anyway.
		counts := lo.CountValuesBy(driver.Calls, func(call witness.Recorded) string { return call.File })
		host := lo.MaxBy(r.tests, func(a, b string) bool { return counts[a] > counts[b] })
		if err := r.weave(weaving, host); err != nil {
			return nil, err
		}
		driver.Start = func(ctx context.Context, mutant int) (io.ReadWriteCloser, error) {
			return driverkit.AsTest(ctx, drive.Suite, drive.Runner, host, rand.Text(), mutant)
		}
		return driver, nil
	}
}

// helper returns an expression that loads one, past the test framework's own loader.
func (r *replay) helper(name string) string {
	return fmt.Sprintf(`globalThis.process.getBuiltinModule("module").createRequire(%s)(%[1]s)`, literal(filepath.Join(r.folder, name)))
}

func (r *replay) record(ctx context.Context, parse Parse) ([]witness.Recorded, error) {
	workspace := r.Suite.Workspace
	isOwn := isOfProject(workspace.Snapshot)
	for _, name := range workspace.Snapshot.Files() {
		if !slices.Contains(nodejs.Extensions, path.Ext(name)) || !nodejs.IsTestSide(name) || !paths.Within(name, r.Suite.Dir) {
			continue
		}
		text, err := workspace.Snapshot.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parse(name, text)
		if err != nil {
			return nil, err
		}
		loads := lo.Filter(loadsOf(file), func(next load, _ int) bool {
			return isOwn(next.module) && (next.Is("call_expression") || len(next.bindings) > 0)
		})
		if nodejs.IsTestSide(name) && r.Runner.IsTestFile(name, text) && (len(r.Files) == 0 || slices.Contains(r.Files, name)) {
			r.tests = append(r.tests, name)
			r.modules = lo.Union(r.modules, lo.Map(loads, func(next load, _ int) string { return next.module }))
		}
		if len(loads) == 0 || len(file.Errors) > 0 {
			continue
		}
		if err := workspace.Write(name, nodejs.Link(name, []byte(spyOn(file, loads)), fmt.Sprintf(spyFooter, r.helper("suggest-record.cjs")))); err != nil {
			return nil, err
		}
	}
	calls, err := driverkit.Record(ctx, r.Drive, filepath.Join(r.folder, "calls"), func(ctx context.Context) error {
		_, err := r.Runner.Run(ctx, r.Suite, engine.Selection{Files: r.Files})
		return err
	})
	r.modules = lo.Union(r.modules, lo.Compact(lo.Map(calls, func(call witness.Recorded, _ int) string { return call.Call.Module })))
	if err == nil && (len(r.modules) == 0 || len(r.tests) == 0) {
		err = errors.New("no test file imports a module of the project by a path, by its package's name or by an alias such as @/")
	}
	_, resetErr := workspace.Reset()
	return calls, errors.Join(err, resetErr)
}

func (r *replay) weave(weaving *engine.Weaving, host string) error {
	workspace := r.Suite.Workspace
	root, err := filepath.EvalSymlinks(workspace.Dir)
	for name, text := range weaving.Files {
		err = errors.Join(err, workspace.Write(name, nodejs.Link(name, text, fmt.Sprintf(switchFooter, r.helper("suggest-switch.cjs")))))
	}
	loader := lo.Ternary(r.Runner.Name == "vitest", "%s: () => import(%s)", "%s: () => (typeof require === 'function' ? require(%s) : import(%[2]s))")
	loaders := lo.Map(r.modules, func(module string, _ int) string {
		return fmt.Sprintf(loader, literal(module), literal(specifierFor(host, module)))
	})
	serve := fmt.Sprintf("%s.serve(globalThis, %s, { %s }", r.helper("suggest-replay.cjs"), literal(root), strings.Join(loaders, ", "))
	return errors.Join(err, workspace.Write(host, nodejs.Link(host, fmt.Appendf(nil, hosts[r.Runner.Name], serve), "")), workspace.Keep())
}
