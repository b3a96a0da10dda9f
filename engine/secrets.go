package engine

import (
	"os"

	"github.com/cupel/cupel/engine/secret"
	"github.com/cupel/cupel/schema"
)

// exactFields are those of results that programs read back, or that quote the
// project's own files. A mask would only damage them.
var exactFields = []string{
	"patch",
	"id", "file", "fix", "diff", "status", "verdict", "finding", "kind", "engine", "method", "plan", "seed",
	"saved", "seed_folder", "input_base64", "encoded_base64", "fast", "reference",
}

// findSecrets looks in cupel's environment, and in what the policy adds for tests.
func findSecrets(plugins *Registry, policy *schema.Policy) *secret.Masker {
	environ := os.Environ()
	for _, block := range policy.Blocks {
		var test Test
		if block.Type == "test" && block.Decode(&test) == nil {
			for name, value := range test.Env {
				environ = append(environ, name+"="+value)
			}
		}
	}
	return secret.In(environ, plugins.tokenNames(policy)...)
}

// tokenNames returns the variables that hold the reports' tokens.
func (r *Registry) tokenNames(policy *schema.Policy) []string {
	var names []string
	for _, block := range policy.Blocks {
		if block.Role != schema.RoleReport {
			continue
		}
		if report := r.report(block); report.Secrets != nil {
			names = append(names, report.Secrets(block)...)
		}
	}
	return names
}

// maskMutants masks what tests said. The rest is the project's own text.
func (s *Session) maskMutants(mutants *schema.Mutants) {
	for i := range mutants.List {
		mutants.List[i].Reason = s.Secrets.Text(mutants.List[i].Reason)
	}
	for i := range mutants.Tests {
		mutants.Tests[i].Name = s.Secrets.Text(mutants.Tests[i].Name)
	}
}
