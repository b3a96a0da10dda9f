package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

type kubernetesJob struct {
	Completions int
	Template    struct {
		Spec struct {
			Containers []struct {
				Args []string
				Env  []struct{ Name, Value string }
			}
		}
	}
}

// simulateKubernetes runs each container of each CronJob once, and returns the folder of the results.
func simulateKubernetes(r *ciRepository) string {
	volume := r.t.TempDir()
	for document := range strings.SplitSeq(r.read(".kubernetes/cupel.yaml"), "\n---\n") {
		var resource struct {
			Metadata struct{ Name string }
			Spec     struct {
				JobTemplate struct{ Spec kubernetesJob } `yaml:"jobTemplate"`
			}
		}
		r.check(yaml.Unmarshal([]byte(document), &resource))
		job := resource.Spec.JobTemplate.Spec
		for _, container := range job.Template.Spec.Containers {
			var env []string
			for _, variable := range container.Env {
				env = append(env, variable.Name+"="+variable.Value)
			}
			env = append(append(env, r.secrets...), "CUPEL_DATA="+volume, "CUPEL_GIT_URL="+r.dir, "CUPEL_REPOSITORY=acme/shop", "CUPEL_JOB="+resource.Metadata.Name+"-29000000")
			if job.Completions == 0 {
				r.mustRun(r.t.TempDir(), container.Args[0], env...)
			}
			for index := range job.Completions {
				r.mustRun(r.t.TempDir(), container.Args[0], append(env, fmt.Sprint("JOB_COMPLETION_INDEX=", index))...)
			}
		}
	}
	return filepath.Join(volume, "cupel-weekly/runs/29000000/mutation")
}
