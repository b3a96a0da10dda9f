package dashboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// A run is what the dashboard keeps of one result.json.
type run struct {
	schema.Run
	Cupel     string
	Policy    schema.PolicyInfo
	Mutations []*mutantview.Block
	// Drops has the state of each drop verdict that judged this run.
	Drops    map[string]schema.DropState
	Proofs   []schema.Proof
	Findings []engine.Finding
	// Passed has the blocks that ran and found nothing wrong, and Errors those that could not measure.
	Passed []string
	Errors []schema.Step
}

// readRuns reads every result.json under the folders, oldest first. problems has a
// sentence for each one that it had to leave out.
func readRuns(stages []*engine.Stage, fsys afero.Fs, dirs []string) (runs []*run, problems []string) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		// With a separator at its end, a link to a folder is followed.
		_ = afero.Walk(fsys, filepath.Clean(dir)+string(filepath.Separator), func(path string, info fs.FileInfo, err error) error {
			var read *run
			if err == nil && info.Name() == engine.ResultFile {
				read, err = readRun(stages, fsys, path, dir)
			}
			if err != nil {
				problems = append(problems, fmt.Sprintf("%s: %v", path, err))
			}
			if read != nil && !seen[read.key()] {
				runs, seen[read.key()] = append(runs, read), true
			}
			return nil
		})
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return a.Started.Compare(b.Started) })
	return runs, problems
}

// key is the same for copies of one result.
func (r *run) key() string {
	return fmt.Sprintln(r.Repository, r.Trigger, r.Commit, r.Started.UnixNano(), r.Policy.Digest)
}

// readRun returns nil for the result of a single part, which its merged run repeats.
func readRun(stages []*engine.Stage, fsys afero.Fs, path, dir string) (*run, error) {
	data, err := afero.ReadFile(fsys, path)
	if err != nil {
		return nil, err
	}
	var results engine.Results
	if err := json.Unmarshal(data, &results.Result); err != nil || results.Part != nil {
		return nil, err
	}
	read := &run{Run: results.Run, Cupel: results.Cupel, Policy: results.Policy, Drops: map[string]schema.DropState{}}
	read.Repository = cmp.Or(read.Repository, filepath.ToSlash(filepath.Clean(dir)))
	if read.Mutations, err = mutantview.ReadBlocks(&results); err != nil {
		return nil, err
	}
	if read.Findings, err = finding.List(stages, &results, nil); err != nil {
		return nil, err
	}
	// Years of runs are held at once, and these are most of each.
	for _, block := range read.Mutations {
		block.Functions = nil
	}
	for _, name := range results.Names("prove") {
		var proof schema.Proof
		if _, err := results.Stage("prove", name, &proof); err != nil {
			return nil, err
		}
		read.Proofs = append(read.Proofs, schema.Proof{Verdict: proof.Verdict, Reason: proof.Reason})
	}
	for name, verdict := range results.Verdicts {
		if !strings.HasPrefix(name, "drop.") || verdict.Status == schema.Skipped {
			continue
		}
		state, err := verdict.Drop()
		if err != nil {
			return nil, err
		}
		if state.Last != nil {
			read.Drops[name] = state
		}
	}
	for _, step := range results.Steps {
		switch step.Status {
		case schema.StepPassed:
			read.Passed = append(read.Passed, step.Address)
		case schema.StepErrored:
			read.Errors = append(read.Errors, step)
		}
	}
	return read, nil
}
