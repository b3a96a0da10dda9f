package mutate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/schema"
)

// maxRedRounds bounds how often tests are left out, since others may then fail for want of them.
const maxRedRounds = 4

// runSkippingRed is runOrRecall. Where the method allows, it starts again without the tests that fail anyway.
func (x *execution) runSkippingRed(ctx context.Context) error {
	err, target := x.runOrRecall(ctx), x.target
	for range maxRedRounds {
		red, isRed := errors.AsType[*RedBaseline](err)
		if !isRed || !x.method.SkipFailing || len(lo.Without(red.ids, target.test.Unsafe...)) == 0 {
			break
		}
		x.analysis.say("going on without %s", count(len(red.Tests), "failing test"))
		target.test.Unsafe, target.skipped = slices.Concat(target.test.Unsafe, red.ids), append(target.skipped, red.Tests...)
		// What is found without them must not pass for a whole result in a later run.
		x.method.Remember, x.store = false, nil
		_, err = x.anew().run(ctx)
	}
	return err
}

// SkippedFailing returns the tests that were left out because they fail without any mutant.
func (a *Analysis) SkippedFailing() []schema.FailedTest {
	return lo.FlatMap(a.targets, func(t *target, _ int) []schema.FailedTest { return t.skipped })
}

// blameWorld says why tests fail in a workspace, if they pass in the project itself.
func blameWorld(ctx context.Context, job *job, selection engine.Selection, failed trial.Result) string {
	complaint, workspace := failed.Complaint(), job.plain.suite.Workspace
	if hidden := lo.Filter(job.target.session.Hidden(), func(name string, _ int) bool { return strings.Contains(complaint, name) }); len(hidden) > 0 {
		return fmt.Sprintf("cupel keeps %s from tests. Give them a token of their own with `env` in a test block.", clip.List(hidden, 3))
	}
	suite, possible := job.plain.suite.InProject()
	if !possible || job.target.world.Source != "worktree" {
		return ""
	}
	selection.FailFast = true
	there := plain{target: job.target, suite: suite, abroad: true}
	var run trial.Result
	err := job.inSlot(ctx, func() (err error) {
		run, err = there.run(ctx, nil, selection, trial.TimeLimit(failed.Elapsed))
		return err
	})
	if err != nil || run.Failed() || run.Ran+len(run.Tests) == 0 {
		return ""
	}
	return "They pass in the project itself, and fail in cupel's copy of it: " + whatIsMissing(complaint, workspace.Dir, workspace.Origin, job.target.test.Dir)
}

var pathLike = regexp.MustCompile(`[\w.@+~-]*(?:/[\w.@+~-]+)+|[\w-]+\.\w{2,5}\b`)

// whatIsMissing looks in a failure for a path that the project has, and its copy has not.
func whatIsMissing(complaint, copied, origin, dir string) string {
	for _, name := range pathLike.FindAllString(strings.ReplaceAll(complaint, filepath.Dir(copied)+"/", "/"), 500) {
		relative := filepath.Join(dir, name)
		if filepath.IsAbs(name) {
			relative, _ = filepath.Rel(filepath.Base(copied), strings.TrimPrefix(name, "/"))
		}
		_, inProject := os.Stat(filepath.Join(origin, relative))
		if _, inCopy := os.Stat(filepath.Join(copied, relative)); inProject != nil || inCopy == nil {
			continue
		}
		if filepath.IsLocal(relative) {
			return fmt.Sprintf("they need %s, which the world leaves out. Take it out of `exclude`, or make it in the world's `setup`.", relative)
		}
		return fmt.Sprintf("they need %s, and nothing above the project is copied. Run cupel in a folder that holds both, and give the test block a `dir`.", relative)
	}
	return "they depend on where the project lies, on what is around it, or on what a world leaves out, such as a tool's cache or a socket."
}
