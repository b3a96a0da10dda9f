package store

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/schema"
)

// An Entry is one run as a store holds it.
type Entry struct {
	// Path is PROJECT/TIME_SERIES_ID/result.json. It says all that thinning needs, so no file has to be read.
	Path    string
	Content []byte

	started time.Time
}

const (
	stamp = "20060102T150405Z"
	// offBranch is the series of the runs that are not of the default branch.
	offBranch = "branch"
	day       = 24 * time.Hour
)

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	return strings.Trim(fmt.Sprintf("%.60s", notInNames.ReplaceAllString(strings.ToLower(text), "-")), "-")
}

// NewEntry returns a result as the report stores it.
func NewEntry(result schema.Result) (Entry, error) {
	run := result.Run
	series := offBranch
	if run.OnDefaultBranch() {
		// A run that measured nothing must not thin out those that did.
		series = "default-" + slug(run.Trigger)
		if !isWhole(result) {
			series += ".partial"
		}
	}
	short, err := shorten(result)
	if err != nil {
		return Entry{}, err
	}
	content, err := json.Marshal(short)
	// The hashes keep similar names apart, and runs that started in the same second.
	project := strings.TrimPrefix(fmt.Sprintf("%s-%.4x", slug(run.Repository+"/"+run.Project), sha256.Sum256([]byte(run.Repository+"\x00"+run.Project))), "-")
	name := fmt.Sprintf("%s_%s_%.4x", run.Started.UTC().Format(stamp), series, sha256.Sum256(content))
	return Entry{path.Join(project, name, engine.ResultFile), append(content, '\n'), run.Started}, err
}

func isWhole(result schema.Result) bool {
	return !slices.ContainsFunc(result.Steps, func(step schema.Step) bool { return step.Status == schema.StepErrored }) &&
		!slices.ContainsFunc(result.Names("mutation"), func(name string) bool {
			var block struct{ Complete bool }
			_, err := result.Stage("mutation", name, &block)
			return err != nil || !block.Complete
		})
}

func (e Entry) project() string { return path.Dir(path.Dir(e.Path)) }

// Each series keeps its latest runs, as far as they are recent.
const (
	keptRuns, keptBranchRuns = 30, 100
	recent                   = 90 * day
	weeklyFor                = 2 * 366 * day
)

// stale returns the entries of this one's project that can go. Beyond its latest runs, a series
// of the default branch keeps the last of each week for two years, and then of each month.
func (e Entry) stale(present []string) (stale []string) {
	counts, taken := map[string]int{}, map[string]bool{}
	for _, name := range slices.Backward(slices.Sorted(slices.Values(present))) {
		parts := strings.Split(path.Base(path.Dir(name)), "_")
		started, err := time.Parse(stamp, parts[0])
		if err != nil || len(parts) != 3 || name != path.Join(e.project(), strings.Join(parts, "_"), engine.ResultFile) {
			continue
		}
		series, age := parts[1], e.started.Sub(started)
		period := fmt.Sprint(started.ISOWeek())
		if age > weeklyFor {
			period = started.Format("2006-01")
		}
		counts[series]++
		keep := age <= recent && counts[series] <= keptBranchRuns
		if series != offBranch {
			keep = age <= recent && counts[series] <= keptRuns || !taken[series+period]
		}
		if taken[series+period] = true; !keep && name != e.Path {
			stale = append(stale, name)
		}
	}
	return stale
}

// The most items of a block's lists that an entry holds.
const keptFunctions, keptExits, keptTests = 10, 20, 10

// shorten leaves out what grows with the size of a project. Every count stays.
func shorten(result schema.Result) (schema.Result, error) {
	short := result
	short.HasMutants, short.Isolation, short.Verdicts, short.Stages = false, nil, maps.Clone(result.Verdicts), map[string]map[string]json.RawMessage{}
	for stage, blocks := range result.Stages {
		short.Stages[stage] = maps.Clone(blocks)
	}
	for _, name := range result.Names("mutation") {
		var block schema.Mutation
		if _, err := result.Stage("mutation", name, &block); err != nil {
			return short, err
		}
		block.Functions, block.Exits, block.Notes = block.Weakest(keptFunctions), block.Exits[:min(len(block.Exits), keptExits)], nil
		block.Timing, block.SkippedFailing = nil, block.SkippedFailing[:min(len(block.SkippedFailing), keptTests)]
		if baseline := block.Baseline; baseline != nil {
			baseline.Tests = baseline.Tests[:min(len(baseline.Tests), keptTests)]
		}
		if err := short.SetStage("mutation", name, block); err != nil {
			return short, err
		}
	}
	for _, name := range result.Names("prove") {
		var proof schema.Proof
		if _, err := result.Stage("prove", name, &proof); err != nil {
			return short, err
		}
		if err := short.SetStage("prove", name, schema.Proof{Verdict: proof.Verdict, Reason: proof.Reason, Before: proof.Before, After: proof.After}); err != nil {
			return short, err
		}
	}
	for name, verdict := range short.Verdicts {
		state, err := verdict.Drop()
		if verdict.State = nil; strings.HasPrefix(name, "drop.") && err == nil {
			if verdict.State, err = json.Marshal(state.Short(keptFunctions)); err != nil {
				return short, err
			}
		}
		short.Verdicts[name] = verdict
	}
	return short, nil
}
