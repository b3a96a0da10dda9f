package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// A ciRepository is a git repository whose CI files a test runs.
type ciRepository struct {
	t   *testing.T
	dir string
	// secrets are for the jobs that the CI file gives them to.
	secrets []string
	cache   string
	// platform has the reusable files that its own may call.
	platform *ciRepository
}

func newCIRepository(t *testing.T, from string, secrets []string) *ciRepository {
	r := &ciRepository{t: t, dir: filepath.Join(t.TempDir(), "my project"), secrets: secrets, cache: t.TempDir()}
	r.check(os.CopyFS(r.dir, os.DirFS(from)))
	r.mustRun(r.dir, "git init --quiet --initial-branch main; git add --all; git commit --quiet --message start")
	return r
}

func (r *ciRepository) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// A ciRun runs the commands of a trigger's jobs in order, as a service would.
type ciRun struct {
	trigger string
	// branch is that of a pull request. Without one, this is the schedule on main.
	branch string
	// queued says that the pull request is in a merge queue.
	queued bool
	// lostPart is the index of a part that never runs.
	lostPart int
}

// A ciOutcome has the folder of a run's results, its number of parts, and the report job's error.
type ciOutcome struct {
	results string
	parts   int
	err     error
}

// A ciService keeps caches and artifacts from one run to the next.
type ciService func(ciRun) ciOutcome

// installing matches the lines that download what this machine already has.
var installing = regexp.MustCompile(`(?m)^(.* go install|apt-get|npm install|pip install|go mod download) .*$`)

func (r *ciRepository) run(dir, script string, env ...string) error {
	command := exec.Command("bash", "-euo", "pipefail", "-c", installing.ReplaceAllString(script, ":"))
	command.Dir, command.Env = dir, slices.Concat(os.Environ(), gitIdentity, []string{"CUPEL_CACHE_DIR=" + r.cache}, env)
	output, err := command.CombinedOutput()
	r.t.Logf("$ %s\n%s", script, output)
	return err
}

func (r *ciRepository) mustRun(dir, script string, env ...string) {
	r.t.Helper()
	r.check(r.run(dir, script, env...))
}

// checkOut replaces a folder with a new clone, as a job starts with.
func (r *ciRepository) checkOut(dir, branch string) {
	r.mustRun(r.dir, `rm -rf "$TO"; git clone --quiet --branch "$BRANCH" . "$TO"`, "TO="+dir, "BRANCH="+cmp.Or(branch, "main"))
}

// copyTree adds a file or a folder, if it is there, to another place.
func (r *ciRepository) copyTree(from, to string) {
	r.t.Helper()
	if _, err := os.Stat(from); err == nil {
		r.check(os.MkdirAll(filepath.Dir(to), 0o755))
		r.check(exec.Command("cp", "--archive", "--force", "--no-target-directory", from, to).Run())
	}
}

func (r *ciRepository) read(name string) string {
	r.t.Helper()
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	r.check(err)
	return string(text)
}

func (r *ciRepository) decode(name string, into any) {
	r.t.Helper()
	r.check(yaml.Unmarshal([]byte(r.read(name)), into))
}

func (r *ciRepository) commitWith(name, old, replacement string) {
	r.t.Helper()
	r.check(os.WriteFile(filepath.Join(r.dir, name), []byte(strings.Replace(r.read(name), old, replacement, 1)), 0o644))
	r.mustRun(r.dir, "git commit --quiet --all --message change")
}

func (r *ciRepository) commitWithout(name, text string) { r.commitWith(name, text, "") }
