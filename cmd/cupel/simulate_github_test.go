package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cupel/cupel/cmd/cupel/internal/plan"
	"github.com/cupel/cupel/plugins/reports/forgetest"
)

type gitHubJob struct {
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

func simulateGitHub(r *ciRepository) weeklyRun {
	var workflow struct{ Jobs map[string]gitHubJob }
	r.decode(".github/workflows/cupel-weekly.yml", &workflow)
	home, number := r.t.TempDir(), 0
	workspace, temp, runs := filepath.Join(home, "workspace"), filepath.Join(home, "temp"), filepath.Join(home, "runs")
	r.check(os.WriteFile(filepath.Join(home, "gh"), []byte(fakeGH), 0o755))
	r.check(os.WriteFile(filepath.Join(home, "event"), []byte(`{"schedule": "17 3 * * 6"}`), 0o644))
	context := map[string]string{"runner.temp": temp, "github.event.repository.default_branch || github.ref_name": "main"}
	env := []string{
		"PATH=" + home + ":" + os.Getenv("PATH"), "RUNS=" + runs, "RUNNER_TEMP=" + temp, "GITHUB_ACTIONS=true",
		"GITHUB_EVENT_NAME=schedule", "GITHUB_EVENT_PATH=" + home + "/event", "GITHUB_REF_NAME=main",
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
	runJob := func(name, artifacts string) {
		r.mustRun(home, "rm -rf temp; mkdir temp")
		for _, step := range workflow.Jobs[name].Steps {
			switch action, _, _ := strings.Cut(step.Uses, "@"); action {
			case "actions/checkout":
				r.checkOut(workspace)
			case "actions/upload-artifact":
				r.copyTree(expand(step.With["path"]), filepath.Join(artifacts, expand(step.With["name"])))
			case "actions/download-artifact":
				found, _ := filepath.Glob(filepath.Join(artifacts, step.With["pattern"]))
				for _, artifact := range found {
					r.copyTree(artifact, expand(step.With["path"]))
				}
			case "":
				stepEnv := slices.Clone(env)
				for name, value := range step.Env {
					stepEnv = append(stepEnv, name+"="+expand(value))
				}
				if err := r.run(workspace, step.Run, stepEnv...); name != "report" {
					r.check(err)
				}
			}
		}
	}
	return func(lostPart int) string {
		number++
		artifacts := filepath.Join(runs, fmt.Sprint(number))
		r.check(os.MkdirAll(artifacts, 0o755))
		runJob("plan", artifacts)
		outputs, _ := os.ReadFile(temp + "/output")
		var matrix struct{ Include []plan.Job }
		r.check(json.Unmarshal([]byte(strings.TrimPrefix(string(outputs), "due=true\nmatrix=")), &matrix))
		if len(matrix.Include) != 2 {
			r.t.Fatalf("want two parts, got %s", outputs)
		}
		for _, job := range matrix.Include {
			if context["matrix.index"], context["matrix.part"] = fmt.Sprint(job.Index), job.Part; job.Index != lostPart {
				runJob("parts", artifacts)
			}
		}
		runJob("report", artifacts)
		return filepath.Join(artifacts, "mutation")
	}
}
