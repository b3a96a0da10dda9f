package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/samber/lo"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

const policyName = "policy.hcl"

// defaultPolicy stands in where a project has none.
const defaultPolicy = `mutation "code" {}`

func (a *app) addPolicyFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&a.policyFile, "policy", "", "the policy `file` (default: "+policyName+" in the project)")
	flags.StringArrayVar(&a.variables, "var", nil, "set a variable, as `NAME=VALUE`")
	flags.StringVar(&a.options.Run.Trigger, "trigger", "", "the `name` of the trigger (default: detected in CI, else manual)")
	a.addEnvironmentFlags(command)
}

// policyFlags returns the flags that chose the project and its policy.
func (a *app) policyFlags() []string {
	var flags []string
	if a.dir != "." {
		flags = append(flags, "-C", a.dir)
	}
	if a.policyFile != "" {
		flags = append(flags, "--policy", a.policyFile)
	}
	for _, variable := range a.variables {
		flags = append(flags, "--var", variable)
	}
	return flags
}

// policyPath returns the policy file. A relative --policy is looked for where
// cupel was started, then in the project.
func (a *app) policyPath() string {
	if a.policyFile == "" {
		return filepath.Join(a.dir, policyName)
	}
	if _, err := os.Stat(a.policyFile); err != nil && !filepath.IsAbs(a.policyFile) {
		return filepath.Join(a.dir, a.policyFile)
	}
	return a.policyFile
}

// loadPolicy reads the project's policy, or the text of fallback, if that is not
// empty, where the project has none. It prints what is wrong with it.
func (a *app) loadPolicy(ctx context.Context, fallback string) (*schema.Policy, error) {
	fsys, path := afero.NewOsFs(), a.policyPath()
	if a.edited != nil {
		layer := afero.NewMemMapFs()
		for name, text := range a.edited {
			if err := afero.WriteFile(layer, name, text, 0o644); err != nil {
				return nil, err
			}
		}
		fsys = afero.NewCopyOnWriteFs(fsys, layer)
	}
	if _, err := fsys.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if fallback == "" || a.policyFile != "" {
			return nil, usageError("there is no %s: `cupel init` writes one", path)
		}
		fsys = afero.NewMemMapFs()
		if err := afero.WriteFile(fsys, path, []byte(fallback), 0o644); err != nil {
			return nil, err
		}
	}
	options := schema.Options{
		Kinds: a.plugins.Kinds(), Values: a.plugins.Values(),
		Variables: map[string]string{}, Version: version, Getenv: os.Getenv, Draft: a.draft,
	}
	for _, variable := range a.variables {
		name, value, ok := strings.Cut(variable, "=")
		if !ok {
			return nil, usageError("--var %s: write it as NAME=VALUE", variable)
		}
		options.Variables[name] = value
	}
	return a.loadInEnvironment(ctx, options, func(options schema.Options) (*schema.Policy, hcl.Diagnostics) {
		return schema.Load(fsys, path, options)
	})
}

// warnOfUnused prints the blocks of the project's policy that have no effect.
func (a *app) warnOfUnused(policy *schema.Policy) error {
	return a.diagnose(policy.Files, a.plugins.Unused(policy, filepath.Clean(a.policyPath())))
}

// These keep the refusal of a generated policy short.
const (
	mostDiagnostics = 50
	longestLine     = 400
)

// diagnose prints diagnostics with their source, and returns an error if one is.
func (a *app) diagnose(files map[string]*hcl.File, diagnostics hcl.Diagnostics) error {
	if a.review != nil {
		a.review.files, a.review.faults = files, append(a.review.faults, diagnostics...)
		return exit(lo.Ternary(diagnostics.HasErrors(), engine.ExitUsage, 0))
	}
	if diagnostics.HasErrors() {
		a.faults = a.secrets.Text(diagnostics.Error())
	}
	if a.quiet && diagnostics.HasErrors() {
		return exit(engine.ExitUsage)
	}
	var text strings.Builder
	if err := hcl.NewDiagnosticTextWriter(&text, files, 100, colorful(a.stderr)).WriteDiagnostics(diagnostics[:min(len(diagnostics), mostDiagnostics)]); err != nil {
		return err
	}
	for line := range strings.Lines(a.secrets.Text(text.String())) {
		if runes := []rune(line); len(runes) > longestLine {
			line = string(runes[:longestLine]) + "...\n"
		}
		fmt.Fprint(a.stderr, line)
	}
	if more := len(diagnostics) - mostDiagnostics; more > 0 {
		fmt.Fprintf(a.stderr, "And %d more.\n", more)
	}
	if diagnostics.HasErrors() {
		return exit(engine.ExitUsage)
	}
	return nil
}
