package nodejs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker"
)

// Woven code calls Switch(number) to ask whether a mutant is on. Runtime is an
// expression for all that helpers/runtime.cjs exports.
const (
	Switch  = "__cupel"
	Runtime = "__cupel_get()"
)

// A Plan is the Weaving.Plan of the language.
type Plan struct {
	// Numbers are those of the mutants to test, woven or not.
	Numbers []int
}

// footer ends each woven file. Functions are hoisted, so they move no line, and
// work in a cycle of imports. The path serves processes that have no helper.
const footer = `
;function __cupel(number) { return __cupel_get().is(number) }
function __cupel_get() { return __cupel.runtime || __cupel_load(%s) }
function __cupel_load(path) {
  return __cupel.runtime = globalThis.__cupel_runtime || globalThis.process.getBuiltinModule("module").createRequire(path)(path)
}
`

// A fastPath is what the workers of one run share.
type fastPath struct {
	// built has the mutants and marks that the build reached.
	built []int
	// baseline is written once, by the first trial, which runs before any other.
	baseline   worker.Baseline
	traced     sync.Once
	rehearsals worker.Rehearsals
}

func (f *Framework) prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	first, err := f.newLauncher(preparation.Suite, true)
	if err != nil {
		return nil, err
	}
	fast := &engine.FastPath{}
	if fast.NotViable, err = first.checkTypes(ctx, preparation); err != nil {
		return nil, err
	}
	// No test can be rerun to see a mutant that the build ran.
	built, err := first.link(ctx, preparation.Weaving)
	if err != nil {
		return nil, err
	}
	fast.Alone = slices.DeleteFunc(slices.Clone(built), func(mark int) bool { return mark > len(preparation.Mutants) })
	shared := &fastPath{built: built}
	fast.Start = func(ctx context.Context, suite engine.Suite) (engine.Worker, error) {
		own, err := f.newLauncher(suite, true)
		if err == nil && suite.Workspace != first.suite.Workspace {
			_, err = own.link(ctx, preparation.Weaving)
		}
		if err != nil {
			return nil, err
		}
		own.mutants = preparation.Mutants
		return &warmWorker{fastPath: shared, launcher: own}, nil
	}
	return fast, nil
}

// link ties the woven files to this workspace's runtime, and builds them if the
// script does. It returns the mutants that the build reached.
func (l *launcher) link(ctx context.Context, weaving *engine.Weaving) ([]int, error) {
	runtime, _ := json.Marshal(l.file("runtime.cjs"))
	compiled := slices.ContainsFunc(l.builds, func(step Step) bool { return !step.onlyChecksTypes() }) || l.tests[0].Program == "borp"
	for name, text := range weaving.Files {
		if compiled && strings.Contains(path.Ext(name), "ts") {
			text = withoutTypeCheck(text)
		}
		if err := l.suite.Workspace.Write(name, withFooter(name, text, fmt.Appendf(nil, footer, runtime))); err != nil {
			return nil, err
		}
	}
	if err := l.post(0, request{Request: worker.Request{Trace: true}}); err != nil {
		return nil, err
	}
	failed, err := l.build(ctx)
	if failed != nil {
		err = errors.New(failed.Failure.Message)
	}
	if err != nil {
		return nil, err
	}
	log, err := l.readEvents(0)
	if err != nil {
		return nil, err
	}
	return log.outsideFiles(), l.suite.Workspace.Keep()
}

// withoutTypeCheck costs a line, which is why only sources that are built get it.
func withoutTypeCheck(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	at := 0
	if bytes.HasPrefix(text, []byte("#!")) {
		at = bytes.IndexByte(text, '\n') + 1
	}
	return slices.Concat(text[:at], []byte("// @ts-nocheck\n"), text[at:])
}
