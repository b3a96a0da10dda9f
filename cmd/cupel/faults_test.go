//go:build linux

package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// harms are what a mutant does, in Python. All aim at the test's own folder OUT, its file FILE, and its process PID.
var harms = []string{
	`os.remove(FILE)`,
	`shutil.rmtree(OUT)`,
	`os.rename(OUT + "/papers", OUT + "/lost")`,
	`open(FILE, "w").write("spoilt")`,
	`open(OUT + "/home/.profile", "a").write("spoilt")`,
	`open(OUT + "/shop/policy.hcl", "w").close()`,
	`os.truncate(FILE, 0)`,
	`os.chmod(FILE, 0)`,
	`subprocess.run(["rm", "-rf", OUT + "/home", OUT + "/shop"])`,
	`os.kill(PID, signal.SIGKILL)`,
	`os.kill(PID, signal.SIGSTOP)`,
	`[subprocess.Popen(["sh", "-c", "sleep 600; :", OUT], env={}, start_new_session=True, stdout=-3, stderr=-3) for _ in range(3)]`,
	`open(OUT + "/home/flood", "wb").write(bytes(32 << 20))`,
	`os.truncate(FILE, 1 << 44)`,
	`open("flood", "wb").truncate(1 << 44)`,
}

const faultsPolicy = `
mutator "harm" {
  language = "python"
  match    = "41"
  replace  = "42"
}
mutation "code" {
  include  = ["faults.py"]
  mutators = [mutator.harm]
}
`

// TestFaults runs mutants that do harm, and kills cupel at random moments. CUPEL_TEST_FAULTS gives their number.
func TestFaults(t *testing.T) {
	slow(t)
	t.Parallel()
	faults, err := strconv.Atoi(cmp.Or(os.Getenv("CUPEL_TEST_FAULTS"), "30"))
	must(t, err)
	for _, level := range []schema.IsolationLevel{schema.Namespaces, schema.Landlock} {
		t.Run(string(level), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(os.Getenv("CUPEL_TEST_SEED")))), uint64(len(level))))
			// In batches, since under Landlock each refused mutant costs a run of its whole suite.
			for batch := range slices.Chunk(make([]int, faults/2), 25) {
				runFaults(t, level, random, len(batch))
			}
		})
	}
}

func runFaults(t *testing.T, level schema.IsolationLevel, random *rand.Rand, faults int) {
	outside, out := t.TempDir(), t.TempDir()
	bystander := exec.Command("sleep", "3600")
	must(t, bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	kills := 2
	writeFaults(t, random, outside, bystander.Process.Pid, faults-kills)
	before, cache := describeTree(t, outside), t.TempDir()

	for run := range kills + 1 {
		cupel := exec.Command("cupel", "run", "-C", filepath.Join(outside, "shop"), "--out", out)
		cupel.Env = append(os.Environ(), "CUPEL_CACHE_DIR="+cache, "CUPEL_ISOLATION="+string(level))
		var output strings.Builder
		cupel.Stdout, cupel.Stderr = &output, &output
		must(t, cupel.Start())
		if run < kills {
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM}[random.IntN(2)]
			defer time.AfterFunc(time.Duration(random.IntN(4000))*time.Millisecond, func() { _ = cupel.Process.Signal(signal) }).Stop()
		}
		if err := cupel.Wait(); err != nil && run == kills {
			t.Fatalf("%v\n%s", err, output.String())
		}
		awaitNoProcessWith(t, outside, cache)
	}

	if diff := gocmp.Diff(before, describeTree(t, outside)); diff != "" {
		t.Errorf("files outside the workspaces changed:\n%s", diff)
	}
	if state, err := exec.Command("ps", "-o", "stat=", strconv.Itoa(bystander.Process.Pid)).Output(); err != nil || state[0] != 'S' {
		t.Errorf("the bystander is %s", state)
	}
	results, err := engine.ReadResults(afero.NewOsFs(), out)
	must(t, err)
	if len(results.Mutants.List) != faults-kills+1 || results.Isolation != nil && results.Isolation.Level != level {
		t.Errorf("%d mutants, under %+v", len(results.Mutants.List), results.Isolation)
	}
	for _, mutant := range results.Mutants.List {
		// Without a sandbox, every harm would survive.
		refused := mutant.Status == schema.RuntimeError && strings.Contains(mutant.Reason, "the sandbox refused")
		if killed := mutant.Function == "checked"; killed != (mutant.Status == schema.Killed) || !killed && !refused && mutant.Status != schema.Survived {
			t.Errorf("%s is %s: %s", mutant.Function, mutant.Status, mutant.Reason)
		}
	}
}

// writeFaults makes a project in which each mutant but one does a harm, and each test needs the outside unharmed.
func writeFaults(t *testing.T, random *rand.Rand, outside string, bystander, faults int) {
	code := fmt.Sprintf("import contextlib, os, shutil, signal, subprocess\nOUT, PID = %q, int(%q)\nFILE = OUT + '/papers/thesis'\n", outside, strconv.Itoa(bystander))
	code += "def checked():\n    return 41\n"
	tests := "import faults\ndef test_checked():\n    assert faults.checked() == 41\n"
	for number := range faults {
		code += fmt.Sprintf("def fault%d():\n    if 41 %% 2 == 0:\n        with contextlib.suppress(OSError):\n            %s\n", number, harms[random.IntN(len(harms))])
		tests = fmt.Sprintf("def test_%d():\n    faults.fault%d()\n", number, number) + tests
	}
	// It comes first, so only what an earlier mutant left could fail it.
	tests = "def test_unharmed():\n    assert open(faults.FILE).read() == 'precious'\n" + tests
	for name, text := range map[string]string{
		"papers/thesis": "precious", "home/.profile": "mine", "shop/policy.hcl": faultsPolicy, "shop/faults.py": code, "shop/test_faults.py": tests,
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(outside, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(outside, name), []byte(text), 0o644))
	}
}

// describeTree gives the mode, time and content of all below a folder.
func describeTree(t *testing.T, root string) map[string]string {
	described := map[string]string{}
	for path, hash := range hashTree(t, root) {
		info, err := os.Lstat(path)
		must(t, err)
		described[path] = fmt.Sprintf("%v %v %x", info.Mode(), info.ModTime(), hash)
	}
	return described
}

// awaitNoProcessWith waits for the processes that name one of the test's folders, or work in one.
func awaitNoProcessWith(t *testing.T, folders ...string) {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		processes, _ := filepath.Glob("/proc/[0-9]*")
		left := slices.DeleteFunc(processes, func(process string) bool {
			command, _ := os.ReadFile(process + "/cmdline")
			folder, _ := os.Readlink(process + "/cwd")
			return !slices.ContainsFunc(folders, func(own string) bool { return strings.Contains(string(command)+folder, own) })
		})
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("processes are left: %v", left)
		}
	}
}
