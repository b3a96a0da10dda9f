package pipeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// Services are those that files can be written for.
var Services = []string{"github", "gitlab", "kubernetes"}

// Kind describes the ci block.
var Kind = schema.Kind{
	Type: "ci", Role: schema.RoleSetting,
	Doc: "Shapes the files that `cupel ci` writes. Its name is the service: `github`, `gitlab` or `kubernetes`.",
	Fields: []schema.Field{
		{Name: "install", Type: schema.Strings, Doc: "Shell lines that put cupel on the PATH. When left out, `archive` does, or else `go install`."},
		{Name: "archive", Type: cty.String, Check: isArchive, Doc: "The address of a release's file of checksums, with its archives beside it, or of one archive. The jobs then need neither Go nor a C compiler."},
		{Name: "sha256", Type: cty.String, Check: isChecksum, Doc: "The checksum of the file that `archive` names."},
		{Name: "setup", Type: schema.Strings, Doc: "Shell lines that install the project's dependencies. When left out, they follow from its manifests and lockfiles."},
		{Name: "env", Type: cty.Map(cty.String), Check: areVariables, Doc: "Variables for every job, written into the file as they are."},
		{Name: "steps", Type: cty.DynamicPseudoType, Check: areSteps, Doc: "A list of what the jobs do before they plan or test. Each has shell lines in `run`, or on GitHub an action in `uses` and its inputs in `with`. It follows `setup`, unless its `before_setup` is true."},
		{Name: "parts", Type: cty.Number, Check: isPartCount, Doc: "The number of jobs for a trigger that mutates all of the code. When left out, GitHub follows the plan, and the others take `max_parts` of a `sharding` section, or else 1."},
		{Name: "timeout", Type: cty.String, Check: schema.IsDuration, Doc: "The time limit of one job: six hours when left out."},
		{Name: "runs_on", Type: schema.Strings, Doc: "GitHub's runner labels, or GitLab's runner tags."},
		{Name: "image", Type: cty.String, Doc: "GitLab and Kubernetes: an image with bash, git and the project's toolchain. When left out, the official image of the project's language, with Debian's packages for other languages."},
		{Name: "shared", Type: cty.String, Check: isRepositoryName, Doc: "GitHub and GitLab: this shared policy's own repository, as `OWNER/NAME`. Importers then call the files that `cupel ci --shared` wrote there."},
		{Name: "merge_request_pipelines", Type: cty.Bool, Doc: "GitLab: whether the project runs its jobs in merge request pipelines. When left out, it is read from `.gitlab-ci.yml`."},
		{Name: "repository", Type: cty.String, Doc: "Kubernetes: the address to clone. When left out, `CUPEL_GIT_URL` of the secret `NAME-git`."},
		{Name: "name", Type: cty.String, Check: isResourceName, Doc: "Kubernetes: what the names of the resources start with: `cupel` when left out."},
	},
	Sections: []schema.Section{{Name: "service", Label: "name", Doc: "A container that runs beside the tests, such as a database.", Fields: []schema.Field{
		{Name: "image", Type: cty.String, Required: true, Doc: "Its image."},
		{Name: "env", Type: cty.Map(cty.String), Check: areVariables, Doc: "Its variables."},
		{Name: "ports", Type: cty.List(cty.Number), Check: arePorts, Doc: "The ports that the tests use: at `localhost`, and on GitLab at the service's name."},
		{Name: "ready", Type: cty.String, Doc: "A shell line that succeeds in the container once it serves. GitLab waits for the image's ports instead."},
	}}},
	Check: func(block *schema.Block) error {
		if !slices.Contains(Services, block.Name) {
			return fmt.Errorf("name it after its service: %s", strings.Join(Services, ", "))
		}
		for field, services := range map[string][]string{
			"runs_on": {"github", "gitlab"}, "image": {"gitlab", "kubernetes"}, "repository": {"kubernetes"}, "name": {"kubernetes"},
			"merge_request_pipelines": {"gitlab"}, "shared": {"github", "gitlab"},
		} {
			if !block.Values[field].IsNull() && !slices.Contains(services, block.Name) {
				return &schema.FieldError{Field: field, Problem: "it is only for " + strings.Join(services, " and "), Hint: "Remove it."}
			}
		}
		return cmp.Or(checkArchive(block), checkAdditions(block))
	},
}

type settings struct {
	Install    []string        `json:"install"`
	Setup      []string        `json:"setup"`
	Parts      int             `json:"parts"`
	Timeout    schema.Duration `json:"timeout"`
	RunsOn     []string        `json:"runs_on"`
	Image      string          `json:"image"`
	Repository string          `json:"repository"`
	Name       string          `json:"name"`

	Archive, SHA256       string
	Shared                string
	Env                   map[string]string
	Steps                 []step
	Containers            map[string]container `json:"service"`
	MergeRequestPipelines *bool                `json:"merge_request_pipelines"`
}

// maxJobs is the most that GitLab runs in parallel.
const maxJobs = 200

func isPartCount(value cty.Value) error {
	if value.GreaterThan(cty.NumberIntVal(maxJobs)).True() {
		return fmt.Errorf("a run may have up to %d jobs", maxJobs)
	}
	return schema.IsCount(value)
}

var resourceName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,24}$`)

func isResourceName(value cty.Value) error {
	if !resourceName.MatchString(value.AsString()) {
		return fmt.Errorf("%q is not a name of up to 25 small letters, digits and dashes", value.AsString())
	}
	return nil
}
