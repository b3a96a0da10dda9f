// Package ci reads where and why cupel runs from the environment and from git.
package ci

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// An Occasion is what started a run.
type Occasion struct {
	// Run has no Trigger yet.
	Run schema.Run

	root string
	// schedule is the cron text, or the name, of the schedule that fired.
	schedule string
	// target is the branch that is pushed to, or that a pull request targets.
	target string
	// since is the ref that the change starts from.
	since string
}

// Detect describes the run of the project at root.
func Detect(ctx context.Context, root string, getenv func(string) string) (Occasion, error) {
	occasion := Occasion{root: root}
	run := &occasion.Run
	switch {
	case getenv("GITHUB_ACTIONS") == "true":
		if err := occasion.readGitHub(getenv); err != nil {
			return occasion, err
		}
	case getenv("GITLAB_CI") == "true":
		occasion.readGitLab(getenv)
	case getenv("JOB_COMPLETION_INDEX") != "":
		run.CI = "kubernetes"
	case !slices.Contains([]string{"", "0", "false"}, strings.ToLower(getenv("CI"))):
		run.CI = "other"
	}
	// These let any other service say the same.
	for name, value := range map[string]*string{
		"CUPEL_CI": &run.CI, "CUPEL_EVENT": &run.Event, "CUPEL_REPOSITORY": &run.Repository,
		"CUPEL_BRANCH": &run.Branch, "CUPEL_DEFAULT_BRANCH": &run.DefaultBranch, "CUPEL_BASE_REF": &run.BaseRef,
	} {
		*value = cmp.Or(getenv(name), *value)
	}
	occasion.readGit(ctx)
	run.Event, run.Started = cmp.Or(run.Event, schema.EventManual), time.Now().UTC().Truncate(time.Second)
	if run.Event == schema.EventPullRequest {
		occasion.since, occasion.target = run.BaseRef, cmp.Or(occasion.target, strings.TrimPrefix(run.BaseRef, "origin/"))
	} else {
		occasion.target = run.Branch
	}
	return occasion, nil
}

// readGit fills in what the service did not say. The commit is always the one
// that is checked out, since a job may check out another than its event's.
func (o *Occasion) readGit(ctx context.Context) {
	git := func(args ...string) string {
		if output, err := world.Git(ctx, o.root, args...); err == nil {
			return output
		}
		return ""
	}
	run := &o.Run
	run.Commit = cmp.Or(git("rev-parse", "--verify", "--quiet", "HEAD"), run.Commit)
	if run.Commit != "" && run.Branch == "" {
		run.Branch = git("branch", "--show-current")
	}
	if run.Commit != "" && run.DefaultBranch == "" {
		// Sorted by name: HEAD before main before master.
		refs := git("for-each-ref", "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)", "--sort=refname:lstrip=-1", "--count=1",
			"refs/remotes/origin/HEAD", "refs/heads/main", "refs/remotes/origin/main", "refs/heads/master", "refs/remotes/origin/master")
		run.DefaultBranch = strings.TrimPrefix(strings.TrimPrefix(refs, "refs/heads/"), "refs/remotes/origin/")
	}
	if run.Commit != "" && run.Repository == "" {
		run.Repository = repositoryOf(git("config", "remote.origin.url"))
	}
	top, prefix, err := world.Locate(ctx, o.root)
	if err != nil {
		top, prefix = o.root, ""
	}
	run.Repository, run.Project = cmp.Or(run.Repository, filepath.Base(top)), strings.TrimSuffix(prefix, "/")
	run.Teams = ownersOf(top, run.Project)
}

// repositoryOf gives "owner/name" for a remote's address, without host or credentials.
func repositoryOf(remote string) string {
	remote = strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(remote), "/"), ".git")
	if scheme, rest, isURL := strings.Cut(remote, "://"); isURL && scheme != "file" {
		_, name, _ := strings.Cut(rest, "/")
		return name
	}
	if host, name, isSSH := strings.Cut(remote, ":"); isSSH && len(host) > 1 && host != "file" {
		return strings.TrimPrefix(name, "/")
	}
	return strings.Trim(path.Base(remote), ".")
}
