package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/cmd/internal/imports"
	"github.com/cupel/cupel/cmd/internal/pipeline"
	"github.com/cupel/cupel/cmd/internal/plan"
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/summary"
	"github.com/cupel/cupel/schema"
)

func newUpdateCommand(a *app) *cobra.Command {
	var check bool
	u := &updater{app: a, before: map[string][]byte{}, after: map[string][]byte{}}
	command := &cobra.Command{
		Use:   "update [IMPORT...]",
		Short: "Move the pins of imports, and show what changes in the policy",
		Long:  "Move the pins of the named imports, or of all, to their latest release.\nShow what changes in the resolved policy, and write the CI files again.",
		RunE: func(command *cobra.Command, names []string) error {
			u.names = names
			return u.run(command.Context(), check)
		},
	}
	a.addPolicyFlags(command)
	command.Flags().StringVar(&u.to, "to", "", "move to this tag, branch or commit `ref` (default: the latest release)")
	command.Flags().BoolVar(&check, "check", false, "show what would change, write nothing, and exit 1 if anything would")
	return command
}

// An updater works out all that an update changes, before anything is written.
type updater struct {
	*app
	names []string
	to    string

	// before and after have the text of each file, by its path. Nil stands for none.
	before, after map[string][]byte
	// found has the names of all imports, and repositories those that --to applies to.
	found, repositories, moves []string
}

func (u *updater) run(ctx context.Context, check bool) error {
	if _, err := u.movePins(ctx, filepath.Clean(u.policyPath())); err != nil {
		return err
	}
	for _, name := range u.names {
		if !slices.Contains(u.found, name) {
			return usageError("the policy has no import %q; it has %q", name, u.found)
		}
	}
	if u.to != "" && len(u.repositories) == 0 {
		return usageError("--to %s: no import comes from git", u.to)
	}
	top, flags := u.writtenCI(ctx)
	// The policy may no longer load, as when its branch has moved on.
	old := u.withFlags(flags).viewsIfValid(ctx)
	u.edited = maps.Clone(u.after)
	for _, move := range u.moves {
		fmt.Fprintln(u.stdout, summary.Plain(move))
	}
	views, err := u.withFlags(flags).views(ctx)
	if err != nil {
		fmt.Fprintln(u.stderr, "cupel: nothing was written. Mend the policy, or choose another version with --to.")
		return err
	}
	if len(u.moves) > 0 {
		u.showChanges(old, views)
	}
	for _, service := range pipeline.Services {
		if err := u.rewriteCI(ctx, service, top); err != nil {
			return err
		}
	}
	stale := false
	for _, path := range slices.Sorted(maps.Keys(u.before)) {
		changed, err := u.update(path, u.before[path], u.after[path], check)
		if stale = stale || changed; err != nil {
			return err
		}
	}
	switch {
	case stale && check:
		return &exitError{engine.ExitFailed, errors.New("there is an update: run `cupel update`")}
	case len(u.found) == 0:
		fmt.Fprintln(u.stdout, "The policy imports nothing.")
	case !stale:
		fmt.Fprintln(u.stdout, "The imports are up to date.")
	}
	return nil
}

// movePins returns the new text of a policy file. It follows imports by path, but changes only the project's own files.
func (u *updater) movePins(ctx context.Context, path string) ([]byte, error) {
	if text, seen := u.after[path]; seen {
		return text, nil
	}
	text, err := schema.ReadFile(afero.NewOsFs(), path)
	if err != nil {
		return nil, usageError("%v", err)
	}
	if file, diagnostics := schema.Parse(text, path); diagnostics.HasErrors() {
		return nil, u.diagnose(map[string]*hcl.File{path: file}, diagnostics)
	}
	if len(u.before) > 0 && !filepath.IsLocal(u.inProject(path)) {
		return text, nil
	}
	u.before[path], u.after[path] = text, text
	for _, pin := range imports.Pins(text) {
		u.found = append(u.found, pin.Name)
		moved, err := u.move(ctx, path, pin)
		if err != nil {
			return nil, err
		}
		if moved != pin {
			u.after[path], u.moves = moved.Rewrite(u.after[path]), append(u.moves, describeMove(pin, moved))
		}
	}
	return u.after[path], nil
}

func (u *updater) move(ctx context.Context, from string, pin imports.Pin) (imports.Pin, error) {
	chosen := len(u.names) == 0 || slices.Contains(u.names, pin.Name)
	source, isGit, _ := schema.ParseGitSource(pin.Source)
	if !isGit {
		path := filepath.Clean(pin.Source)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(from), path)
		}
		text, err := u.movePins(ctx, path)
		if pin.SHA256 != "" && (chosen || pin.SHA256 == schema.Checksum(u.before[path])) {
			pin.SHA256 = schema.Checksum(text)
		}
		return pin, err
	}
	if !chosen {
		return pin, nil
	}
	if u.repositories = append(u.repositories, source.Repository); u.to != "" && source.Repository != u.repositories[0] {
		return pin, usageError("--to %s: the imports come from several repositories, so name one, as in `cupel update %s --to %[1]s`", u.to, pin.Name)
	}
	moved, err := imports.Move(ctx, pin, u.to, u.options.Root, u.options.CacheDir)
	if err != nil {
		return pin, usageError("import %q: %v", pin.Name, err)
	}
	return moved, nil
}

func describeMove(from, to imports.Pin) string {
	old, _, _ := schema.ParseGitSource(from.Source)
	next, _, _ := schema.ParseGitSource(to.Source)
	if old.Ref != next.Ref {
		return fmt.Sprintf("import %q: %s -> %s", to.Name, old.Ref, next.Ref)
	}
	return fmt.Sprintf("import %q: sha256 %.12s -> %.12s", to.Name, cmp.Or(from.SHA256, "none"), to.SHA256)
}

// writtenCI returns the top of the repository, and the flags that its CI files pass to cupel.
func (u *updater) writtenCI(ctx context.Context) (top string, flags pipeline.Flags) {
	top = u.dir
	if repository, prefix, err := world.Locate(ctx, u.options.Root); err == nil && prefix != "" {
		top = repository
	}
	for _, service := range pipeline.Services {
		more := pipeline.WrittenFlags(u.ownCI(ctx, service, top))
		if cmp.Or(more.Policy, policyName) == u.inProject(u.policyPath()) {
			flags.Variables = append(flags.Variables, more.Variables...)
		}
	}
	return top, flags
}

func (u *updater) ownCI(ctx context.Context, service, top string) map[string][]byte {
	_, prefix, _ := world.Locate(ctx, u.options.Root)
	files, _ := pipeline.Written(os.DirFS(top), service, pipeline.Header(service, filepath.ToSlash(filepath.Clean(prefix))), nil)
	return files
}

// withFlags returns the app with the flags of the CI files before those of the command line.
func (u *updater) withFlags(flags pipeline.Flags) *app {
	with := *u.app
	with.variables = slices.Concat(slices.DeleteFunc(slices.Clone(flags.Variables), func(given string) bool { return slices.Contains(u.variables, given) }), u.variables)
	with.environment.requiredPolicies = slices.Compact(slices.Sorted(slices.Values(slices.Concat(flags.Required, u.environment.requiredPolicies))))
	return &with
}

func (u *updater) rewriteCI(ctx context.Context, service, top string) error {
	present := u.ownCI(ctx, service, top)
	flags := pipeline.WrittenFlags(present)
	// Files that run another policy of the project are not this one's.
	if len(present) == 0 || cmp.Or(flags.Policy, policyName) != u.inProject(u.policyPath()) {
		return nil
	}
	written, err := u.withFlags(flags).generateCI(ctx, service, ciFlags{})
	if err != nil {
		return err
	}
	for _, name := range written.names() {
		path := filepath.Join(top, name)
		u.before[path], u.after[path] = written.present[name], written.wanted[name]
	}
	for _, note := range written.notes {
		fmt.Fprintln(u.stdout, summary.Plain(note))
	}
	return nil
}

// views loads the policy as the manual run and each trigger see it.
func (a *app) views(ctx context.Context) (map[string]*schema.Policy, error) {
	policy, err := a.loadPolicy(ctx, "")
	if err != nil {
		return nil, err
	}
	views, err := a.loadForTriggers(policy)
	if err == nil {
		views[schema.Manual] = policy
	}
	return views, err
}

// viewsIfValid is views without a word of any fault.
func (a *app) viewsIfValid(ctx context.Context) map[string]*schema.Policy {
	quiet := *a
	quiet.quiet, quiet.environment.requiredPolicies = true, nil
	views, _ := quiet.views(ctx)
	return views
}

func (a *app) showChanges(before, after map[string]*schema.Policy) {
	if before == nil {
		fmt.Fprintln(a.stdout, "  The policy did not load before, so there is nothing to compare with. `cupel plan` shows it as it is now.")
		return
	}
	lines := plan.Changes(before, after)
	if len(lines) == 0 {
		lines = []string{"No value of the resolved policy changes."}
	}
	for _, line := range lines {
		fmt.Fprintln(a.stdout, " ", summary.Plain(a.secrets.Text(line)))
	}
}
