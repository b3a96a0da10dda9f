package prove

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/dustin/go-humanize/english"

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
	// prose says that it changes only comments and blank lines.
	prose bool
}

func (c *change) hunks(files []string) []hunk {
	var hunks []hunk
	for _, file := range files {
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
			prose:  isProse(file, edit.New) && isProse(file, fixed[edit.Start:edit.End]),
		})
	}
	return hunks
}

// isProse goes by how each line starts.
func isProse(file, lines string) bool {
	starts := slashComment
	switch path.Ext(file) {
	case ".py", ".rb", ".sh", ".yml", ".yaml", ".toml":
		starts = hashComment
	}
	return !slices.ContainsFunc(strings.Split(lines, "\n"), func(line string) bool { return !starts.MatchString(strings.TrimSpace(line)) })
}

var (
	slashComment = regexp.MustCompile(`^($|//|/\*[^/]*(\*/)?$|\*($| [@A-Z]|/$))`)
	hashComment  = regexp.MustCompile(`^($|#)`)
)

func diffOf(removed, added string) string {
	var out strings.Builder
	for sign, text := range []string{removed, added} {
		for line := range strings.Lines(text) {
			out.WriteString("-+"[sign:sign+1] + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return out.String()
}

// tryHunks runs the tests once without each hunk of the fix. No test should have to
// miss a document or a comment, so those are listed only where one does.
func (p *proof) tryHunks(ctx context.Context) error {
	files, unlisted := p.change.fix, 0
	if documents := slices.DeleteFunc(slices.Clone(files), p.change.isCode); len(documents) > 0 && !p.missesAny(ctx, documents) {
		files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !p.change.isCode(file) })
		unlisted = len(p.change.hunks(documents))
	}
	hunks := p.change.hunks(files)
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
		if tried.Status == schema.Unnoticed && (hunk.prose || !p.change.isCode(hunk.file)) {
			unlisted++
		} else {
			p.result.Hunks = append(p.result.Hunks, tried)
		}
	}
	if unlisted > 0 {
		p.note("The list leaves out %s of documents and comments.", english.Plural(unlisted, "hunk", ""))
	}
	p.call.Observer.Progress(p.call.Block.Address, len(hunks), len(hunks), "hunks")
	return nil
}

// missesAny undoes some files in one run. Where that run fails, they are worth a run each.
func (p *proof) missesAny(ctx context.Context, files []string) bool {
	world := *p.change.after
	world.Snapshot = overlay(world.Snapshot, p.change.before.Snapshot, files)
	if p.lab.enter(ctx, &world) != nil {
		return true
	}
	without, err := p.lab.runFiles(ctx, p.suites, nil)
	if err != nil {
		return true
	}
	status, _ := p.whoNotices(without)
	return status != schema.Unnoticed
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
