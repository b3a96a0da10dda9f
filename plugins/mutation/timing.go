package mutation

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/schema"
)

func seconds(duration time.Duration) float64 { return duration.Round(time.Millisecond).Seconds() }

func timingOf(mutants []*mutate.Mutant, setup time.Duration) *schema.Timing {
	timing := &schema.Timing{Setup: seconds(setup), Files: map[string]float64{}}
	for _, file := range mutate.ByFile(mutants) {
		var total time.Duration
		for _, mutant := range file {
			total, timing.Longest = total+mutant.Took, max(timing.Longest, seconds(mutant.Took))
		}
		timing.Files[file[0].File] = seconds(total)
	}
	return timing
}

// joinTimings takes nil for a part that has none.
func joinTimings(all, part *schema.Timing) *schema.Timing {
	if part == nil {
		return all
	}
	all = cmp.Or(all, &schema.Timing{Files: map[string]float64{}})
	all.Setup, all.Longest = max(all.Setup, part.Setup), max(all.Longest, part.Longest)
	for file, took := range part.Files {
		all.Files[file] = math.Round(1000*(all.Files[file]+took)) / 1000
	}
	return all
}

// A forecast says what each mutant will take, going by an earlier run. Without one, all take the same.
type forecast struct {
	timing *schema.Timing
	// byFile has the seconds for one mutant of a file, and mean those of a file that is new.
	byFile map[string]float64
	mean   float64
}

func (b *block) forecastBy(earlier *schema.Result) forecast {
	var last schema.Mutation
	if earlier == nil {
		return forecast{}
	}
	// A result that can't be read gives no forecast. The verdicts that need it say why.
	if _, err := earlier.Stage(kind.Type, b.call.Block.Name, &last); err != nil || last.Timing == nil || last.Timing.Work() <= 0 || last.Pending > 0 || last.Mutants == 0 {
		return forecast{}
	}
	counts := map[string]int{}
	for _, function := range last.Functions {
		counts[function.File] += function.Mutants
	}
	f := forecast{timing: last.Timing, byFile: map[string]float64{}, mean: last.Timing.Work() / float64(last.Mutants)}
	for file, count := range counts {
		// Code that no test reached may have tests by now.
		f.byFile[file] = max(last.Timing.Files[file]/float64(max(count, 1)), f.mean/20)
	}
	return f
}

// work is in microseconds, which add up to the same on every machine. Each mutant counts at least one.
func (f forecast) work(mutants []*mutate.Mutant) int64 {
	return lo.SumBy(mutants, func(mutant *mutate.Mutant) int64 { return 1 + int64(1e6*lo.ValueOr(f.byFile, mutant.File, f.mean)) })
}

// estimate is zero without an earlier run.
func (f forecast) estimate(mutants []*mutate.Mutant, jobs int) float64 {
	if f.timing == nil {
		return 0
	}
	return math.Ceil(f.timing.Estimate(float64(f.work(mutants))/1e6, jobs))
}

// lastRun is the result that was given as the previous one, else that in the output folder, else nil.
func (b *block) lastRun() *schema.Result {
	if b.call.Previous != nil {
		return b.call.Previous
	}
	var last *schema.Result
	// There need be none.
	text, _ := os.ReadFile(filepath.Join(cmp.Or(b.call.Out, filepath.Join(b.call.Root, world.OutFolder)), engine.ResultFile))
	_ = json.Unmarshal(text, &last)
	return last
}
