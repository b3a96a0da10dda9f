package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/imports"
	"github.com/cupel/cupel/cmd/internal/lsp"
	"github.com/cupel/cupel/cmd/internal/pipeline"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

func newLSPCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor: help with the policy, and survivors in the code",
		Long:  "A language server on standard input and output, for the project in the editor's root folder.\nAn editor starts it: docs/guides/editors.md has the lines for each.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			stream := struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, a.stdout}
			// Anything else that is printed would break the protocol.
			a.stdout, a.quiet = a.stderr, true
			kinds := a.plugins.Kinds()
			host := lsp.Host{Version: version, Plugins: a.plugins, Kinds: append(kinds, schema.TriggerKind(kinds), pipeline.Kind)}
			host.Project = func(folder string) (*lsp.Project, error) {
				if folder != "" && !command.Flags().Changed("directory") {
					a.dir = folder
				}
				return a.forEditor()
			}
			if !lsp.Serve(command.Context(), stream, host) {
				return exit(engine.ExitFailed)
			}
			return nil
		},
	}
	a.addPolicyFlags(command)
	a.addOutFlag(command)
	a.addJobsFlag(command)
	command.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	return command
}

func (a *app) forEditor() (*lsp.Project, error) {
	if err := a.locate(); err != nil {
		return nil, err
	}
	out, outErr := realPath(a.outDir())
	policy, err := realPath(a.policyPath())
	return &lsp.Project{
		Root: a.options.Root, Out: out, Policy: policy,
		Check: a.checker(), Results: a.lastResults, Open: a.opener(nil), Suggest: a.suggestFiles,
	}, errors.Join(outErr, err)
}

// A review is all that loading a policy has read and found.
type review struct {
	files  map[string]*hcl.File
	faults hcl.Diagnostics
}

// checker returns a project's Check, which does what `validate` does.
func (a *app) checker() func(context.Context, string, map[string][]byte, bool) (map[string]*hcl.File, hcl.Diagnostics) {
	fetched := map[schema.GitSource][]byte{}
	return func(ctx context.Context, path string, edited map[string][]byte, mayFetch bool) (map[string]*hcl.File, hcl.Diagnostics) {
		own := *a
		own.policyFile, own.edited, own.review = path, edited, &review{}
		// Half an address must reach no server.
		own.fetch = func(source schema.GitSource) (text []byte, err error) {
			if text = fetched[source]; text != nil {
				return text, nil
			}
			if !mayFetch {
				return nil, errors.New("it is fetched when the file is saved")
			}
			if text, err = imports.Fetcher(ctx, a.options.Root, a.options.CacheDir)(source); err == nil {
				fetched[source] = text
			}
			return text, err
		}
		policy, err := own.loadPolicy(ctx, "")
		if err == nil {
			_, err = own.loadForTriggers(policy)
		}
		if err == nil {
			err = own.warnOfUnused(policy)
		}
		if err != nil && !own.review.faults.HasErrors() {
			own.review.faults = own.review.faults.Append(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: err.Error()})
		}
		return own.review.files, own.review.faults
	}
}

// suggestFiles runs `cupel suggest`, in a process of its own, as it has the app and the terminal to itself.
func (a *app) suggestFiles(ctx context.Context, id string) (map[string]string, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program, slices.Concat([]string{"suggest", "--json", "--out", a.outDir()}, a.policyFlags(), []string{id})...)
	command.Stderr, command.WaitDelay = a.stderr, 5*time.Second
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	output, runErr := command.Output()
	var answer schema.SuggestAnswer
	if err := json.Unmarshal(output, &answer); err != nil {
		return nil, fmt.Errorf("cupel suggest gave no answer: %w", cmp.Or(runErr, err))
	}
	if len(answer.Files) == 0 {
		return nil, errors.New(cmp.Or(answer.Error, strings.TrimSpace(fmt.Sprintf("no test was found for %s. %s", id, strings.Join(answer.Notes, " ")))))
	}
	files := map[string]string{}
	for _, file := range answer.Files {
		files[file.Path] = file.Text
	}
	return files, nil
}
