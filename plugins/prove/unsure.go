package prove

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// gitIgnored returns those of some files that git ignores. Outside a repository there are none.
func gitIgnored(ctx context.Context, root string, files []string) ([]string, error) {
	if _, _, err := world.Locate(ctx, root); errors.Is(err, world.ErrRefused) {
		return nil, fmt.Errorf("can't tell which files git ignores: %w", err)
	}
	// It exits 1 when it finds none. With the index, it would refuse a path in a submodule.
	listing, _ := process.Output(ctx, process.Spec{
		Args: []string{"git", "-c", "core.fsmonitor=false", "check-ignore", "--no-index", "--stdin", "-z"}, Dir: root,
		Env: append(os.Environ(), "GIT_OPTIONAL_LOCKS=0"), Stdin: strings.NewReader("./" + strings.Join(files, "\x00./")),
	})
	if len(listing) == 0 {
		return nil, nil
	}
	tracked, _ := gitPaths(ctx, root, "ls-files", "--cached", "--ignored", "--exclude-standard")
	var ignored []string
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		if name = strings.TrimPrefix(name, "./"); !tracked(name) {
			ignored = append(ignored, name)
		}
	}
	return ignored, nil
}

// weighUnsure finds out whether the verdict would be another if the unsure files
// were part of the fix. So far both worlds had today's.
func (p *proof) weighUnsure(ctx context.Context) error {
	verdict, _ := p.judge()
	if len(p.unsure) == 0 || verdict == schema.Inconclusive {
		return nil
	}
	decisive := proves
	if verdict == schema.NotProven {
		decisive = passesBefore
	}
	tests := slices.DeleteFunc(slices.Clone(p.tests), func(test *history) bool { return p.find(test) != decisive })
	if len(tests) == 0 {
		return nil
	}
	other := *p.change.old
	snapshot, err := p.change.oldWith(p.change.tests)
	if err != nil {
		return err
	}
	other.Snapshot = snapshot
	if err := p.lab.enter(ctx, &other); err != nil {
		return err
	}
	without, err := p.lab.runFiles(ctx, p.suites, nil)
	if err != nil {
		return err
	}
	fails := slices.ContainsFunc(tests, func(test *history) bool {
		status := without.outcomeOf(test).status
		// A missing name would prove nothing, but does not speak against a proof.
		return status.failed() && (decisive == proves || status != missingName && status != unbuilt)
	})
	p.sideDecides = fails != (decisive == proves)
	return nil
}

func (e evidence) unsureReason() string {
	var files []string
	for _, file := range e.unsure {
		files = append(files, fmt.Sprintf("%s (%s)", file.File, file.Why))
	}
	return "The verdict depends on whether this is part of the product or of the tests: " + brief(files) +
		". Say which with `product_side` or `test_side` in the policy's prove block, or with --product-side or --test-side."
}
