package engine

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/schema"
)

func (r *rig) part(index, count int, run schema.Run, addresses ...string) *Results {
	r.Helper()
	return r.run(Options{Part: &schema.Part{Index: index, Count: count}, Run: run}, addresses...)
}

func (r *rig) merge(run schema.Run, parts ...*Results) *Results {
	r.Helper()
	merged, err := r.session(Options{Run: run}).Merge(r.Context(), parts, nil)
	r.must(err)
	return merged
}

func TestPartsJudgeNothingAndAMergeNamesWhatItCannotUse(t *testing.T) {
	r := newRig(t, twoGauges)
	part := func(index int, commit string) *Results { return r.part(index, 4, schema.Run{Commit: commit}) }
	first, damaged := part(1, "new"), part(4, "new")
	r.expect(first, 1, "gauge.a passed", "gauge.b failed")
	r.must(os.WriteFile(filepath.Join(damaged.Dir, ResultFile), []byte("{"), 0o644))
	// What lies within a part is no other part.
	r.must(os.CopyFS(filepath.Join(first.Dir, "last-whole"), os.DirFS(damaged.Dir)))

	dirs := []string{part(3, "old").Dir, damaged.Dir, filepath.Dir(first.Dir), t.TempDir(), part(2, "new").Dir, part(2, "new").Dir}
	parts, lost := ReadParts(afero.NewOsFs(), dirs)
	merged, err := r.session(Options{}).Merge(t.Context(), parts, lost)
	r.must(err)
	r.expect(merged, 1, "gauge.a passed", "gauge.b failed", "verdict.check.a passed", "report.file.a passed", "report.post.all skipped")
	r.equal([]string{
		"the part in " + dirs[1] + " is damaged: can't read " + filepath.Join(dirs[1], ResultFile) + ": unexpected end of JSON input",
		dirs[3] + " holds no result.json",
		"part 3/4 in " + dirs[0] + " is of another commit (old, not new)",
		"part 2/4 in " + dirs[5] + " is there twice: also in " + dirs[4],
		"part 3/4 is missing", "part 4/4 is missing",
	}, merged.LostParts)
}

func TestAPartOfAnotherRunIsLeftOut(t *testing.T) {
	r := newRig(t, `tally "a" {}`)
	run := schema.Run{Commit: "new", Trigger: schema.Manual}
	first := r.part(1, 2, run)
	for want, change := range map[string]func(*Results){
		"part 2/2 in there is of another commit (old, not new)":      func(part *Results) { part.Run.Commit = "old" },
		"part 2/2 in there is of another policy, or other variables": func(part *Results) { part.Policy.Digest = "other" },
		"part 2/2 in there is of another trigger (late, not manual)": func(part *Results) { part.Run.Trigger = "late" },
		"part 2/3 in there is not of a run in 2 parts":               func(part *Results) { part.Part.Count = 3 },
		"part 0/2 in there is not of a run in 2 parts":               func(part *Results) { part.Part.Index = 0 },
		"part 3/2 in there is not of a run in 2 parts":               func(part *Results) { part.Part.Index = 3 },
	} {
		second := r.part(2, 2, run)
		second.Dir = "there"
		change(second)
		r.equal([]string{want, "part 2/2 is missing"}, r.merge(run, first, second).LostParts)
	}
	// The checkout's commit counts for more than the parts' own.
	r.equal(3, len(r.merge(schema.Run{Commit: "newer", Trigger: schema.Manual}, first).LostParts))
	r.equal("manual", TriggerOf([]*Results{{}, first, first}))
}

func TestADividedStageMergesThePartsThatMeasuredIt(t *testing.T) {
	r := newRig(t, `
		tally "a" { breaks_in = 2 }
		tally "unasked" {}`)
	part := func(index int) *Results { return r.part(index, 4, schema.Run{}, "tally.a") }
	merged := r.merge(schema.Run{}, part(3), part(2), part(1))
	r.expect(merged, 0, "tally.a passed")
	r.equal(`{"count":2,"lost":["part 4/4 is missing","part 2/4 has no result for it: it broke"]}`, string(merged.Stages["tally"]["a"]))

	merged = r.merge(schema.Run{}, part(2))
	r.expect(merged, 3, "tally.a errored")
	r.because(merged, "tally.a", "no part measured it: part 1/4 is missing; ")
}

func TestAWholeStageIsCarriedAsTheFirstPartRecordedIt(t *testing.T) {
	r := newRig(t, `
		gauge "sound" { value = 3 }
		gauge "broken" { does = "break" }
		gauge "dependent" { depends_on = [gauge.broken] }
		gauge "unneeded" { when = gauge.sound.reading > 5 }
		gauge "waiting" { depends_on = [gauge.unneeded] }`)
	first, second := r.part(1, 2, schema.Run{}), r.part(2, 2, schema.Run{})
	for _, parts := range [][]*Results{{second, first}, {r.run(Options{})}} {
		merged := r.merge(schema.Run{}, parts...)
		r.expect(merged, 3, "gauge.sound passed", "gauge.broken errored", "gauge.dependent errored", "gauge.unneeded skipped", "gauge.waiting skipped")
		r.because(merged, "gauge.dependent", "gauge.broken could not finish")
		r.because(merged, "gauge.waiting", "gauge.unneeded did not run to its end")
		r.equal([]string{"sound"}, merged.Names("gauge"))
		r.equal(0, len(merged.LostParts))
	}
	r.because(r.merge(schema.Run{}, second), "gauge.sound", "the first part, which is lost")
	r.because(r.merge(schema.Run{}), "gauge.sound", "the first part, which is lost")

	_, err := r.session(Options{Run: schema.Run{Trigger: "late"}}).Merge(t.Context(), nil, nil)
	r.refusesUsage(err, `no trigger "late"`)
}
