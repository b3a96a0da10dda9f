package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine/atomicfile"
	"github.com/cupel/cupel/plugins/reports/store"
	"github.com/cupel/cupel/schema"
)

// A fleet is made-up repositories with weekly runs. The same sizes give the same fleet, but for its dates.
type fleet struct {
	repositories, weeks, functions int
	whole                          bool
	now                            time.Time
}

func newFleetCommand() *cobra.Command {
	var cupel string
	f := fleet{now: time.Now().UTC().Truncate(time.Hour)}
	command := &cobra.Command{
		Use:   "fleet DIR",
		Short: "Time `cupel dashboard` on a generated fleet",
		Long:  "Writes the results of a made-up fleet to DIR/results, in which one repository in ten needs a look, and draws DIR/site.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			results := filepath.Join(args[0], "results")
			if _, err := os.Stat(results); err == nil {
				return fmt.Errorf("%s exists: name a new folder", results)
			}
			size, err := f.write(results)
			if err != nil {
				return err
			}
			draw := exec.CommandContext(command.Context(), cupel, "dashboard", results, "--out", filepath.Join(args[0], "site"))
			draw.Stdout, draw.Stderr = command.OutOrStdout(), command.ErrOrStderr()
			began := time.Now()
			if err := draw.Run(); err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s of results: %.1f s, %.1f s of CPU, %s at most\n", humanize.IBytes(size), time.Since(began).Seconds(),
				(draw.ProcessState.UserTime() + draw.ProcessState.SystemTime()).Seconds(), humanize.IBytes(uint64(peakMemory(draw.ProcessState))))
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&cupel, "cupel", "cupel", "the `program` to time")
	flags.IntVar(&f.repositories, "repositories", 500, "how many repositories")
	flags.IntVar(&f.weeks, "weeks", 104, "how many weekly runs each has")
	flags.IntVar(&f.functions, "functions", 60, "how many functions each has")
	flags.BoolVar(&f.whole, "whole", false, "keep each result.json whole, not as the store report does")
	return command
}

func (f fleet) write(dir string) (size uint64, err error) {
	for repository := range f.repositories {
		random := rand.New(rand.NewPCG(1, uint64(repository)))
		functions, state := make([]schema.Function, max(1, f.functions)), schema.DropState{Of: "mutation.code"}
		for i := range functions {
			functions[i] = schema.Function{
				File: fmt.Sprintf("src/part%d/file%d.go", i/20, i/5), Name: fmt.Sprintf("Service.Handle%d", i), Line: 10 + 30*(i%5),
				Detected: 12 + random.IntN(20), LogicSurvivors: random.IntN(3 + repository%5), TextSurvivors: random.IntN(3), Uncovered: random.IntN(4),
			}
		}
		for week := range f.weeks {
			functions[random.IntN(len(functions))].Detected += random.IntN(9)
			result, err := f.run(repository, week, functions, &state)
			if err != nil {
				return 0, err
			}
			entry, err := store.NewEntry(result)
			if err == nil && f.whole {
				entry.Content, err = json.MarshalIndent(result, "", "  ")
			}
			if err == nil {
				err = atomicfile.Write(filepath.Join(dir, entry.Path), entry.Content, 0o644)
			}
			if size += uint64(len(entry.Content)); err != nil {
				return 0, err
			}
		}
	}
	return size, nil
}

// The troubles of the fleet, each of one repository in sixty.
const (
	errs, fails, neverEnds, timesOut, drops, stops = 9, 19, 29, 39, 49, 59
)

func (f fleet) run(repository, week int, functions []schema.Function, state *schema.DropState) (schema.Result, error) {
	name, trouble, left := fmt.Sprintf("acme/service-%03d", repository), repository%60, f.weeks-1-week
	started := f.now.AddDate(0, 0, -7*left-repository%7)
	if trouble == stops {
		started = started.AddDate(-1, 0, 0)
	}
	version := fmt.Sprint("v", 1+(week+repository%9)/30)
	result := schema.Result{
		Format: schema.Format, Cupel: "0.1.0",
		Run: schema.Run{
			Trigger: "weekly", CI: "github", Event: schema.EventSchedule, Repository: name, Teams: []string{fmt.Sprint("@acme/team-", repository%23)},
			Commit: schema.Checksum(fmt.Append(nil, name, week))[:40], Branch: "main", DefaultBranch: "main", Started: started,
			URL: fmt.Sprintf("https://git.example.com/%s/actions/runs/%d", name, 1000+week),
		},
		Policy: schema.PolicyInfo{
			Digest: schema.Checksum([]byte(version)), Blocks: []string{"mutation.code", "verdict.assert.floor", "verdict.drop.score"},
			Imports: []schema.Import{{Name: "platform", Source: "git::https://git.example.com/acme/policy.git//go.hcl?ref=" + version, Version: version}},
		},
		Steps: []schema.Step{
			{Address: "mutation.code", Status: schema.StepPassed}, {Address: "verdict.assert.floor", Status: schema.StepPassed}, {Address: "verdict.drop.score", Status: schema.StepPassed},
		},
		Verdicts: map[string]schema.Verdict{"assert.floor": {Status: schema.Pass}},
	}
	if trouble == errs && left < 2 {
		result.Steps[0].Status, result.Steps[0].Reason = schema.StepErrored, "the tests fail without any mutant, first TestCheckout"
		return result, nil
	}
	if trouble == drops && left == 3 {
		state.Before, state.Cause = state.Last, "Tests were lost or weakened: 36 mutants are no longer caught."
		for i := range functions[:min(3, len(functions))] {
			functions[i].Detected, functions[i].LogicSurvivors = functions[i].Detected-12, functions[i].LogicSurvivors+12
		}
	}
	block, now := measure(functions, result.Run)
	for i := range repository % 4 {
		block.Exits = append(block.Exits, schema.Exit{Kind: schema.ExitGenerated, File: fmt.Sprintf("api/v%d.pb.go", i), Reason: "it says that it is generated"})
	}
	block.ExitCounts = map[schema.ExitKind]int{schema.ExitGenerated: len(block.Exits)}
	if trouble == fails && left < 5 {
		result.Verdicts["assert.floor"] = schema.Verdict{Status: schema.Fail, Message: fmt.Sprintf("The logic score %g is under 95.", *block.LogicScore)}
	}
	if trouble == neverEnds || trouble == timesOut && left < 25 {
		block.Complete, block.Incomplete = false, []string{"it reached its time limit of 5h30m"}
	} else {
		state.Last = now
		kept, err := json.Marshal(state)
		if err != nil {
			return result, err
		}
		result.Verdicts["drop.score"] = schema.Verdict{Status: map[bool]schema.VerdictStatus{true: schema.Pass, false: schema.Warn}[state.Before == nil], State: kept}
	}
	return result, result.SetStage("mutation", "code", block)
}

func measure(functions []schema.Function, run schema.Run) (schema.Mutation, *schema.Measurement) {
	block := schema.Mutation{Complete: true, Method: "native/fast", Engine: "native", Functions: functions}
	now := &schema.Measurement{Method: block.Method, Commit: run.Commit, Started: run.Started, LogicSurvivors: map[string]map[string]int{}, Mutants: map[string]map[string]schema.Catch{}}
	for _, function := range functions {
		block.Detected, block.Survived = block.Detected+function.Detected, block.Survived+function.Survivors()
		block.LogicSurvivors, block.Uncovered = block.LogicSurvivors+function.LogicSurvivors, block.Uncovered+function.Uncovered
		if now.Mutants[function.File] == nil {
			now.Mutants[function.File], now.LogicSurvivors[function.File] = map[string]schema.Catch{}, map[string]int{}
		}
		now.Mutants[function.File][function.Name] = schema.Catch{Caught: function.Detected, Missed: function.Survivors() + function.Uncovered}
		now.LogicSurvivors[function.File][function.Name] = function.LogicSurvivors
	}
	score := func(missed int) *float64 {
		return new(math.Round(1e4*float64(block.Detected)/float64(block.Detected+missed)) / 100)
	}
	block.Score, block.LogicScore, block.TotalScore = score(block.Survived), score(block.LogicSurvivors), score(block.Survived+block.Uncovered)
	now.Score, now.LogicScore, now.TotalScore = block.Score, block.LogicScore, block.TotalScore
	return block, now
}
