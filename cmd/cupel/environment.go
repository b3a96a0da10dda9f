package main

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/schema"
)

// environment has the flags that say where cupel runs.
type environment struct{}

func (a *app) addEnvironmentFlags(*cobra.Command) {}

// loadInEnvironment finds out where and why cupel runs, and loads the policy for that.
func (a *app) loadInEnvironment(_ context.Context, options schema.Options, load func(schema.Options) (*schema.Policy, hcl.Diagnostics)) (*schema.Policy, error) {
	a.options.Run = schema.Run{Trigger: cmp.Or(a.options.Run.Trigger, schema.Manual), Started: time.Now().UTC().Truncate(time.Second)}
	options.Run = a.options.Run
	policy, diagnostics := load(options)
	return policy, a.diagnose(policy.Files, diagnostics)
}

// detectPart returns the part that the CI service gave this job, or nil.
func (a *app) detectPart() (*schema.Part, error) { return nil, nil }
