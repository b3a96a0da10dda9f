package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/cmd/internal/plan"
	"github.com/cupel/cupel/plugins/reports/forgetest"
)

type gitHubJob struct {
	Uses  string
	With  map[string]string
	Steps []struct {
		Uses, Run string
		With, Env map[string]string
	}
}

// fakeGH answers the two commands of the workflow from a folder of runs.
const fakeGH = `#!/bin/sh
case "$1 $2" in
"run list") ls -r "$RUNS" | tail -n +2 ;;
"run download") cp -r "$RUNS/$3/$5" "$7" ;;
*) exit 1 ;;
esac
`

var gitHubExpression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// gitHubCaches has each branch's caches in a folder, by key.
type gitHubCaches struct {
	*ciRepository
	dir string
}

func (c gitHubCaches) save(branch, key, patterns string) {
	var paths []string
	for pattern := range strings.Lines(patterns) {
		pattern, excluded := strings.CutPrefix(strings.TrimSpace(pattern), "!")
		if found, _ := filepath.Glob(pattern); excluded {
			paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(found, path) })
		} else {
			paths = append(paths, found...)
		}
	}
	for _, path := range paths {
		c.copyTree(path, filepath.Join(c.dir, branch, key, path))
	}
}

// restore takes the last key that has one of the prefixes, from the branch or else from main.
func (c gitHubCaches) restore(branch, prefixes, temp string) {
	for _, scope := range []string{branch, "main"} {
		for prefix := range strings.FieldsSeq(prefixes) {
			if found, _ := filepath.Glob(filepath.Join(c.dir, scope, prefix+"*")); found != nil {
				c.copyTree(filepath.Join(found[len(found)-1], temp), temp)
				return
			}
		}
	}
}

// gitHubEvent returns the variables that describe a run, and writes its payload.
func (r *ciRepository) gitHubEvent(run ciRun, payload string) []string {
	name, text := "schedule", `{"schedule": "17 3 * * 6"}`
	if run.queued {
		name, text = "merge_group", fmt.Sprintf(`{"merge_group": {"base_ref": "refs/heads/main", "base_sha": %q}}`, strings.TrimSpace(r.read(".git/refs/heads/main")))
	} else if run.branch != "" {
		name, text = "pull_request", `{"pull_request": {"number": 1}}`
	}
	r.check(os.WriteFile(payload, []byte(text), 0o644))
	env := []string{"GITHUB_EVENT_NAME=" + name, "GITHUB_EVENT_PATH=" + payload, "GITHUB_REF_NAME=" + cmp.Or(run.branch, "main")}
	if name == "pull_request" {
		env = append(env, "GITHUB_HEAD_REF="+run.branch, "GITHUB_BASE_REF=main")
	}
	return env
}

func simulateGitHub(r *ciRepository) ciService {
	home, number := r.t.TempDir(), 0
	workspace, temp, runs := filepath.Join(home, "workspace"), filepath.Join(home, "temp"), filepath.Join(home, "runs")
	caches := gitHubCaches{r, filepath.Join(home, "caches")}
	r.check(os.WriteFile(filepath.Join(home, "gh"), []byte(fakeGH), 0o755))
	context := map[string]string{"runner.temp": temp, "github.event.repository.default_branch || github.ref_name": "main", "vars.MUTATION_PARTS": "2"}
	env := []string{
		"PATH=" + home + ":" + os.Getenv("PATH"), "RUNNER_TEMP=" + temp, "GITHUB_ACTIONS=true", "RUNS=" + runs, "GITHUB_ENV=" + temp + "/env",
		"GITHUB_REPOSITORY=" + forgetest.Repository, "GITHUB_OUTPUT=" + temp + "/output", "GITHUB_STEP_SUMMARY=" + temp + "/summary",
	}
	for _, secret := range r.secrets {
		if name, value, _ := strings.Cut(secret, "="); name == "GITHUB_TOKEN" {
			context["secrets."+name] = value
		} else {
			env = append(env, secret)
		}
	}
	expand := func(text string) string {
		return gitHubExpression.ReplaceAllStringFunc(text, func(expression string) string { return context[expression[4:len(expression)-3]] })
	}
	runJob := func(run ciRun, job gitHubJob, artifacts string) (err error) {
		r.mustRun(home, "rm -rf temp; mkdir temp")
		branch, event := cmp.Or(run.branch, "main"), r.gitHubEvent(run, home+"/event")
		for _, step := range job.Steps {
			switch action, _, _ := strings.Cut(step.Uses, "@"); action {
			case "actions/checkout":
				r.checkOut(workspace, branch)
			case "actions/cache/save":
				caches.save(branch, expand(step.With["key"]), expand(step.With["path"]))
			case "actions/cache/restore":
				caches.restore(branch, expand(step.With["restore-keys"]), temp)
			case "actions/upload-artifact":
				// An artifact of several paths starts at the folder that they share.
				paths := strings.Fields(expand(step.With["path"]))
				for _, path := range paths {
					r.copyTree(path, filepath.Join(artifacts, expand(step.With["name"]), strings.TrimPrefix(path, lo.Ternary(len(paths) > 1, temp, path))))
				}
			case "actions/download-artifact":
				found, _ := filepath.Glob(filepath.Join(artifacts, cmp.Or(step.With["name"], step.With["pattern"])))
				for _, artifact := range found {
					r.copyTree(artifact, expand(step.With["path"]))
				}
			case "":
				added, _ := os.ReadFile(temp + "/env")
				stepEnv := slices.Concat(env, event, strings.Fields(string(added)))
				for name, value := range step.Env {
					stepEnv = append(stepEnv, name+"="+expand(value))
				}
				err = errors.Join(err, r.run(workspace, step.Run, stepEnv...))
			}
		}
		return err
	}
	return func(run ciRun) ciOutcome {
		var workflow struct{ Jobs map[string]gitHubJob }
		r.decode(".github/workflows/cupel-"+run.trigger+".yml", &workflow)
		if caller := workflow.Jobs["cupel"]; caller.Uses != "" {
			file, ref, _ := strings.Cut(caller.Uses[strings.Index(caller.Uses, ".github"):], "@")
			caller.With["setup"] = installing.ReplaceAllString(caller.With["setup"], ":")
			r.decodeCalled(file, ref, gitHubInput, caller.With, &workflow)
		}
		number++
		context["github.run_id"] = fmt.Sprint(number)
		artifacts := filepath.Join(runs, fmt.Sprint(number))
		r.check(os.MkdirAll(artifacts, 0o755))
		r.check(runJob(run, workflow.Jobs["plan"], artifacts))
		outputs, _ := os.ReadFile(temp + "/output")
		var matrix struct{ Include []plan.Job }
		r.check(json.Unmarshal([]byte(strings.TrimPrefix(string(outputs), "due=true\nmatrix=")), &matrix))
		for _, job := range matrix.Include {
			if context["matrix.index"], context["matrix.part"] = fmt.Sprint(job.Index), job.Part; job.Index != run.lostPart {
				r.check(runJob(run, workflow.Jobs["parts"], artifacts))
			}
		}
		return ciOutcome{filepath.Join(artifacts, "mutation"), len(matrix.Include), runJob(run, workflow.Jobs["report"], artifacts)}
	}
}
