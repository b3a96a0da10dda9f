package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/starter"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/summary"
)

func newInitCommand(a *app) *cobra.Command {
	var service string
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a first policy, with the standard schedule",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			path := cmp.Or(a.policyFile, filepath.Join(a.dir, policyName))
			options := starter.Options{
				Project: a.project(), Plugins: a.plugins, Fuzzers: fuzzers, Libraries: propertyLibraries, File: a.inProject(path), Version: version,
			}
			options.Tests = a.plugins.Detect(options.Project)
			switch service {
			case "":
				options.Forge = a.detectForge(command.Context())
			case "github", "gitlab":
				options.Forge = service
			case "none":
			default:
				return usageError("--ci %s: write github, gitlab or none", service)
			}
			text, err := starter.Policy(options)
			if err != nil {
				return err
			}
			if err := createFile(path, text); errors.Is(err, fs.ErrExist) {
				return usageError("%s is already there: edit it, or remove it to start again", path)
			} else if err != nil {
				return err
			}
			said := "Wrote " + path + ".\n"
			for _, test := range options.Tests {
				said += fmt.Sprintf("  Found %s tests in %q.\n", test.Runner, test.Dir)
			}
			if len(options.Tests) == 0 {
				said += "  Found no tests: fill in its test block.\n"
			}
			said += "`cupel run mutation` measures now.\n"
			if options.Forge != "" {
				said += fmt.Sprintf("`cupel ci %s` writes the CI files for its schedule.\n", options.Forge)
				said += "Pull requests get advice at first. A comment in the policy marks the line that makes it a gate.\n"
			}
			fmt.Fprint(a.stdout, summary.Plain(said))
			return nil
		},
	}
	command.Flags().StringVar(&a.policyFile, "policy", "", "the `file` to write (default: "+policyName+" in the project)")
	command.Flags().StringVar(&service, "ci", "", "the `service` to schedule for: github, gitlab, or none for no schedule (default: detected)")
	return command
}

func (a *app) project() afero.Fs {
	return afero.NewReadOnlyFs(afero.NewBasePathFs(afero.NewOsFs(), a.options.Root))
}

// inProject returns a path from the command line as the project's own commands would write it.
func (a *app) inProject(path string) string {
	absolute, _ := realPath(path)
	if relative, err := filepath.Rel(a.options.Root, absolute); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (a *app) detectForge(ctx context.Context) string {
	remote, _ := world.Git(ctx, a.options.Root, "config", "remote.origin.url")
	if configured, _ := afero.Exists(a.project(), ".gitlab-ci.yml"); configured || strings.Contains(remote, "gitlab") && !strings.Contains(remote, "github.com") {
		return "gitlab"
	}
	return "github"
}

func createFile(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
