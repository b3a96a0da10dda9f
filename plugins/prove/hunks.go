package prove

import (
	"bytes"
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/cupel/cupel/schema"
)

// A hunk is one run of changed lines of the fix, or a whole file where lines make no sense.
type hunk struct {
	file string
	// line is its place in the fixed file.
	line int
	diff string
	// undone is the fixed file without this hunk. It is nil for a whole file.
	undone []byte
}

func (c *change) hunks() []hunk {
	var hunks []hunk
	for _, file := range c.fix {
		old, oldErr := c.before.Snapshot.ReadFile(file)
		fixed, fixedErr := c.after.Snapshot.ReadFile(file)
		switch {
		case bytes.Equal(old, fixed) || bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(fixed, 0) >= 0:
			hunks = append(hunks, hunk{file: file, line: 1})
		case oldErr != nil || fixedErr != nil:
			hunks = append(hunks, hunk{file: file, line: 1, diff: diffOf(string(old), string(fixed))})
		default:
			hunks = append(hunks, hunksOf(file, string(old), string(fixed))...)
		}
	}
	return hunks
}

func hunksOf(file, old, fixed string) []hunk {
	// Edits that touch are one hunk.
	var edits []udiff.Edit
	for _, edit := range udiff.Lines(fixed, old) {
		if last := len(edits) - 1; last >= 0 && edits[last].End == edit.Start {
			edits[last].End, edits[last].New = edit.End, edits[last].New+edit.New
		} else {
			edits = append(edits, edit)
		}
	}
	var hunks []hunk
	for _, edit := range edits {
		hunks = append(hunks, hunk{
			file: file, line: strings.Count(fixed[:edit.Start], "\n") + 1,
			diff:   diffOf(edit.New, fixed[edit.Start:edit.End]),
			undone: append([]byte{}, fixed[:edit.Start]+edit.New+fixed[edit.End:]...),
		})
	}
	return hunks
}

func diffOf(removed, added string) string {
	var out strings.Builder
	for sign, text := range []string{removed, added} {
		for line := range strings.Lines(text) {
			out.WriteString("-+"[sign:sign+1] + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return out.String()
}

// tryHunks runs the tests once without each hunk of the fix.
func (p *proof) tryHunks(ctx context.Context) error {
	hunks := p.change.hunks()
	for done, hunk := range hunks {
		p.call.Observer.Progress(p.call.Block.Address, done, len(hunks), "hunks")
		without, err := p.runWithout(ctx, hunk)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		tried := schema.ProofChange{File: hunk.file, Line: hunk.line, Diff: hunk.diff, Status: schema.Untested}
		if err != nil {
			tried.Detail = err.Error()
		} else {
			tried.Status, tried.Detail = p.whoNotices(without)
		}
		p.result.Hunks = append(p.result.Hunks, tried)
	}
	p.call.Observer.Progress(p.call.Block.Address, len(hunks), len(hunks), "hunks")
	return nil
}

func (p *proof) runWithout(ctx context.Context, hunk hunk) (*run, error) {
	world := *p.change.after
	if hunk.undone == nil {
		world.Snapshot = overlay(world.Snapshot, p.change.before.Snapshot, []string{hunk.file})
	}
	if err := p.lab.enter(ctx, &world); err != nil {
		return nil, err
	}
	if hunk.undone != nil {
		if err := p.lab.workspace.Write(hunk.file, hunk.undone); err != nil {
			return nil, err
		}
		// A setup may build what the tests load.
		if err := p.call.Setup(ctx, &world, p.lab.workspace); err != nil {
			return nil, err
		}
	}
	return p.lab.runFiles(ctx, p.suites, nil)
}

// whoNotices finds a test that passes with the whole fix and failed in this run.
func (p *proof) whoNotices(without *run) (schema.ProofChangeStatus, string) {
	verdict, detail := schema.Unnoticed, ""
	for _, test := range p.tests {
		result := without.outcomeOf(test)
		switch {
		case !every(test.after, passed) || !result.status.failed() || result.status == subtest:
		case result.borrowed && (result.status == missingName || result.status == unbuilt):
			if verdict != schema.Noticed {
				verdict, detail = schema.Untested, "the tests do not build or load without it"
			}
		case test.subject:
			return schema.Noticed, test.name
		case verdict != schema.Noticed:
			verdict, detail = schema.Noticed, test.name
		}
	}
	return verdict, detail
}
