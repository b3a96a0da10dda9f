package main

import (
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
}

func newCIRepository(t *testing.T, from string, secrets []string) *ciRepository {
	r := &ciRepository{t: t, dir: filepath.Join(t.TempDir(), "my project"), secrets: secrets, cache: t.TempDir()}
	r.copyTree(from, r.dir)
	r.mustRun(r.dir, "git init --quiet --initial-branch main; git add --all; git commit --quiet --message start")
	return r
}

func (r *ciRepository) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// installing matches the lines that download what this machine already has.
var installing = regexp.MustCompile(`(?m)^(go install|apt-get|npm install) .*$`)

func (r *ciRepository) run(dir, script string, env ...string) error {
	command := exec.Command("bash", "-euo", "pipefail", "-c", installing.ReplaceAllString(script, ""))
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
func (r *ciRepository) checkOut(dir string) {
	r.mustRun(r.dir, `rm -rf "$TO"; git clone --quiet . "$TO"`, "TO="+dir)
}

// copyTree adds a file or a folder, if it is there, to another place.
func (r *ciRepository) copyTree(from, to string) {
	r.t.Helper()
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		r.check(os.CopyFS(to, os.DirFS(from)))
	} else if text, err := os.ReadFile(from); err == nil {
		r.check(os.MkdirAll(filepath.Dir(to), 0o755))
		r.check(os.WriteFile(to, text, 0o644))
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
