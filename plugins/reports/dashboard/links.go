package dashboard

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
)

// runPage splits the address of a run on GitHub or GitLab.
var runPage = regexp.MustCompile(`^(https?://.+?)(?:/actions/runs|(/-)/pipelines)/\d+`)

// link returns the address of a page of the run's repository, or nothing if its forge is unknown.
func (r *run) link(page string) string {
	match := runPage.FindStringSubmatch(r.URL)
	if match == nil {
		return ""
	}
	return match[1] + match[2] + (&url.URL{Path: "/" + page}).EscapedPath()
}

func (r *run) CommitLink(commit string) string { return r.link("commit/" + commit) }

func (r *run) CompareLink(from, to string) string { return r.link("compare/" + from + "..." + to) }

func (r *run) FileLink(file string, line int) string {
	link := r.link(path.Join("blob", r.Commit, r.Project, file))
	if link == "" || r.Commit == "" || file == "" {
		return ""
	}
	return fmt.Sprintf("%s#L%d", link, max(line, 1))
}
