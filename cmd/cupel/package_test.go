package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func decodeOwn(t *testing.T, name string, into any) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err == nil {
		err = yaml.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheActionBuildsCupelAndPassesOnItsWordsAndExitCode(t *testing.T) {
	slow(t)
	t.Parallel()
	var action struct{ Runs gitHubJob }
	decodeOwn(t, ".github/actions/cupel/action.yml", &action)
	r, temp := newCIRepository(t, filepath.Join(repository, "examples", "go"), nil), t.TempDir()
	use := func(args string) (outputs string, err error) {
		for _, step := range action.Runs.Steps {
			if step.Run == "" {
				continue
			}
			err = r.run(r.dir, step.Run, "CUPEL_ARGS="+args, "RUNNER_TEMP="+temp, "PATH="+temp+"/cupel-program:"+os.Getenv("PATH"),
				"GITHUB_ACTION_PATH="+repository+"/.github/actions/cupel", "GITHUB_OUTPUT="+temp+"/output", "GITHUB_PATH="+temp+"/path")
		}
		written, _ := os.ReadFile(temp + "/output")
		return string(written), err
	}

	outputs, err := use(`run --out "$(touch ran) *"`)
	if err != nil || !regexp.MustCompile(`^hash=\w{40}\nresults=.*\nexit-code=0\n$`).MatchString(outputs) {
		t.Fatalf("%v, with the outputs %q", err, outputs)
	}
	if kept, _ := filepath.Glob(strings.TrimPrefix(strings.Split(outputs, "\n")[1], "results=")); kept == nil {
		t.Errorf("the action would cache no results: %s", outputs)
	}
	r.mustRun(r.dir, `test -x "$(head -n 1 "$TEMP/path")/cupel"; test -s '$(touch ran) *'/result.json; test ! -e ran`, "TEMP="+temp)
	if outputs, err = use("run mutation.absent"); err == nil || !strings.HasSuffix(outputs, "exit-code=2\n") {
		t.Errorf("%v, with the outputs %q", err, outputs)
	}
}

func TestTheHooksRefuseABadPolicyAndFormatAGoodOne(t *testing.T) {
	t.Parallel()
	var hooks []struct{ ID, Entry, Files string }
	decodeOwn(t, ".pre-commit-hooks.yaml", &hooks)
	entries := map[string]string{}
	for _, hook := range hooks {
		if regexp.MustCompile(hook.Files).MatchString("policy.hcl") {
			entries[hook.ID] = hook.Entry
		}
	}
	r := newCIRepository(t, filepath.Join(repository, "examples", "go"), nil)
	formatted := r.read("policy.hcl")

	r.commitWith("policy.hcl", " = ", "=")
	r.mustRun(r.dir, entries["cupel-validate"]+"\n"+entries["cupel-fmt"]+" policy.hcl")
	if got := r.read("policy.hcl"); got != formatted {
		t.Errorf("formatted as:\n%s", got)
	}
	r.commitWith("policy.hcl", `mutation "`, `mutatoin "`)
	if r.run(r.dir, entries["cupel-validate"]) == nil {
		t.Error("a misspelt block passed")
	}
}
