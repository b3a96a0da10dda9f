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
	command := &cobra.Command{
		Use:       "ci " + strings.Join(pipeline.Services, "|"),
		Short:     "Write the CI files for the policy's triggers",
		ValidArgs: pipeline.Services,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			service := args[0]
			project, top, err := a.describeProject(command.Context())
			if err != nil {
				return err
			}
			files, notes, err := pipeline.Generate(service, project)
			if err != nil {
				return usageError("%v", err)
			}
			present, err := pipeline.Written(os.DirFS(top), service, project.Folder, files)
			if err != nil {
				return usageError("%v", err)
			}
			stale := false
			for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(files)), maps.Keys(present))))) {
				changed, err := a.update(filepath.Join(top, name), present[name], files[name], check)
				if stale = stale || changed; err != nil {
					return err
				}
				if service == "gitlab" && files[name] != nil {
					a.adviseInclude(top, name)
				}
			}
			for _, note := range notes {
				fmt.Fprintln(a.stdout, note)
			}
			if stale && check {
				return &exitError{engine.ExitFailed, fmt.Errorf("the CI files are stale: run `cupel ci %s`", service)}
			}
			if !stale {
				fmt.Fprintln(a.stdout, "The CI files are up to date.")
			}
			return nil
		},
	}
	a.addPolicyFlags(command)
	command.Flags().BoolVar(&check, "check", false, "show what would change, write nothing, and exit 1 if anything would")
	return command
}

// describeProject also returns the top of the project's repository, where CI files go.
func (a *app) describeProject(ctx context.Context) (project pipeline.Project, top string, err error) {
	if _, err := a.loadPolicy(ctx, ""); err != nil {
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
