package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/reports/forgetest"
)

type gitLabJob struct {
	Extends   string
	Parallel  int
	Variables map[string]string
	Before    []string `yaml:"before_script"`
	Script    []string
	After     []string `yaml:"after_script"`
	Needs     []string
	Rules     []struct{ Variables map[string]string }
	Cache     []struct {
		Key    any
		Paths  []string
		Policy string
	}
	Artifacts struct{ Paths []string }
}

// simulateGitLab has one runner, whose caches no branch's protection keeps apart.
func simulateGitLab(r *ciRepository) ciService {
	project, caches := filepath.Join(r.t.TempDir(), "project"), r.t.TempDir()
	copyPaths := func(paths []string, from, to string) {
		for _, path := range paths {
			r.copyTree(filepath.Join(from, path), filepath.Join(to, path))
		}
	}
	return func(run ciRun) ciOutcome {
		var jobs map[string]gitLabJob
		var own struct {
			Include []struct {
				File, Ref string
				Inputs    map[string]string
			}
		}
		if r.decode(".gitlab/cupel.yml", &own); own.Include != nil {
			r.decodeCalled(own.Include[0].File, own.Include[0].Ref, gitLabInput, own.Include[0].Inputs, &jobs)
		} else {
			r.decode(".gitlab/cupel.yml", &jobs)
		}
		artifacts, branch, id := r.t.TempDir(), cmp.Or(run.branch, "main"), "cupel-"+run.trigger
		runJob := func(name string, node int) error {
			job, base := jobs[name], jobs[jobs[name].Extends]
			variables := map[string]string{
				"GITLAB_CI": "true", "CI_PIPELINE_SOURCE": "schedule", "CI_PROJECT_DIR": project, "CI_PROJECT_PATH": forgetest.Repository,
				"CI_COMMIT_BRANCH": branch, "CI_COMMIT_REF_NAME": branch, "CI_COMMIT_REF_SLUG": branch, "CI_DEFAULT_BRANCH": "main", "CI_NODE_TOTAL": "1",
			}
			if run.branch != "" {
				variables["CI_PIPELINE_SOURCE"] = "push"
				maps.Copy(variables, base.Rules[1].Variables)
			}
			if job.Parallel > 0 {
				variables["CI_NODE_INDEX"], variables["CI_NODE_TOTAL"] = fmt.Sprint(node), fmt.Sprint(job.Parallel)
			}
			expand := func(text string) string { return os.Expand(text, func(name string) string { return variables[name] }) }
			env := slices.Clone(r.secrets)
			for _, source := range []map[string]string{variables, base.Variables, job.Variables} {
				for name, value := range source {
					env = append(env, name+"="+expand(value))
				}
			}
			r.checkOut(project, branch)
			for _, cache := range job.Cache {
				if cache.Policy != "push" {
					copyPaths(cache.Paths, filepath.Join(caches, expand(fmt.Sprint(cache.Key))), project)
				}
			}
			for _, needed := range job.Needs {
				r.copyTree(filepath.Join(artifacts, needed), project)
			}
			if job.Before == nil {
				job.Before = base.Before
			}
			err := r.run(project, strings.Join(slices.Concat(job.Before, job.Script), "\n"), env...)
			r.mustRun(project, strings.Join(job.After, "\n"), env...)
			for _, cache := range job.Cache {
				if folder := filepath.Join(caches, expand(fmt.Sprint(cache.Key))); cache.Policy != "pull" {
					r.check(os.RemoveAll(folder))
					copyPaths(cache.Paths, project, folder)
				}
			}
			copyPaths(job.Artifacts.Paths, project, filepath.Join(artifacts, name))
			return err
		}
		r.check(runJob(id+"-install", 0))
		r.check(runJob(id+"-plan", 0))
		parts := max(1, jobs[id+"-parts"].Parallel)
		for node := 1; node <= parts; node++ {
			if node != run.lostPart {
				r.check(runJob(id+"-parts", node))
			}
		}
		return ciOutcome{filepath.Join(artifacts, id+"-report/.cupel/results"), parts, runJob(id+"-report", 0)}
	}
}
