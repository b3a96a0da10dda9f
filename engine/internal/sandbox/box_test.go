//go:build linux && (amd64 || arm64)

package sandbox

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/schema"
)

// A rig is a box whose workspace and cache lie in a folder that stands for the user's home.
type rig struct {
	*testing.T
	*Box
	plan Plan
	home string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T, level schema.IsolationLevel) *rig {
	r := &rig{T: t, home: t.TempDir()}
	for _, name := range []string{"cache/work/file", "cache/work/modules/lib/index", "cache/entry", "open/file", "papers/thesis"} {
		must(t, os.MkdirAll(filepath.Dir(r.at(name)), 0o755))
		must(t, os.WriteFile(r.at(name), []byte("old\n"), 0o644))
	}
	r.plan = Plan{
		Level: level, OwnNetwork: level == schema.Namespaces, Servers: true,
		Own: []string{r.at("cache/work")}, Writable: []string{r.at("open")}, Caches: []string{r.at("cache")}, Guarded: []string{r.home},
		Project: r.at("cache/work"), Installed: []string{r.at("cache/work/modules")}, Spared: []string{"modules/.cache"},
	}
	must(t, os.Link(r.at("cache/work/modules/lib/index"), r.at("shared")))
	box, err := Open(r.plan)
	if err != nil && os.Getenv("CUPEL_WORKER") != "" {
		t.Skip("cupel runs these tests, and sandboxes don't nest")
	}
	must(t, err)
	t.Cleanup(box.Close)
	r.Box = box
	return r
}

const forbidden = "CUPEL_TEST_NO_NAMESPACES"

func eachLevel(t *testing.T, check func(*rig)) {
	for _, level := range []schema.IsolationLevel{schema.Landlock, schema.Namespaces} {
		if level == schema.Landlock || os.Getenv(forbidden) == "" {
			t.Run(string(level), func(t *testing.T) { check(newRig(t, level)) })
		}
	}
}

func (r *rig) at(name string) string { return filepath.Join(r.home, name) }

func (r *rig) spec(script string) process.Spec {
	return process.Spec{Args: []string{"bash", "-c", script}, Dir: r.at("cache/work"), Env: []string{"PATH=/usr/bin:/bin", "HOME=" + r.home}, Launcher: r.Box}
}

func (r *rig) run(script string) process.Result {
	r.Helper()
	result, err := process.Run(r.Context(), r.spec(script))
	must(r.T, err)
	return result
}

func (r *rig) prints(script, want string) {
	r.Helper()
	if got := r.run(script).Output; strings.TrimSpace(got) != want {
		r.Errorf("%s printed %q, want %q", script, got, want)
	}
}

func (r *rig) holds(name, want string) {
	r.Helper()
	if got, _ := os.ReadFile(r.at(name)); strings.TrimSpace(string(got)) != want {
		r.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (r *rig) refused(want ...Need) {
	r.Helper()
	var needs []Need
	refusals := r.Refusals()
	for _, refusal := range refusals {
		needs = append(needs, refusal.Need)
	}
	if !slices.Equal(slices.Compact(needs), want) {
		r.Errorf("the refusals are %v, want of the kinds %v", refusals, want)
	}
}

// start leaves a shell waiting for commands, as a warm worker does.
func (r *rig) start(spec process.Spec) func(string) string {
	running, err := process.Start(r.Context(), spec)
	must(r.T, err)
	r.Cleanup(func() { running.Stop() })
	lines := bufio.NewReader(running.Stdout)
	return func(command string) string {
		fmt.Fprintln(running.Stdin, command)
		line, _ := lines.ReadString('\n')
		return strings.TrimSpace(line)
	}
}

func TestBoxKeepsFilesOutside(t *testing.T) {
	eachLevel(t, func(r *rig) {
		warm := r.start(r.spec("bash"))
		for _, harm := range []string{
			"echo new >~/papers/thesis", "echo new >>~/papers/thesis", "rm ~/papers/thesis", "rm -rf ~/papers", "mv ~/papers ~/gone", "mv file ~/papers/thesis",
			"chmod 0 ~/papers/thesis", "truncate -s0 ~/papers/thesis", "touch -d 2001-01-01 ~/papers/thesis", "mkdir ~/papers/new", "cd ~/papers; >thesis",
			"ln -sf ~/papers/thesis link; echo new >link", "mv ~/cache ~/moved", "ln -s x ~/papers/new",
		} {
			before, err := os.Stat(r.at("papers/thesis"))
			must(r.T, err)
			must(r.T, os.WriteFile(r.at("cache/work/file"), nil, 0o644))
			result, refusals := r.run(harm), r.Refusals()
			wrote, _, err := r.Reset()
			must(r.T, err)
			if overlays := r.plan.Level == schema.Namespaces; overlays && !strings.Contains(harm, "~/cache") && (!wrote || result.ExitCode != 0) || !overlays && len(refusals) == 0 {
				r.Errorf("%s: exit %d, wrote %v, refused %v: %s", harm, result.ExitCode, wrote, refusals, result.Output)
			}
			if after, err := os.Stat(r.at("papers/thesis")); err != nil || after.Mode() != before.Mode() || !after.ModTime().Equal(before.ModTime()) {
				r.Fatalf("%s changed the file", harm)
			}
			r.holds("papers/thesis", "old")
			if seen := warm("echo $(ls ~/papers) $(cat ~/papers/thesis) $(/bin/pwd)"); seen != "thesis old "+r.at("cache/work") {
				r.Errorf("after %s, a waiting worker sees %q", harm, seen)
			}
		}
	})
}

func TestBoxLetsTheWorkspaceAndWritableFoldersChange(t *testing.T) {
	eachLevel(t, func(r *rig) {
		r.prints("echo new >file; mkdir a b; >a/x; mv a/x b; echo new >~/open/file; >/dev/null; cat <(echo pipe) >/dev/stderr", "pipe")
		// These fail anywhere.
		r.run("mkdir ~/papers; rm ~/papers/absent; >~/absent/file; mkdir -p ~/papers")
		r.holds("cache/work/file", "new")
		r.holds("open/file", "new")
		r.refused()
		if files, caches, err := r.Reset(); files || caches || err != nil {
			r.Errorf("a reset found %v, %v, %v", files, caches, err)
		}
	})
}

func TestBoxKeepsCachesWorkingAndUnspoilt(t *testing.T) {
	eachLevel(t, func(r *rig) {
		r.prints("echo mutant >~/cache/added; cat ~/cache/added", "mutant")
		r.refused()
		r.run("echo poison >~/cache/entry; rm ~/cache/entry")
		_, _, err := r.Reset()
		must(r.T, err)
		r.prints("cat ~/cache/entry", "old")
		must(r.T, r.ShareCaches(true))
		r.run("echo built >~/cache/kept")
		must(r.T, r.ShareCaches(false))
		r.run("echo poison >~/cache/kept")
		r.holds("cache/entry", "old")
		r.holds("cache/kept", "built")
	})
}

func TestBoxKeepsSharedDependencies(t *testing.T) {
	eachLevel(t, func(r *rig) {
		r.prints("echo new >>modules/lib/index; cat modules/lib/index", "old\nnew")
		r.holds("shared", "old")
		r.refused()
		if r.plan.Level == schema.Landlock {
			return
		}
		for _, step := range []struct {
			script string
			drops  bool
		}{{"", true}, {"rm -r modules/lib; mkdir modules/lib", true}, {"mkdir modules/.cache; echo kept >modules/.cache/entry", false}} {
			r.run(step.script)
			if dropped, _, err := r.Reset(); dropped != step.drops || err != nil {
				r.Errorf("after %q, a reset gave %v, %v", step.script, dropped, err)
			}
		}
		r.prints("cat modules/lib/index modules/.cache/entry", "old\nkept")
	})
}

func TestBoxConfinesSignals(t *testing.T) {
	eachLevel(t, func(r *rig) {
		bystander := exec.Command("sleep", "600")
		must(r.T, bystander.Start())
		r.Cleanup(func() { _, _ = bystander.Process.Kill(), bystander.Wait() })
		r.prints("sleep 600 & kill $!; wait $!; echo $?", "143")
		r.prints(fmt.Sprintf("kill -0 %d 2>/dev/null; echo asked", bystander.Process.Pid), "asked")
		r.refused()
		r.prints(fmt.Sprintf("kill -9 %d 2>/dev/null || echo refused", bystander.Process.Pid), "refused")
		r.refused(Signal)
		r.prints("kill -9 $PPID 2>/dev/null || echo refused", "refused")
		r.refused(Signal)

		server := r.spec("bash")
		server.Launcher = r.Servers()
		for _, other := range []func(string) string{r.start(r.spec("bash")), r.start(server)} {
			r.prints("kill -9 "+other("echo $$")+" 2>/dev/null || echo refused", "refused")
		}
		must(r.T, bystander.Process.Signal(syscall.Signal(0)))
	})
}

func TestBoxEndsDaemons(t *testing.T) {
	eachLevel(t, func(r *rig) {
		// The daemon holds a lock for as long as it lives.
		r.run("(setsid env -i flock lock sh -c '>locked; sleep 600' &>/dev/null &); until [ -e locked ]; do sleep 0.01; done")
		r.Close()
		if output, err := exec.Command("flock", "-n", r.at("cache/work/lock"), "true").CombinedOutput(); err != nil || !r.Broken() {
			r.Errorf("it lives on: %v %s", err, output)
		}
	})
}

func TestOwnNetwork(t *testing.T) {
	r, other := newRig(t, schema.Namespaces), newRig(t, schema.Namespaces)
	host, err := process.Direct.Listen()
	must(t, err)
	defer host.Close()
	inside, err := r.Listen()
	must(t, err)
	defer inside.Close()
	connect := func(to net.Listener) string {
		return fmt.Sprintf("(</dev/tcp/127.0.0.1/%d) 2>/dev/null && echo yes || echo no", to.Addr().(*net.TCPAddr).Port)
	}
	r.prints(connect(inside), "yes")
	other.prints(connect(inside), "no")
	r.refused()
	other.refused()
	if port := inside.Addr().(*net.TCPAddr).Port; !r.Answers(port) || other.Answers(port) {
		t.Error("the port must answer in its own box alone")
	}
	hostPorts.Lock()
	hostPorts.read = time.Time{}
	hostPorts.Unlock()
	r.prints(connect(host), "no")
	r.refused(Network)
}

// TestOtherSurroundings runs this package's tests again, as another user and where user namespaces are forbidden.
func TestOtherSurroundings(t *testing.T) {
	newRig(t, schema.Namespaces)
	program, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	dir := t.TempDir()
	copied := filepath.Join(dir, "sandbox.test")
	must(t, os.WriteFile(copied, program, 0o755))
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	commands := [][]string{{"unshare", "--map-root-user", "sh", "-c", `echo 0 >/proc/sys/user/max_user_namespaces && ` + forbidden + `=1 "$0" -test.run TestBox`, copied}}
	if os.Geteuid() == 0 {
		commands = append(commands, []string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", copied, "-test.run", "TestBox|TestOwn"})
	}
	for _, words := range commands {
		command := exec.Command(words[0], words[1:]...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", words[0], err, output)
		}
	}
}
