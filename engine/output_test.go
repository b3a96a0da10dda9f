package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine/atomicfile"
	"github.com/cupel/cupel/schema"
)

func countSteps(_ *Registry, results *Results) (string, error) {
	return fmt.Sprint(len(results.Steps), " steps"), nil
}

func TestTheOutputFolderHasAllThatTheStagesGave(t *testing.T) {
	r := newRig(t, "tally \"a\" { runner = \"shell\" }\ntally \"b\" {}\nreport \"file\" \"log\" {}")
	results := r.run(Options{Summarize: countSteps})
	files := r.contents(results.Dir)
	r.equal([]string{".gitignore", "log", "mutation.json", "own/a", "own/b", "result.json", "shared", "summary.md"}, slices.Sorted(maps.Keys(files)))
	r.equal([]any{"[a b]", "3 steps", 2}, []any{files["shared"], results.Summary, len(results.Mutants.List)})
	for name, mode := range map[string]os.FileMode{"result.json": 0o644, "own": os.ModeDir | 0o755} {
		info, err := os.Stat(filepath.Join(results.Dir, name))
		r.must(err)
		r.equal(mode&^0o022, info.Mode()&^0o022)
	}

	r.must(os.Remove(filepath.Join(results.Dir, MutantsFile)))
	_, err := ReadResults(afero.NewOsFs(), results.Dir)
	r.equal(true, errors.Is(err, os.ErrNotExist))
}

func TestARunWithoutMutantsIgnoresThoseOfAnEarlierOne(t *testing.T) {
	r := newRig(t, "tally \"a\" {}\ngauge \"a\" {}")
	out := r.run(Options{}, "tally").Dir
	r.must(os.Remove(filepath.Join(out, "shared")))
	r.equal((*schema.Mutants)(nil), r.run(Options{Out: out}, "gauge").Mutants)
	_, written := r.contents(out)["shared"]
	r.equal(false, written)
}

func TestAFolderOfTheUsersStaysVisibleAndLosesOnlyOldLeftovers(t *testing.T) {
	r := newRig(t, "")
	r.write(map[string]string{"notes": "", atomicfile.Prefix + "killed": "", atomicfile.Prefix + "live": ""})
	then := time.Now().Add(-time.Hour)
	for _, name := range []string{"notes", atomicfile.Prefix + "killed"} {
		r.must(os.Chtimes(filepath.Join(r.root, name), then, then))
	}
	r.must(prepareOutput(r.root))
	r.equal(map[string]string{"notes": "", atomicfile.Prefix + "live": ""}, r.contents(r.root))
	r.must(os.Remove(filepath.Join(r.root, atomicfile.Prefix+"live")))
	r.must(prepareOutput(r.root))
	r.equal(map[string]string{"notes": ""}, r.contents(r.root))
}

func TestAFolderThatCannotBeWrittenIsRefusedBeforeAnyWork(t *testing.T) {
	r := newRig(t, `gauge "a" {}`)
	r.write(map[string]string{"file": ""})
	_, err := r.session(Options{Out: filepath.Join(r.root, "file", "out")}).Execute(t.Context(), nil)
	r.refusesUsage(err, "--out names another")
	r.equal(0, len(r.events))
}

func TestNoOutputFolderMeansNoFile(t *testing.T) {
	r := newRig(t, "tally \"a\" {}\nreport \"stray\" \"s\" {}")
	r.extra = []Plugin{&Report{Kind: schema.Kind{Name: "stray"}, Write: func(context.Context, *Call, *Results) (map[string][]byte, error) {
		return map[string][]byte{"stray": nil}, nil
	}}}
	t.Chdir(r.root)
	session := r.session(Options{Summarize: countSteps})
	session.Out = ""
	results, err := session.Execute(t.Context(), nil)
	r.must(err)
	r.expect(results, 0, "tally.a passed", "report.stray.s passed")
	r.equal([]any{"2 steps", map[string]string{}}, []any{results.Summary, r.contents(r.root)})
}

func TestAFaultInPresentingLosesNoResult(t *testing.T) {
	r := newRig(t, "odd \"a\" {}\nreport \"file\" \"log\" {}")
	odd := tallyStage()
	odd.Kind.Type, odd.Files = "odd", func(*Results) (map[string][]byte, error) { return nil, errors.New("no page") }
	r.extra = []Plugin{odd}
	session := r.session(Options{Summarize: func(*Registry, *Results) (string, error) { return "", errors.New("no summary") }})
	returned, err := session.Execute(t.Context(), nil)
	r.refuses(err, "no summary\nno page")
	saved, err := ReadResults(afero.NewOsFs(), session.Out)
	r.must(err)
	r.equal([][]string{{"a"}, {"a"}}, [][]string{returned.Names("odd"), saved.Names("odd")})
}

func TestFilesAreReplacedAllOrNone(t *testing.T) {
	r := newRig(t, "")
	before := map[string]string{"a": "old", "b": "old", "c": "old", ResultFile: "old", "folder/kept": "old"}
	r.write(before)
	for name, want := range map[string]string{"../outside": "not a path inside the output folder", "a/below": "can't write a/below"} {
		r.refuses(writeFiles(r.root, map[string][]byte{"b": {1}, "c": {1}, ResultFile: {1}, name: {1}}), want)
		r.equal(before, r.contents(r.root))
	}
	// result.json changes only once all else has.
	r.refuses(writeFiles(r.root, map[string][]byte{ResultFile: {1}, "folder": {1}}), "folder")
	r.equal(before, r.contents(r.root))
}
