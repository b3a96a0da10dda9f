package store

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/schema"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(reporttest.Pipe(t, "", append([]string{"git", "-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...))
}

func newRemote(t *testing.T, format string) string {
	dir := t.TempDir()
	git(t, dir, "init", "--bare", "--object-format="+format)
	git(t, dir, "config", "uploadpack.allowFilter", "true")
	return dir
}

func storing(fields, repository string, week int, env ...string) reporttest.Case {
	options := engine.Options{Run: reporttest.Weekly("github", week)}
	options.Run.Repository = repository
	return reporttest.Case{
		Policy: "report \"store\" \"all\" {\n" + fields + "\n}", Plugins: []engine.Plugin{Report}, Stages: reporttest.Code(reporttest.Shop()), Options: options, Env: env,
	}
}

func stored(t *testing.T, remote string) []string {
	return strings.Fields(git(t, remote, "ls-tree", "-r", "--name-only", DefaultBranch))
}

func TestNoWriterLosesItsResultToAnother(t *testing.T) {
	t.Parallel()
	const writers = 6
	remotes, folder := []string{newRemote(t, "sha1"), newRemote(t, "sha256")}, t.TempDir()
	var writing sync.WaitGroup
	for i := range writers {
		for _, fields := range []string{fmt.Sprintf("git = %q", remotes[0]), fmt.Sprintf("git = %q", remotes[1]), fmt.Sprintf("folder = %q", folder)} {
			writing.Go(func() {
				if step, _ := storing(fields, fmt.Sprint("acme/r", i%3), i).Execute(t).Step("report.store.all"); step.Status != schema.StepPassed {
					t.Errorf("%s: %+v", fields, step)
				}
			})
		}
	}
	writing.Wait()
	inFolder, _ := fs.Glob(os.DirFS(folder), "*/*/result.json")
	testcheck.Equal(t, []int{len(stored(t, remotes[0])), len(stored(t, remotes[1])), len(inFolder)}, []int{writers, writers, writers})
	git(t, remotes[0], "fsck", "--strict")
}

func TestOnlyABranchOfCupelsAloneStartsAnew(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ message, protected, commits string }{
		{"Add\n\n" + counter + "1000", "false", "1"}, {"Add\n\n" + counter + "1000", "true", "3"}, {"By hand", "false", "3"},
	} {
		remote := newRemote(t, "sha1")
		fields := fmt.Sprintf("git = %q", remote)
		git(t, remote, "config", "receive.denyNonFastForwards", test.protected)
		storing(fields, "acme/a", 1).Execute(t)
		git(t, remote, "update-ref", "refs/heads/"+DefaultBranch, git(t, remote, "commit-tree", "-m", test.message, "-p", DefaultBranch, DefaultBranch+"^{tree}"))
		storing(fields, "acme/b", 2).Execute(t).Ended("report.store.all", schema.StepPassed)
		testcheck.Equal(t, git(t, remote, "rev-list", "--count", DefaultBranch), test.commits)
		testcheck.Equal(t, len(stored(t, remote)), 2)
		testcheck.Equal(t, strings.Contains(git(t, remote, "log", "-1", DefaultBranch), counter), test.message != "By hand")
	}
}

func TestATokenOpensARemoteAndIsNeverShown(t *testing.T) {
	t.Parallel()
	remote := newRemote(t, "sha1")
	program, err := exec.LookPath("git")
	testcheck.Must(t, err)
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(remote), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ci"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, token, _ := r.BasicAuth(); token != "right-token" {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	fields := fmt.Sprintf("git = %q\ntoken_env = \"RESULTS_TOKEN\"", server.URL+"/"+filepath.Base(remote))
	for week := range 2 {
		storing(fields, "acme/a", week, "RESULTS_TOKEN=right-token").Execute(t).Ended("report.store.all", schema.StepPassed)
	}
	refused := storing(fields, "acme/a", 3, "RESULTS_TOKEN=wrong-token").Execute(t)
	refused.Ended("report.store.all", schema.StepErrored, "403")
	reporttest.Lacks(t, refused.File("result.json"), "wrong-token")
	storing(fields, "acme/a", 4).Execute(t).Ended("report.store.all", schema.StepErrored, "RESULTS_TOKEN is not set")
	fork := storing(fields, "acme/a", 5)
	fork.Run.Event = schema.EventPullRequest
	reporttest.Contains(t, fork.Execute(t).Said, "not stored")
	testcheck.Equal(t, len(stored(t, remote)), 2)
}

func TestOldRunsOfABranchGoFromBothPlaces(t *testing.T) {
	t.Parallel()
	remote, folder := newRemote(t, "sha1"), t.TempDir()
	for _, fields := range []string{fmt.Sprintf("git = %q", remote), fmt.Sprintf("folder = %q", folder)} {
		review := storing(fields, "acme/a", 0)
		review.Run.PullRequest = 1
		review.Execute(t)
		storing(fields, "acme/a", 20).Execute(t)
	}
	inFolder, _ := fs.Glob(os.DirFS(folder), "*/*")
	testcheck.Equal(t, []int{len(stored(t, remote)), len(inFolder)}, []int{1, 1})
}

func TestYearsOfDailyRunsStayFew(t *testing.T) {
	t.Parallel()
	present := []string{"elsewhere/20200101T000000Z_branch_0/result.json"}
	for days := range 5 * 365 {
		result := schema.Result{Run: reporttest.Weekly("", 0)}
		result.Run.Started = result.Run.Started.AddDate(0, 0, days)
		// The last half year never finishes, and the runs before it must stay.
		if days > 5*365-180 {
			result.Steps = []schema.Step{{Status: schema.StepErrored}}
		}
		entry, err := NewEntry(result)
		testcheck.Must(t, err)
		present = append(present, entry.Path)
		present = lo.Without(present, entry.stale(present)...)
	}
	if len(present) < 140 || len(present) > 180 || !slices.ContainsFunc(present, func(name string) bool { return strings.Contains(name, "/202601") }) || present[0][0] != 'e' {
		t.Errorf("%d are left: %q", len(present), present)
	}
}
