// Package libfuzzer drives programs that have libFuzzer inside.
package libfuzzer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/lines"
)

// grace is what a process gets beyond its limits, to start and to load its corpus.
const grace = 5 * time.Minute

// A Fuzzer is a fuzz.Fuzzer for one program.
type Fuzzer struct {
	Job fuzz.Job
	// Fuzzing starts the target, and Replaying does so for inputs that are given.
	// libFuzzer's arguments are added to both.
	Fuzzing, Replaying process.Spec
	// Explain reads the language's own account of an error, and returns nil where
	// the output has none.
	Explain func(output string) *fuzz.Failure
}

// An attempt is one run of the program.
type attempt struct {
	process.Result
	fuzz.Round
	// started says that libFuzzer began, loaded that it has run the whole corpus,
	// and saved that it wrote a failing Input.
	started, loaded, saved bool
	began                  time.Time
}

// Fuzz implements fuzz.Fuzzer.
func (f *Fuzzer) Fuzz(ctx context.Context, corpus string, limit time.Duration) (fuzz.Round, error) {
	// libFuzzer stops once the whole seconds exceed this, and takes 0 for no limit.
	seconds := max(int(limit.Round(time.Second).Seconds())-1, 1)
	flags := []string{fmt.Sprint("-max_total_time=", seconds), "-print_final_stats=1"}
	if seed := f.Job.Seed; seed != nil {
		flags = append(flags, fmt.Sprint("-seed=", *seed%(math.MaxInt32-1)+1))
	}
	if dictionary, found := f.dictionary(); found {
		flags = append(flags, "-dict="+dictionary)
	}
	// New inputs go to the first folder.
	run, err := f.run(ctx, f.Fuzzing, limit, flags, append([]string{corpus}, f.seedFolders()...)...)
	switch {
	case err != nil:
		return run.Round, err
	case run.saved:
		run.Failure = f.failure(run)
	case run.ExitCode != 0 || !run.started:
		return run.Round, run.problem()
	case run.Coverage == 0:
		return run.Round, errors.New("no code is instrumented, so the fuzzer had nothing to guide it")
	}
	return run.Round, nil
}

// Replay implements fuzz.Fuzzer.
func (f *Fuzzer) Replay(ctx context.Context, input []byte) (*fuzz.Failure, error) {
	file := filepath.Join(f.Job.Suite.Workspace.Scratch, "input")
	if err := os.WriteFile(file, input, 0o600); err != nil {
		return nil, err
	}
	run, err := f.run(ctx, f.Replaying, 0, nil, file)
	switch {
	case err != nil:
		return nil, err
	case !run.started:
		return nil, run.problem()
	case run.ExitCode == 0:
		return nil, nil
	}
	return f.failure(run), nil
}

func (f *Fuzzer) run(ctx context.Context, spec process.Spec, limit time.Duration, flags []string, inputs ...string) (attempt, error) {
	var run attempt
	artifact := filepath.Join(f.Job.Suite.Workspace.Scratch, "artifact")
	defer os.Remove(artifact)
	spec.Args = slices.Concat(spec.Args, flags, f.Job.Args, []string{
		fmt.Sprint("-timeout=", math.Ceil(f.Job.Timeout.Seconds())),
		fmt.Sprint("-rss_limit_mb=", max(f.Job.Memory>>20, 1)),
		"-exact_artifact_path=" + artifact,
		// It would write an input that is only slow to that path too.
		fmt.Sprint("-report_slow_units=", math.MaxInt32),
	}, inputs)
	spec.Timeout = limit + 2*f.Job.Timeout + grace
	spec.Memory = process.Unlimited
	spec.Tee = &lines.Writer{Each: run.read}
	result, err := process.Run(ctx, spec)
	if run.Result = result; run.started {
		run.Time = time.Since(run.began)
	}
	if err != nil {
		return run, err
	}
	run.Input, err = os.ReadFile(artifact)
	run.saved = err == nil && run.ExitCode != 0
	return run, nil
}

func (a attempt) problem() error {
	what := fmt.Sprintf("the fuzzer exited %d without naming an input", a.ExitCode)
	switch {
	case a.TimedOut:
		what = "the fuzzer did not stop when its time was over"
	case !a.started:
		what = "it did not start fuzzing"
	}
	return errors.New(strings.TrimSuffix(what+":\n"+process.Tail(a.Output, 20), ":\n"))
}
