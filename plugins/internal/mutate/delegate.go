package mutate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cupel/cupel/engine"
)

// Delegate lets an outside tool find and test the mutants of some files. They
// take the place of the analysis's own.
func (a *Analysis) Delegate(ctx context.Context, tool *engine.MutationTool, chosen func(file string) bool) error {
	a.Mutants, a.Notes = nil, nil
	for _, target := range a.targets {
		if target.language.Name != tool.Language {
			return fmt.Errorf("%s mutates only %s, and this block has %s too: give it a test block or an include", tool.Name, tool.Language, target.language.Name)
		}
		search := target.search
		if search.Files = where(search.Files, chosen); len(search.Files) == 0 {
			continue
		}
		if err := a.delegate(ctx, tool, target, search); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (a *Analysis) delegate(ctx context.Context, tool *engine.MutationTool, target *target, search engine.Search) error {
	job := newJob(target, nil, false)
	job.plain.suite = search.Suite
	if _, err := runBaseline(ctx, job, engine.Selection{}); err != nil {
		return err
	}
	release, err := a.Session.AcquireAll(ctx)
	if err != nil {
		return err
	}
	defer release()
	a.say("running %s on %s", tool.Name, count(len(search.Files), "file"))
	var findings *engine.Findings
	err = search.Suite.Guard(ctx, engine.Mutated, func() (_ string, err error) {
		findings, err = tool.Run(ctx, search, a.Session.Jobs)
		return "", err
	})
	if findings == nil {
		return err
	}
	if refusal, refused := errors.AsType[*engine.Refusal](err); refused {
		a.Notes, err = append(a.Notes, fmt.Sprintf("While %s ran, %v. It may have counted that as a kill.", tool.Name, refusal)), nil
	}
	if findings.Comments == nil {
		findings.Comments = target.findings.Comments
	}
	target.findings = findings
	if _, resetErr := search.Suite.Workspace.Reset(); resetErr != nil {
		return resetErr
	}
	return errors.Join(err, a.adopt(target))
}

// Delegate is Analysis.Delegate with a comparison. A tool gives no trace and takes whole
// files, so it gets all of them if the change can weaken a test, and else those that changed.
// It gets the base's files only where there is something to compare.
func (c *Change) Delegate(ctx context.Context, tool *engine.MutationTool, inPart func(file string) bool, all bool) error {
	all = all || slices.ContainsFunc(c.head.targets, c.altersUntraced)
	if err := c.head.Delegate(ctx, tool, func(file string) bool { return inPart(file) && (all || c.has(file)) }); err != nil {
		return err
	}
	missedIn := map[string]bool{}
	for _, mutant := range c.head.Mutants {
		missedIn[mutant.File] = missedIn[mutant.File] || isMissedLogic(mutant)
	}
	moved := slices.ContainsFunc(c.files, func(file string) bool { return missedIn[file] })
	err := c.base.Delegate(ctx, tool, func(file string) bool { return missedIn[file] || moved && c.has(file) })
	if err != nil {
		c.base.targets[0].failure = err
		return context.Cause(ctx)
	}
	c.pair()
	for _, mutant := range c.head.Mutants {
		if isMissedLogic(mutant) {
			c.label(mutant)
		}
	}
	return nil
}
