package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

// The ways in which a project takes a policy.
const (
	tryValid, tryRefused       = "valid", "refused"
	tryPass, tryFail, tryError = "pass", "fail", "error"
)

var expectation = regexp.MustCompile(`(?m)^\s*(?:#|//)\s*expect:[ \t]*(\S*)`)

func newTryCommand(a *app) *cobra.Command {
	var run bool
	command := &cobra.Command{
		Use:   "try POLICY PROJECT...",
		Short: "Test a shared policy on some projects before it is released",
		Long: "Test a shared policy on some projects before it is released.\n" +
			"The file stands in for the version that each imports. A line in a project's policy such as\n" +
			"`# expect: refused` says how it should end: refused, pass, fail or error. It is to pass otherwise.",
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			draft, err := newDraft(command.Context(), args[0])
			if err != nil {
				return usageError("%v", err)
			}
			wrong := 0
			for _, project := range args[1:] {
				expected, err := a.try(command.Context(), draft, project, run)
				if err = cmp.Or(context.Cause(command.Context()), err); err != nil {
					return err
				}
				if !expected {
					wrong++
				}
			}
			if wrong > 0 {
				return &exitError{engine.ExitFailed, fmt.Errorf("%d of %s did not end as expected", wrong, english.Plural(len(args)-1, "project", ""))}
			}
			fmt.Fprintln(a.stdout, english.Plural(len(args)-1, "project", ""), "ended as expected.")
			return nil
		},
	}
	a.addJobsFlag(command)
	command.Flags().StringArrayVar(&a.variables, "var", nil, "set a variable, as `NAME=VALUE`")
	command.Flags().BoolVar(&run, "run", false, "also run each project's stages and verdicts; reports send nothing")
	return command
}

// A draft is a shared policy in a working tree.
type draft struct {
	// file is its absolute path, and name its path from top, the root of its repository.
	file, name, top string
}

func newDraft(ctx context.Context, file string) (d draft, err error) {
	if _, err = schema.ReadFile(afero.NewOsFs(), file); err != nil {
		return d, err
	}
	if d.file, err = realPath(file); err != nil {
		return d, err
	}
	top, prefix, err := world.Locate(ctx, filepath.Dir(d.file))
	if err != nil {
		top, prefix = filepath.Dir(d.file), ""
	}
	d.top, d.name = top, path.Join(prefix, filepath.Base(d.file))
	return d, nil
}

// standIn is schema.Options.Draft. Once an import has named the draft, the other files of that repository are drafts too.
func (d draft) standIn() func(schema.GitSource) ([]byte, error) {
	var repository string
	return func(source schema.GitSource) ([]byte, error) {
		if repository == "" && source.Path == d.name {
			repository = source.Repository
		}
		if source.Repository != repository {
			return nil, nil
		}
		return schema.ReadFile(afero.NewOsFs(), filepath.Join(d.top, filepath.FromSlash(source.Path)))
	}
}

func (d draft) isIn(policy *schema.Policy) bool {
	for name := range policy.Files {
		source, isGit, _ := schema.ParseGitSource(name)
		if file, _ := realPath(name); isGit && source.Path == d.name || file == d.file {
			return true
		}
	}
	return false
}

// try reports whether a project takes the draft as it should.
func (a app) try(ctx context.Context, d draft, project string, run bool) (bool, error) {
	if info, err := os.Stat(project); err != nil || !info.IsDir() {
		return false, usageError("%s: there is no such folder", project)
	}
	a.dir = project
	if err := a.locate(); err != nil {
		return false, err
	}
	want, before := tryPass, a.viewsIfValid(ctx)
	text, err := schema.ReadFile(afero.NewOsFs(), a.policyPath())
	if errors.Is(err, os.ErrNotExist) {
		a.edited = map[string][]byte{a.policyPath(): fmt.Appendf(nil, "import \"draft\" { source = %s }\n", schema.Literal(cty.StringVal(d.file)))}
	}
	if match := expectation.FindSubmatch(text); match != nil {
		if want = string(match[1]); !slices.Contains([]string{tryRefused, tryPass, tryFail, tryError}, want) {
			return false, usageError("%s: `expect: %s` is none of refused, pass, fail and error", a.policyPath(), want)
		}
	}
	a.draft, a.quiet = d.standIn(), want == tryRefused
	got := tryValid
	views, err := a.views(ctx)
	var details string
	switch {
	case err != nil:
		got = tryRefused
	case !d.isIn(views[schema.Manual]):
		return false, usageError("%s does not import %s", a.policyPath(), d.name)
	case run:
		if got, details, err = a.tryRun(ctx, views[schema.Manual]); err != nil {
			return false, err
		}
	}
	expected, verdict := got == want || got == tryValid && want != tryRefused, ""
	if !expected {
		verdict = ", expected: " + want
	}
	fmt.Fprintf(a.stdout, "%s: %s%s\n", summary.Plain(project), got, verdict)
	if before != nil && views != nil {
		a.showChanges(before, views)
	}
	if !expected {
		for line := range strings.Lines(details) {
			fmt.Fprint(a.stdout, "  ", line)
		}
	}
	return expected, nil
}

func (a *app) tryRun(ctx context.Context, policy *schema.Policy) (outcome, details string, err error) {
	// Outside CI, no report sends.
	a.options.Run.CI = ""
	if a.out, err = os.MkdirTemp("", "cupel-try"); err != nil {
		return "", "", err
	}
	defer os.RemoveAll(a.out)
	session, done, err := a.open(policy, true)
	if err != nil {
		return "", "", err
	}
	defer done()
	results, err := session.Execute(ctx, nil)
	if session.Observer.(*progress).clear(); err != nil {
		return "", "", err
	}
	details, err = summary.Console(a.plugins, results, colorful(a.stdout))
	return cmp.Or(map[int]string{0: tryPass, engine.ExitFailed: tryFail}[results.ExitCode()], tryError), details, err
}
