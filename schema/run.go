package schema

import "time"

// Manual is the trigger of a run that names none.
const Manual = "manual"

// A Run says where and why cupel ran. Policies read it as `run`.
type Run struct {
	Trigger string `json:"trigger"`
	// CI names the service, such as "github". It is empty on a developer's machine.
	CI string `json:"ci,omitempty"`
	// Event is "schedule", "pull_request", "push" or "manual".
	Event string `json:"event,omitempty"`
	// Repository is the project's name, as "owner/name" where that is known.
	Repository string `json:"repository,omitempty"`
	// Project is the project's folder in its repository. It is empty at the top.
	Project string `json:"project,omitempty"`
	// Teams answer for the project, by the policy or else by CODEOWNERS.
	Teams         []string `json:"teams,omitempty"`
	Commit        string   `json:"commit,omitempty"`
	Branch        string   `json:"branch,omitempty"`
	DefaultBranch string   `json:"default_branch,omitempty"`
	PullRequest   int      `json:"pull_request,omitempty"`
	BaseRef       string   `json:"base_ref,omitempty"`
	Title         string   `json:"title,omitempty"`
	Labels        []string `json:"labels,omitempty"`
	// URL is the page of the CI run.
	URL     string    `json:"url,omitempty"`
	Started time.Time `json:"started"`
}

// An Import is a shared policy that a policy uses.
type Import struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Version string `json:"version,omitempty"`
	SHA256  string `json:"sha256"`
}
