// Package forge keeps issues and comments on GitHub and GitLab. The two differ
// only in the names that a Service holds.
package forge

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// A Service is the dialect of one forge.
type Service struct {
	// Name is as schema.Run.CI has it, and starts the names of its reports.
	Name  string
	Title string

	tokenVariable, apiVariable, publicAPI string
	// permission says what a token needs.
	permission string
	headers    map[string]string
	// project gives the path of a repository in the API.
	project func(repository string) string
	// These are paths under the project's. %[1]d is the number of the issue or
	// pull request, and %[2]d a comment's id.
	openIssues, issueComments, pullComments, pullComment string
	editMethod, descriptionField                         string
	closing                                              map[string]any
	labels                                               func([]string) any
}

// GitHub is github.com and GitHub Enterprise Server.
var GitHub = &Service{
	Name: "github", Title: "GitHub",
	tokenVariable: "GITHUB_TOKEN", apiVariable: "GITHUB_API_URL", publicAPI: "https://api.github.com",
	permission: "The job needs `issues: write` or `pull-requests: write`, which a fork's pull request never has.",
	headers:    map[string]string{"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"},
	project: func(repository string) string {
		owner, name, _ := strings.Cut(repository, "/")
		return "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name)
	},
	openIssues:    "/issues?state=open&per_page=100",
	issueComments: "/issues/%[1]d/comments",
	pullComments:  "/issues/%[1]d/comments",
	pullComment:   "/issues/comments/%[2]d",
	editMethod:    "PATCH", descriptionField: "body",
	closing: map[string]any{"state": "closed", "state_reason": "completed"},
	labels:  func(labels []string) any { return labels },
}

// GitLab is gitlab.com and self-managed GitLab.
var GitLab = &Service{
	Name: "gitlab", Title: "GitLab",
	tokenVariable: "GITLAB_TOKEN", apiVariable: "CI_API_V4_URL", publicAPI: "https://gitlab.com/api/v4",
	permission:    "It needs an access token with the `api` scope and the Reporter role; CI_JOB_TOKEN won't do.",
	project:       func(repository string) string { return "/projects/" + url.PathEscape(repository) },
	openIssues:    "/issues?state=opened&scope=created_by_me&per_page=100",
	issueComments: "/issues/%[1]d/notes",
	pullComments:  "/merge_requests/%[1]d/notes",
	pullComment:   "/merge_requests/%[1]d/notes/%[2]d",
	editMethod:    "PUT", descriptionField: "description",
	closing: map[string]any{"state_event": "close"},
	labels:  func(labels []string) any { return strings.Join(labels, ",") },
}

// Fields are those that every report to this service has.
func (s *Service) Fields() []schema.Field {
	return []schema.Field{
		{Name: "repository", Doc: "Where to write, as \"owner/name\". By default, the repository of the run.", Type: cty.String},
		{Name: "api_url", Doc: "The root of the API. By default " + s.apiVariable + ", else " + s.publicAPI + ".", Type: cty.String, Check: isWebAddress},
		{Name: "token_env", Doc: "The environment variable that holds the token.", Type: cty.String, Default: cty.StringVal(s.tokenVariable)},
		{Name: "key", Doc: "Tells apart several projects that write to one repository.", Type: cty.String},
	}
}

// Secrets names the variable that holds a block's token.
func (s *Service) Secrets(block *schema.Block) []string {
	var config config
	// The policy's check has given the field its type, and the default is the fallback.
	_ = block.Decode(&config)
	return []string{cmp.Or(config.TokenEnv, s.tokenVariable)}
}

type config struct {
	Repository string `json:"repository"`
	APIURL     string `json:"api_url"`
	TokenEnv   string `json:"token_env"`
	Key        string `json:"key"`
}

func isWebAddress(value cty.Value) error {
	address, err := url.Parse(value.AsString())
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return errors.New(`it takes a web address, such as "https://git.example.com/api/v3"`)
	}
	return nil
}
