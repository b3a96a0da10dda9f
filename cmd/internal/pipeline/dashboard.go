package pipeline

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/cupel/cupel/plugins/reports/store"
)

// DashboardHeader starts the file that publishes the dashboard.
func DashboardHeader(service string) string { return headerOf(service, "--dashboard") }

// Dashboard returns the file that publishes the site from the results in a branch of the repository that it is in.
func Dashboard(service string, project Project) (map[string][]byte, error) {
	if service == "kubernetes" {
		return nil, fmt.Errorf("--dashboard is for the pages of github and gitlab; elsewhere, serve what `cupel dashboard` writes")
	}
	v, err := readSettings(service, project)
	if err != nil {
		return nil, err
	}
	if v.Header = DashboardHeader(service); v.Install == nil {
		v.chooseRelease()
	}
	if v.Stage = "deploy"; v.Image == "" || v.Release != "" {
		v.Image = goImage
	}
	if stages := listOf(readGitLabConfig(project.Files)["stages"]); len(stages) > 0 {
		v.Stage = fmt.Sprint(stages[len(stages)-1])
	}
	stored := struct{ Git, Branch string }{Branch: store.DefaultBranch}
	for _, block := range project.Policy.Blocks {
		if block.Kind == store.Report.Kind.Name && !block.Values["git"].IsNull() {
			if err := block.Decode(&stored); err != nil {
				return nil, err
			}
		}
	}
	parsed, err := v.parse()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.ExecuteTemplate(&out, service+" dashboard", struct {
		view
		Branch string
	}{v, stored.Branch})
	return map[string][]byte{strings.Replace(patterns[service], "*", "cupel-dashboard", 1): out.Bytes()}, err
}
