package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/schema"
)

// A rig has plugins that do what their blocks say.
type rig struct {
	*testing.T
	policy, root, cache string
	// extra are plugins beside the rig's own.
	extra     []Plugin
	interrupt context.CancelFunc

	mutex sync.Mutex
	// events has what the plugins did, in order.
	events []string
}

func newRig(t *testing.T, policy string) *rig {
	return &rig{T: t, policy: policy, root: t.TempDir(), cache: t.TempDir()}
}

func (r *rig) note(event string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.events = append(r.events, event)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(want, got any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Error(diff)
	}
}

func (r *rig) refuses(err error, want string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		r.Errorf("want %q in %v", want, err)
	}
}

func (r *rig) refusesUsage(err error, want string) {
	r.Helper()
	if r.refuses(err, want); !errors.As(err, new(*UsageError)) {
		r.Errorf("%v is no error of usage", err)
	}
}

// write adds files to the project.
func (r *rig) write(files map[string]string) {
	for name, content := range files {
		path := filepath.Join(r.root, name)
		r.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
	}
}

func (r *rig) load(run schema.Run) (*Registry, *schema.Policy, hcl.Diagnostics) {
	registry, err := NewRegistry(append(r.plugins(), r.extra...)...)
	r.must(err)
	fsys := afero.NewMemMapFs()
	r.must(afero.WriteFile(fsys, "policy.hcl", []byte(r.policy), 0o644))
	policy, diagnostics := schema.Load(fsys, "policy.hcl", schema.Options{Kinds: registry.Kinds(), Values: registry.Values(), Run: run})
	return registry, policy, diagnostics
}

// faults returns the summaries of the policy's errors.
func (r *rig) faults() (summaries []string) {
	_, _, diagnostics := r.load(schema.Run{})
	for _, diagnostic := range diagnostics {
		summaries = append(summaries, diagnostic.Summary)
	}
	return summaries
}

// session writes to a new output folder, unless the options name one.
func (r *rig) session(options Options) *Session {
	r.Helper()
	registry, policy, diagnostics := r.load(options.Run)
	if diagnostics.HasErrors() {
		r.Fatal(diagnostics)
	}
	options.Root, options.CacheDir = r.root, r.cache
	if options.Out == "" {
		options.Out = filepath.Join(r.TempDir(), "out")
	}
	session, err := NewSession(registry, policy, options)
	r.must(err)
	r.Cleanup(func() { r.must(session.Close()) })
	return session
}

// run returns the results as they were written.
func (r *rig) run(options Options, addresses ...string) *Results {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r.interrupt = cancel
	session := r.session(options)
	returned, err := session.Execute(ctx, addresses)
	r.must(err)
	results, err := ReadResults(afero.NewOsFs(), session.Out)
	r.must(err)
	r.equal(results.Steps, returned.Steps)
	return results
}

func (r *rig) expect(results *Results, exit int, steps ...string) {
	r.Helper()
	var got []string
	for _, step := range results.Steps {
		got = append(got, strings.TrimSpace(step.Address+" "+string(step.Status)+" "+step.Cause))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(steps)), slices.Sorted(slices.Values(got))); diff != "" || results.ExitCode() != exit {
		r.Errorf("exit %d, want %d\n%s", results.ExitCode(), exit, diff)
	}
}

// because checks the reason that a step gives.
func (r *rig) because(results *Results, address, want string) {
	r.Helper()
	if step, _ := results.Step(address); !strings.Contains(step.Reason, want) {
		r.Errorf("%s: want %q in %q", address, want, step.Reason)
	}
}

// contents returns the files below a folder.
func (r *rig) contents(dir string) map[string]string {
	files := map[string]string{}
	r.must(filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		if content, readErr := os.ReadFile(path); readErr == nil {
			name, _ := filepath.Rel(dir, path)
			files[filepath.ToSlash(name)] = string(content)
		}
		return err
	}))
	return files
}
