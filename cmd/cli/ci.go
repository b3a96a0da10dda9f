package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/pipeline"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

func newCICommand(a *app) *cobra.Command {
	var check bool
	var flags ciFlags
	command := &cobra.Command{
		Use:       "ci " + strings.Join(pipeline.Services, "|"),
		Short:     "Write the CI files for the policy's triggers",
		ValidArgs: pipeline.Services,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			service := args[0]
			written, err := a.generateCI(command.Context(), service, flags)
			if err != nil {
				return err
			}
			stale := false
			for _, name := range written.names() {
				changed, err := a.update(filepath.Join(written.top, name), written.present[name], written.wanted[name], check)
				if stale = stale || changed; err != nil {
					return err
				}
				if service == "gitlab" && written.wanted[name] != nil && !flags.shared {
					a.adviseInclude(written.top, name)
				}
			}
			for _, note := range written.notes {
				fmt.Fprintln(a.stdout, note)
			}
			if stale && check {
				return &exitError{engine.ExitFailed, fmt.Errorf("the CI files are stale: run `cupel ci %s%s`", service, map[ciFlags]string{{shared: true}: " --shared", {dashboard: true}: " --dashboard"}[flags])}
			}
			if !stale {
				fmt.Fprintln(a.stdout, "The CI files are up to date.")
			}
			return nil
		},
	}
	a.addPolicyFlags(command)
	command.Flags().BoolVar(&check, "check", false, "show what would change, write nothing, and exit 1 if anything would")
	command.Flags().BoolVar(&flags.shared, "shared", false, "write a shared policy's reusable files, which those of its importers call")
	command.Flags().BoolVar(&flags.dashboard, "dashboard", false, "write the file that publishes the dashboard from this repository's branch of results")
	command.MarkFlagsMutuallyExclusive("shared", "dashboard")
	return command
}

// ciFlags choose other files than a project's own.
type ciFlags struct{ shared, dashboard bool }

// ciFiles are a service's files as they are and as they should be, by their paths from top.
type ciFiles struct {
	top             string
	present, wanted map[string][]byte
	notes           []string
}

func (f ciFiles) names() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(f.wanted)), maps.Keys(f.present)))))
}

func (a *app) generateCI(ctx context.Context, service string, flags ciFlags) (files ciFiles, err error) {
	// A repository that only holds results needs no policy.
	if _, err := os.Stat(a.policyPath()); err != nil && flags.dashboard && a.policyFile == "" {
		a.edited = map[string][]byte{a.policyPath(): nil}
	}
	project, top, err := a.describeProject(ctx, flags.shared)
	if err != nil {
		return files, err
	}
	files.top = top
	header := pipeline.Header(service, project.Folder)
	if flags.shared {
		project.SharedPolicy, project.Folder, project.Flags = path.Join(project.Folder, a.inProject(a.policyPath())), ".", nil
		for _, source := range a.environment.requiredPolicies {
			project.Flags = append(project.Flags, "--require-policy", source)
		}
		header = pipeline.SharedHeader(service, project.SharedPolicy)
	}
	if flags.dashboard {
		header = pipeline.DashboardHeader(service)
		files.wanted, err = pipeline.Dashboard(service, project)
	} else {
		files.wanted, files.notes, err = pipeline.Generate(service, project)
	}
	if err == nil {
		files.present, err = pipeline.Written(os.DirFS(top), service, header, files.wanted)
	}
	if err != nil {
		return files, usageError("%v", err)
	}
	return files, nil
}

// describeProject also returns the top of the project's repository, where CI files go.
func (a *app) describeProject(ctx context.Context, shared bool) (project pipeline.Project, top string, err error) {
	// The policy that a shared one requires of its importers is itself.
	required := a.environment.requiredPolicies
	if shared {
		a.environment.requiredPolicies = nil
	}
	_, err = a.loadPolicy(ctx, "")
	if a.environment.requiredPolicies = required; err != nil {
		return project, "", err
	}
	// The files must not depend on the branch or the event that they are written on.
	policy, diagnostics := a.environment.loadFor(schema.Run{})
	if err := a.diagnose(policy.Files, diagnostics); err != nil {
		return project, "", err
	}
	project = pipeline.Project{Plugins: a.plugins, Policy: policy, Folder: ".", Version: version}
	project.PolicyFor = func(run schema.Run) *schema.Policy {
		seen, _ := a.environment.loadFor(run) // That run will report its own faults.
		return seen
	}
	top = a.dir
	repository, prefix, err := world.Locate(ctx, a.options.Root)
	if err == nil && prefix != "" {
		project.Folder, top = path.Clean(prefix), repository
	}
	if _, notAtTop := os.Lstat(filepath.Join(a.options.Root, ".git")); errors.Is(err, world.ErrRefused) && notAtTop != nil {
		return project, "", usageError("can't tell where the CI files go: %v", err)
	}
	project.Files = afero.FromIOFS{FS: os.DirFS(top)}
	project.Suites = a.plugins.Detect(a.project())
	if a.policyFile != "" {
		project.Flags = []string{"--policy", a.inProject(a.policyPath())}
	}
	for _, variable := range a.variables {
		project.Flags = append(project.Flags, "--var", variable)
	}
	for _, source := range a.environment.requiredPolicies {
		project.Flags = append(project.Flags, "--require-policy", source)
	}
	return project, top, nil
}

func (a *app) adviseInclude(top, name string) {
	text, err := os.ReadFile(filepath.Join(top, ".gitlab-ci.yml"))
	if errors.Is(err, fs.ErrNotExist) || !bytes.Contains(text, []byte(name)) {
		fmt.Fprintf(a.stdout, "Add this to .gitlab-ci.yml:\n\ninclude:\n  - local: %s\n", name)
	}
}
