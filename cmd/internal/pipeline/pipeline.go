// Package pipeline writes the files that make a CI service run a policy's triggers.
package pipeline

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"slices"
	"text/template"
	"time"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// A Project is what the files are written from.
type Project struct {
	Plugins *engine.Registry
	Policy  *schema.Policy
	// PolicyFor returns the policy as a run sees it.
	PolicyFor func(schema.Run) *schema.Policy
	// Files has paths from the top of the project's repository.
	Files afero.Fs
	// Folder is the project's place in its repository: "." or "services/api".
	Folder string
	// Suites are those that were detected.
	Suites []engine.Test
	// Flags are passed on to every cupel command.
	Flags []string
	// Version is the cupel to install.
	Version string
	// SharedPolicy asks for reusable files. It is the policy's path in its repository.
	SharedPolicy string
}

// A view is what a template reads.
type view struct {
	settings
	Project
	machine
	Header string
	Jobs   []job
	// Stage is GitLab's. InBranchPipelines says that its merge requests have no pipelines of their own.
	Stage             string
	InBranchPipelines bool

	service string
	notes   []string
}

//go:embed *.tmpl
var templates embed.FS

// Generate returns a service's files by their paths in the repository, and what the user should know of them.
func Generate(service string, project Project) (files map[string][]byte, notes []string, err error) {
	v, err := newView(service, project)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := v.parse()
	if err != nil {
		return nil, nil, err
	}
	groups := map[string][]job{}
	for _, j := range v.Jobs {
		name := fileOf(service, project.Folder, j)
		if project.SharedPolicy != "" {
			name = sharedFile(service, project.SharedPolicy, j)
		}
		groups[name] = append(groups[name], j)
	}
	files = map[string][]byte{}
	for name, jobs := range groups {
		var out bytes.Buffer
		v.Jobs = jobs
		if err := parsed.ExecuteTemplate(&out, service+".tmpl", v); err != nil {
			return nil, nil, err
		}
		files[name] = out.Bytes()
	}
	return files, v.notes, nil
}

func (v view) parse() (*template.Template, error) {
	return template.New("").Delims("[%", "%]").Funcs(v.functions()).ParseFS(templates, "*.tmpl")
}

func readSettings(service string, project Project) (view, error) {
	v := view{Project: project, Header: Header(service, project.Folder), service: service}
	if block := project.Policy.Block("ci." + service); block != nil {
		if err := block.Decode(&v.settings); err != nil {
			return v, err
		}
	}
	v.Timeout.Duration = cmp.Or(v.Timeout.Duration, 6*time.Hour)
	if v.Archive != "" {
		v.Install = v.fromArchive()
	}
	return v, nil
}

func newView(service string, project Project) (view, error) {
	v, err := readSettings(service, project)
	switch {
	case err != nil:
		return v, err
	case project.SharedPolicy == "":
		v.equip()
	case v.Shared == "":
		return v, fmt.Errorf("--shared is for github and gitlab, and needs the name of this repository in the policy: add `shared = \"OWNER/NAME\"` to its ci %q block", service)
	default:
		v.Header = SharedHeader(service, project.SharedPolicy)
		v.equipShared()
	}
	for _, trigger := range project.Policy.Triggers() {
		if service == "kubernetes" && trigger.Event != schema.EventSchedule && trigger.Event != schema.EventManual {
			continue
		}
		j := v.newJob(trigger)
		if slices.ContainsFunc(v.Jobs, func(other job) bool { return other.ID == j.ID }) {
			return v, fmt.Errorf("trigger.%s and another would both be %q in CI: rename one", trigger.Name, j.ID)
		}
		if service == "kubernetes" && len(j.ID+"-report") > maxCronJobName {
			return v, fmt.Errorf("%s-report is over the %d characters of a CronJob's name: shorten trigger.%s", j.ID, maxCronJobName, trigger.Name)
		}
		if j.Parts > v.mostParts() {
			return v, fmt.Errorf("ci.gitlab has %d parts, and GitLab lets the report wait for %d: lower `parts`", j.Parts, v.mostParts())
		}
		v.Jobs = append(v.Jobs, j)
	}
	if len(v.Jobs) == 0 {
		return v, fmt.Errorf("the policy has no trigger that %s can start: add one, such as\n\n  trigger \"weekly\" {\n    schedule = \"17 3 * * 6\"\n    run      = [mutation.code]\n  }", service)
	}
	if project.SharedPolicy != "" {
		return v, nil
	}
	if service == "gitlab" {
		v.fitGitLab()
	}
	v.callShared()
	return v, nil
}

const (
	maxCronJobName = 52
	// maxNeeds is the most jobs that one on GitLab can wait for. Parallel ones count singly.
	maxNeeds = 50
)

func (v view) mostParts() int {
	switch {
	case v.service != "gitlab":
		return maxJobs
	case v.Builder != "":
		return maxNeeds - 1
	}
	return maxNeeds
}
