package dashboard

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/schema"
)

// The most functions and exits that a page lists for one block or drop.
const shownFunctions, shownExits = 10, 50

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
	// Steps has its blocks. A verdict that warns has the status warned.
	Steps []schema.Step
}

const warned schema.StepStatus = "warned"

// A reader reads many results at once.
type reader struct {
	Options
	fsys afero.Fs

	mutex sync.Mutex
	// detailed has, for each block of each project, the one run that keeps its lists.
	// Years of runs are held at once, and those lists are most of each.
	detailed map[[2]string]point
}

// readRuns reads every result.json under the folders, oldest first. problems has a
// sentence for each one that it had to leave out.
func readRuns(options Options, fsys afero.Fs, dirs []string) (runs []*run, problems []string) {
	type outcome struct {
		path string
		run  *run
		err  error
	}
	var outcomes []*outcome
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	r := &reader{Options: options, fsys: fsys, detailed: map[[2]string]point{}}
	for _, dir := range dirs {
		// With a separator at its end, a link to a folder is followed.
		_ = afero.Walk(fsys, filepath.Clean(dir)+string(filepath.Separator), func(path string, info fs.FileInfo, err error) error {
			next := &outcome{path: path, err: err}
			switch {
			case err != nil:
			case info.IsDir() && info.Name() == ".git":
				return filepath.SkipDir
			case info.Name() != engine.ResultFile:
				return nil
			default:
				reading.Go(func() error { next.run, next.err = r.read(path, dir); return nil })
			}
			outcomes = append(outcomes, next)
			return nil
		})
	}
	_ = reading.Wait() // Each outcome has its own error.
	seen := map[string]bool{}
	for _, outcome := range outcomes {
		if outcome.err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", outcome.path, outcome.err))
		}
		if outcome.run != nil && !seen[outcome.run.key()] {
			seen[outcome.run.key()], runs = true, append(runs, outcome.run)
		}
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return a.Started.Compare(b.Started) })
	return runs, problems
}

// Name is that of the run's project: its repository, and its folder there.
func (r *run) Name() string { return strings.TrimSuffix(r.Repository+"//"+r.Project, "//") }

// key is the same for copies of one result.
func (r *run) key() string {
	return fmt.Sprintln(r.Name(), r.Trigger, r.Commit, r.Started.UnixNano(), r.Policy.Digest)
}

// read returns nil for the result of a single part, which its merged run repeats.
func (r *reader) read(path, dir string) (*run, error) {
	data, err := afero.ReadFile(r.fsys, path)
	if err != nil {
		return nil, err
	}
	var results engine.Results
	if err := results.UnmarshalJSON(data); err != nil || results.Part != nil {
		return nil, err
	}
	read := &run{Run: results.Run, Cupel: results.Cupel, Policy: results.Policy}
	read.Repository = cmp.Or(read.Repository, filepath.ToSlash(filepath.Clean(dir)))
	if read.Mutations, err = mutantview.ReadBlocks(&results); err != nil {
		return nil, err
	}
	// Without its survivors, a mutation block finds only tests that fail. That spares decoding it again.
	if !slices.ContainsFunc(read.Mutations, func(block *mutantview.Block) bool { return block.Baseline != nil }) {
		delete(results.Stages, "mutation")
	}
	if read.Findings, err = finding.List(r.Stages, &results, nil); err != nil {
		return nil, err
	}
	for _, name := range results.Names("prove") {
		var proof schema.Proof
		if _, err := results.Stage("prove", name, &proof); err != nil {
			return nil, err
		}
		read.Proofs = append(read.Proofs, schema.Proof{Verdict: proof.Verdict, Reason: proof.Reason})
	}
	if err := read.addVerdicts(results.Result); err != nil {
		return nil, err
	}
	r.shorten(read)
	return read, nil
}

func (r *run) addVerdicts(result schema.Result) error {
	r.Steps = result.Steps
	for _, name := range slices.Sorted(maps.Keys(result.Verdicts)) {
		verdict := result.Verdicts[name]
		if status := map[schema.VerdictStatus]schema.StepStatus{schema.Warn: warned, schema.Fail: schema.StepFailed}[verdict.Status]; status != "" {
			r.Steps = slices.DeleteFunc(r.Steps, func(step schema.Step) bool { return step.Address == "verdict."+name })
			r.Steps = append(r.Steps, schema.Step{Address: "verdict." + name, Status: status, Reason: verdict.Message})
		}
		if !strings.HasPrefix(name, "drop.") || verdict.Status == schema.Skipped {
			continue
		}
		state, err := verdict.Drop()
		if err != nil {
			return err
		}
		if state.Last != nil {
			if r.Drops == nil {
				r.Drops = map[string]schema.DropState{}
			}
			r.Drops[name] = state.Short(shownFunctions)
		}
	}
	return nil
}

func (r *reader) shorten(read *run) {
	for _, block := range read.Mutations {
		block.Functions, block.Exits = block.Weakest(shownFunctions), slices.Clone(block.Exits[:min(len(block.Exits), shownExits)])
		block.Notes, block.Baseline, block.All = nil, nil, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, block := range read.Mutations {
		key, loser := [2]string{read.Name(), block.Name}, block
		switch best, has := r.detailed[key]; {
		case !counts(read, block):
		case !has || read.Started.Equal(best.Run.Started):
			r.detailed[key] = point{Block: block, Run: read}
			continue
		case read.Started.After(best.Run.Started):
			r.detailed[key], loser = point{Block: block, Run: read}, best.Block
		}
		loser.Functions, loser.Exits = nil, nil
	}
}

// counts reports whether a block's result belongs to its trend.
func counts(r *run, block *mutantview.Block) bool {
	return block.Complete && block.Score != nil && r.OnDefaultBranch()
}

// Troubles are the steps that did not simply pass or skip.
func (r *run) Troubles() []schema.Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(step schema.Step) bool {
		return step.Status == schema.StepPassed || step.Status == schema.StepSkipped
	})
}

func (r *run) step(address string) (schema.Step, bool) {
	return (&schema.Result{Steps: r.Steps}).Step(address)
}
