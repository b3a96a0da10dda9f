package main

import (
	"fmt"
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
	Cache     struct {
		Key   string
		Paths []string
	}
	Artifacts struct{ Paths []string }
}

func simulateGitLab(r *ciRepository) weeklyRun {
	var jobs map[string]gitLabJob
	r.decode(".gitlab/cupel.yml", &jobs)
	project, caches := filepath.Join(r.t.TempDir(), "project"), r.t.TempDir()
	runJob := func(name, artifacts string, node int) error {
		job, base := jobs[name], jobs[jobs[name].Extends]
		variables := map[string]string{
			"GITLAB_CI": "true", "CI_PIPELINE_SOURCE": "schedule", "CI_PROJECT_DIR": project, "CI_PROJECT_PATH": forgetest.Repository,
			"CI_COMMIT_BRANCH": "main", "CI_COMMIT_REF_SLUG": "main", "CI_DEFAULT_BRANCH": "main", "CI_NODE_TOTAL": "1",
		}
		if node > 0 {
			variables["CI_NODE_INDEX"], variables["CI_NODE_TOTAL"] = fmt.Sprint(node), fmt.Sprint(job.Parallel)
		}
		expand := func(text string) string { return os.Expand(text, func(name string) string { return variables[name] }) }
		env := slices.Clone(r.secrets)
		for _, source := range []map[string]string{variables, base.Variables, job.Variables} {
			for name, value := range source {
				env = append(env, name+"="+expand(value))
			}
		}
		copyPaths := func(paths []string, from, to string) {
			for _, path := range paths {
				r.copyTree(filepath.Join(from, path), filepath.Join(to, path))
			}
		}
		cache := filepath.Join(caches, expand(job.Cache.Key))
		r.checkOut(project)
		copyPaths(job.Cache.Paths, cache, project)
		if node == 0 {
			r.copyTree(artifacts, project)
		}
		err := r.run(project, strings.Join(slices.Concat(base.Before, job.Script), "\n"), env...)
		r.mustRun(project, strings.Join(job.After, "\n"), env...)
		copyPaths(job.Cache.Paths, project, cache)
		copyPaths(job.Artifacts.Paths, project, artifacts)
		return err
	}
	return func(lostPart int) string {
		artifacts := r.t.TempDir()
		r.check(runJob("cupel-weekly-plan", artifacts, 0))
		for node := 1; node <= jobs["cupel-weekly-parts"].Parallel; node++ {
			if node != lostPart {
				r.check(runJob("cupel-weekly-parts", artifacts, node))
			}
		}
		if err := runJob("cupel-weekly-report", artifacts, 0); lostPart == 0 {
			r.check(err)
		}
		return filepath.Join(artifacts, ".cupel/results")
	}
}
