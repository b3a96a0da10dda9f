package mutate

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/toy"
	"github.com/cupel/cupel/plugins/internal/testcheck"
)

func TestAResultDependsOnWhatItsGroupsRunAtStartUp(t *testing.T) {
	t.Parallel()
	const tests = "a touch:1 boot:3; b touch:1 touch:2 boot:3 boot:4; c touch:5"
	project := newProject(t, "f; f; f; f; f", tests)
	testcheck.Must(t, errors.Join(project.Add("a.txt", ""), project.Add("z.txt", "")))
	// A worker may leave out what ran at start-up, and the last test has no body that it runs.
	project.Meddle = func(_ toy.Run, run *engine.TestRun) error {
		run.Entered = append(slices.DeleteFunc(run.Entered, func(mark int) bool { return mark > 12 }), 1)
		return nil
	}
	project.judge(t, remember)
	for _, code := range []string{"f; f; f; f strict; f", "f; f; f strict; f strict; f"} {
		testcheck.Must(t, project.Write(lines(code), lines(tests)))
		got := verdicts(project.judge(t, remember))
		testcheck.Equal(t, []string{got[0], got[1], got[4]}, []string{"Survived", "Survived", "Survived cached"})
	}
	testcheck.Must(t, project.Add("z.txt", "changed"))
	testcheck.Equal(t, verdicts(project.judge(t, remember))[4], "Survived")
}

func TestWitnessesChangeWithTheTestsThatCouldNoticeAMutant(t *testing.T) {
	t.Parallel()
	witnesses := func(fellBack bool, tests ...engine.TestResult) [8]byte {
		return (&journal{atlas: newAtlas(traced(tests...), 1, new(testNames))}).witnesses(&Mutant{mark: 1}, fellBack)
	}
	one, two, three, far := reaching("one", "a", 1), reaching("two", "b", 1), reaching("three", "b"), reaching("far", "c")
	usual := witnesses(false, one, two, three)
	testcheck.Equal(t, witnesses(false, one, two, three, far), usual)
	testcheck.Equal(t, usual == witnesses(false, one, two, reaching("three", "b", 1)), false)
	testcheck.Equal(t, usual == witnesses(false, one, two), false)
	testcheck.Equal(t, witnesses(true, one, two, three) == witnesses(true, one, two, three, far), false)
}

func TestAJournalIsSavedAsItGoesWithoutWhatWasTakenBack(t *testing.T) {
	t.Parallel()
	j := &journal{shelf: shelf(t.TempDir()), key: []byte("key"), atlas: newAtlas(traced(reaching("one", "a")), 0, new(testNames))}
	j.read(nil)
	j.saved = time.Now().Add(time.Hour)
	record := func(id string, sinceSaved time.Duration) (saved int) {
		if sinceSaved > 0 {
			j.saved = time.Now().Add(-sinceSaved)
		}
		mutant := &Mutant{}
		mutant.ID = id
		j.record(mutant, nil, nil)
		if id == "doubted" {
			j.forget(mutant)
		}
		var kept pages
		j.shelf.load(j.key, &kept)
		return len(kept.Entries)
	}
	testcheck.Equal(t, []int{record("a", 0), record("b", time.Hour), record("doubted", 0), record("c", time.Hour)}, []int{0, 2, 2, 3})
	testcheck.Equal(t, j.follows(), false)
}

func TestATrailStaysBrokenOnceATrialWasNotFollowed(t *testing.T) {
	t.Parallel()
	trail := (&journal{places: map[int]int{7: 1}}).newTrail()
	trail.add(&engine.TestRun{Entered: []int{3, 7}})
	trail.add(&engine.TestRun{Followed: true})
	testcheck.Equal(t, []any{trail.broken, trail.ran.Int64()}, []any{true, int64(0b10)})
}
