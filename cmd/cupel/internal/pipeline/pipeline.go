// Package pipeline writes the files that make a CI service run a policy's triggers.
package pipeline

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/spf13/afero"
	"golang.org/x/mod/semver"

	"github.com/cupel/cupel/schema"
)

// A Project is what the files are written from.
type Project struct {
	Policy *schema.Policy
	// Files has paths relative to the project.
	Files afero.Fs
	// Folder is the project's place in its repository: "." or "services/api".
	Folder string
	// TestFolders are those in which a suite was detected.
	TestFolders []string
	// Flags are passed on to every cupel command.
	Flags []string
	// Version is the cupel to install.
	Version string
}

// A view is what a template reads.
type view struct {
	settings
	Project
	Header string
	// Release is the version that `go install` takes, or empty if the policy says how to install.
	Release  string
	Packages []string
	Jobs     []job
}

//go:embed *.tmpl
var templates embed.FS

// Generate returns a service's files by their paths in the repository.
func Generate(service string, project Project) (map[string][]byte, error) {
	v, err := newView(service, project)
	if err != nil {
		return nil, err
	}
	parsed, err := template.New("").Delims("[%", "%]").Funcs(v.functions()).ParseFS(templates, "*.tmpl")
	if err != nil {
		return nil, err
	}
	groups := map[string][]job{}
	for _, j := range v.Jobs {
		name := fileOf(service, project.Folder, j)
		groups[name] = append(groups[name], j)
	}
	files := map[string][]byte{}
	for name, jobs := range groups {
		var out bytes.Buffer
		v.Jobs = jobs
		if err := parsed.ExecuteTemplate(&out, service+".tmpl", v); err != nil {
			return nil, err
		}
		files[name] = out.Bytes()
	}
	return files, nil
}

func newView(service string, project Project) (view, error) {
	v := view{Project: project, Header: header(service, project.Folder)}
	if block := project.Policy.Block("ci." + service); block != nil {
		if err := block.Decode(&v.settings); err != nil {
			return v, err
		}
	}
	v.Timeout.Duration = cmp.Or(v.Timeout.Duration, 6*time.Hour)
	detected, packages := detectSetup(project.Files, project.folders())
	if v.Setup == nil {
		v.Setup = detected
	}
	if v.Image == "" {
		v.Image, v.Packages = "golang:1", packages
	}
	if v.Install == nil {
		v.Release = "v" + strings.TrimPrefix(project.Version, "v")
		if semver.Canonical(v.Release) != v.Release || semver.Prerelease(v.Release) != "" {
			v.Release = "latest"
		}
		v.Install = []string{"go install github.com/cupel/cupel/cmd/cupel@" + v.Release}
	}
	for _, trigger := range project.Policy.Triggers() {
		if service == "kubernetes" && trigger.Event != schema.EventSchedule && trigger.Event != schema.EventManual {
			continue
		}
		j := newJob(trigger, project, service, v.settings)
		if slices.ContainsFunc(v.Jobs, func(other job) bool { return other.ID == j.ID }) {
			return v, fmt.Errorf("trigger.%s and another would both be %q in CI: rename one", trigger.Name, j.ID)
		}
		if service == "kubernetes" && len(j.ID+"-report") > maxCronJobName {
			return v, fmt.Errorf("%s-report is over the %d characters of a CronJob's name: shorten trigger.%s", j.ID, maxCronJobName, trigger.Name)
		}
		v.Jobs = append(v.Jobs, j)
	}
	if len(v.Jobs) == 0 {
		return v, fmt.Errorf("the policy has no trigger that %s can start: add one, such as\n\n  trigger \"weekly\" {\n    schedule = \"17 3 * * 6\"\n    run      = [mutation.code]\n  }", service)
	}
	return v, nil
}

const maxCronJobName = 52
