package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/imports"
	"github.com/cupel/cupel/cmd/internal/pipeline"
	"github.com/cupel/cupel/plugins/ci"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// environment has what says where and why cupel runs.
type environment struct {
	requiredPolicies []string
	// followsEvent is set by a command that does what the CI event asks for.
	followsEvent bool
	// idle says that the event asks for nothing.
	idle bool
	// loadFor loads the policy again, as another run would see it.
	loadFor func(schema.Run) (*schema.Policy, hcl.Diagnostics)
}

func (a *app) addEnvironmentFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&a.environment.requiredPolicies, "require-policy", strings.Fields(os.Getenv("CUPEL_REQUIRE_POLICY")),
		"refuse a policy that does not import this `source`")
}

// loadInEnvironment finds out where and why cupel runs, and loads the policy for that.
func (a *app) loadInEnvironment(ctx context.Context, options schema.Options, load func(schema.Options) (*schema.Policy, hcl.Diagnostics)) (*schema.Policy, error) {
	options.Kinds = append(options.Kinds, pipeline.Kind)
	if options.Fetch = a.fetch; a.fetch == nil {
		options.Fetch = imports.Fetcher(ctx, a.options.Root, a.options.CacheDir)
	}
	a.environment.loadFor = func(run schema.Run) (*schema.Policy, hcl.Diagnostics) {
		options.Run = run
		return load(options)
	}
	occasion, err := ci.Detect(ctx, a.options.Root, os.Getenv)
	if err != nil {
		return nil, usageError("%v", err)
	}
	named := cmp.Or(a.options.Run.Trigger, os.Getenv("CUPEL_TRIGGER"))
	run := &a.options.Run
	*run = occasion.Run
	run.Trigger = cmp.Or(named, schema.Manual)

	// The triggers are in the policy, and the policy reads the trigger.
	policy, diagnostics := a.environment.loadFor(*run)
	if a.environment.followsEvent && !diagnostics.HasErrors() {
		choice, err := occasion.Choose(ctx, policy.Triggers(), named)
		if err != nil {
			return nil, usageError("%v", err)
		}
		for _, note := range choice.Notes {
			fmt.Fprintln(a.stderr, "cupel:", summary.Plain(note))
		}
		if a.environment.idle = choice.Idle; choice.Trigger != run.Trigger {
			run.Trigger = choice.Trigger
			policy, diagnostics = a.environment.loadFor(*run)
		}
	}
	if err := a.diagnose(policy.Files, diagnostics); err != nil {
		return nil, err
	}
	for _, source := range a.environment.requiredPolicies {
		if err := imports.Require(policy.Imports, source); err != nil {
			return nil, usageError("%v", err)
		}
	}
	return policy, nil
}

// detectPart returns the part that the CI service gave this job, or nil.
func (a *app) detectPart() (*schema.Part, error) {
	part, err := ci.Part(os.Getenv)
	if err != nil {
		return nil, usageError("%v", err)
	}
	return part, nil
}
