package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine/internal/sandbox"
	"github.com/cupel/cupel/schema"
)

// The values of an isolation block's `network`.
const (
	hostNetwork    = "host"
	autoNetwork    = "auto"
	privateNetwork = "private"
)

var levelNames = lo.Map(schema.IsolationLevels(), func(level schema.IsolationLevel, _ int) string { return string(level) })

var isolationKind = schema.Kind{
	Type: "isolation", Role: schema.RoleSetting,
	Doc: "What keeps tests from harming the machine. It holds for every stage. Of several blocks, the strictest value of each field counts.",
	Fields: []schema.Field{
		{Name: "require", Type: cty.String, Default: cty.StringVal("none"), OneOf: levelNames, Tighter: schema.More,
			Doc: "The least level at which tests may run. Without it, the run exits 3."},
		{Name: "network", Type: cty.String, Default: cty.StringVal(autoNetwork), OneOf: []string{hostNetwork, autoNetwork, privateNetwork}, Tighter: schema.More,
			Doc: `With "private", each worker has a loopback of its own and nothing else. With "auto", so it has unless the suite needs more.`},
		{Name: "writable", Type: schema.Strings, Check: areFolders, Tighter: schema.Less,
			Doc: "Folders outside the workspace that tests, and so mutants, may really change."},
		{Name: "caches", Type: schema.Strings, Check: areFolders, Tighter: schema.Less,
			Doc: "Further folders that runs without a mutant may fill, such as a build tool's cache."},
	},
}

func areFolders(list cty.Value) error {
	for _, value := range list.AsValueSlice() {
		if folder := value.AsString(); !strings.HasPrefix(folder, "/") && !strings.HasPrefix(folder, "~/") {
			return fmt.Errorf(`%q does not start with "/" or "~/"`, folder)
		}
	}
	return nil
}

type isolationSettings struct {
	Require          schema.IsolationLevel
	Network          string
	Writable, Caches []string
}

func readIsolation(policy *schema.Policy) (isolationSettings, error) {
	all, first := isolationSettings{Require: schema.NoIsolation, Network: autoNetwork}, true
	for _, block := range policy.Blocks {
		if block.Type != isolationKind.Type {
			continue
		}
		var next isolationSettings
		if err := block.Decode(&next); err != nil {
			return all, err
		}
		if first {
			all, first = next, false
		}
		if all.Require.Below(next.Require) {
			all.Require = next.Require
		}
		if all.Network == hostNetwork || next.Network == privateNetwork {
			all.Network = next.Network
		}
		all.Writable, all.Caches = lo.Intersect(all.Writable, next.Writable), lo.Intersect(all.Caches, next.Caches)
	}
	if all.Network == privateNetwork {
		all.Require = schema.Namespaces
	}
	return all, nil
}

// A confinement is the isolation that one suite gets.
type confinement struct {
	level      schema.IsolationLevel
	ownNetwork bool
	// learnt are the paths that the suite was seen to write to, under Landlock. learning is set for that one run.
	learnt   []string
	learning bool
	// notes say why it is not more.
	notes []string
}

func (c confinement) equal(other confinement) bool {
	return c.level == other.level && c.ownNetwork == other.ownNetwork && c.learning == other.learning && slices.Equal(c.learnt, other.learnt)
}

func (c confinement) because(format string, args ...any) confinement {
	c.notes = append(slices.Clip(c.notes), fmt.Sprintf(format, args...))
	return c
}

// An isolator knows what the system allows, and what each suite of a session has turned out to need.
type isolator struct {
	isolationSettings
	// ceiling is the most that the user's environment allows.
	ceiling schema.IsolationLevel
	// strongest is what a suite starts with.
	strongest func() confinement

	// mentioned has a func() bool for each of refusedWords that a failure had: whether the code has it too.
	mentioned sync.Map
	// exposed has the keys of the suites that have reached beyond their sandbox.
	exposed sync.Map

	mutex  sync.Mutex
	suites map[string]confinement
	// got is the least that any tests ran with.
	got *schema.Isolation
}

// ceilingVariable lets a user turn isolation down for one run.
const ceilingVariable = "CUPEL_ISOLATION"

func newIsolator(policy *schema.Policy) (*isolator, error) {
	settings, err := readIsolation(policy)
	i := &isolator{isolationSettings: settings, suites: map[string]confinement{}}
	i.ceiling = cmp.Or(schema.IsolationLevel(os.Getenv(ceilingVariable)), schema.Namespaces)
	if !slices.Contains(schema.IsolationLevels(), i.ceiling) {
		return nil, &UsageError{fmt.Sprintf("%s is %q: choose one of %s", ceilingVariable, i.ceiling, strings.Join(levelNames, ", "))}
	}
	i.strongest = sync.OnceValue(i.findStrongest)
	return i, err
}

// obstacles has, for each level, what keeps this system from giving it.
var obstacles = map[schema.IsolationLevel]func() error{
	schema.NoIsolation: func() error { return nil },
	schema.Landlock:    sync.OnceValue(func() error { return tryLevel(schema.Landlock) }),
	schema.Namespaces:  sync.OnceValue(func() error { return tryLevel(schema.Namespaces) }),
}

func tryLevel(level schema.IsolationLevel) error {
	box, err := sandbox.Open(sandbox.Plan{Level: level, OwnNetwork: level == schema.Namespaces})
	if err == nil {
		box.Close()
	}
	return err
}

var remedies = map[schema.IsolationLevel]string{
	schema.Namespaces: "Allow user namespaces: on Ubuntu with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, " +
		"in Docker with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`",
	schema.Landlock: "Use Linux 5.19 or later, with landlock among its security modules",
}

func (i *isolator) findStrongest() (found confinement) {
	if i.ceiling != schema.Namespaces {
		found = found.because("%s is %s.", ceilingVariable, i.ceiling)
	}
	for _, level := range slices.Backward(schema.IsolationLevels()) {
		if i.ceiling.Below(level) {
			continue
		}
		err := obstacles[level]()
		if err == errors.ErrUnsupported { //nolint:errorlint // A system call's own error would match too.
			return confinement{level: schema.NoIsolation}.because("cupel isolates tests only on Linux, for amd64 and arm64.")
		}
		if err == nil {
			found.level, found.ownNetwork = level, level == schema.Namespaces && i.Network != hostNetwork
			break
		}
		found = found.because("This system does not allow %s: %v. %s.", level, err, remedies[level])
	}
	return found
}

func suiteKey(test Test) string {
	return fmt.Sprintf("%q", []any{test.Runner, test.Dir, test.Command, test.Env, test.Services})
}

func (i *isolator) of(test Test) confinement {
	strongest := i.strongest()
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return lo.ValueOr(i.suites, suiteKey(test), strongest)
}

func (i *isolator) settle(test Test, needed confinement) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.suites[suiteKey(test)] = needed
}

// permits returns why the policy rules a confinement out, if it does.
func (i *isolator) permits(c confinement) error {
	why := strings.Join(c.notes, " ")
	switch {
	case c.level.Below(i.Require):
		return fmt.Errorf("the policy requires isolation by %s, and the tests would get %s. %s", i.Require, c.level, why)
	case i.Network == privateNetwork && !c.ownNetwork:
		return fmt.Errorf("the policy requires a private network. %s Give it a `service`, or set `network` to \"auto\"", why)
	case c.learning && i.Require != schema.NoIsolation:
		return fmt.Errorf("the policy requires isolation by %s. %s Name that folder in `writable`", i.Require, why)
	}
	return nil
}

// record notes that tests run with a confinement.
func (i *isolator) record(c confinement) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	got := &schema.Isolation{Level: c.level, Network: lo.Ternary(c.ownNetwork, privateNetwork, hostNetwork), Notes: c.notes}
	if c.level != schema.NoIsolation {
		got.Writable = slices.Concat(i.Writable, c.learnt)
	}
	i.got = i.got.Join(got)
}

// Isolation returns the least that any tests have run with so far, or nil.
func (s *Session) Isolation() *schema.Isolation { return s.isolator.result() }

func (i *isolator) result() *schema.Isolation {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.got
}

// realPaths resolves ~ and links, and leaves out what does not exist.
func realPaths(paths ...string) []string {
	return lo.Uniq(lo.FilterMap(paths, func(path string, _ int) (string, bool) {
		real, err := filepath.EvalSymlinks(expandHome(path))
		return real, err == nil && filepath.IsAbs(real)
	}))
}

func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, found := strings.CutPrefix(path, "~/"); found && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}
