package gofuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/lines"
)

const (
	// longestInput is when Go's fuzzer itself ends a worker.
	longestInput = 10 * time.Second
	// grace is what a process gets beyond its limits, for TestMain and the like.
	grace        = 2 * time.Minute
	minimizeTime = 10 * time.Second
	replayName   = "cupel-replay"
)

var errNoInput = errors.New("it ran no input")

// A fuzzer is a test binary, with one of its targets chosen.
type fuzzer struct {
	job     fuzz.Job
	program process.Spec
	// name is the function's, seeds is its folder in testdata, and record is the
	// file of package watch.
	name, seeds, record string
}

func newFuzzer(job fuzz.Job, program process.Spec) *fuzzer {
	job.Timeout = min(job.Timeout, longestInput)
	workspace := job.Suite.Workspace
	f := &fuzzer{
		job: job, program: program, name: path.Base(job.Target.ID),
		seeds: filepath.Join(workspace.Dir, job.Target.SeedFolder), record: filepath.Join(workspace.Scratch, "input"),
	}
	f.program.Memory = uint64(job.Memory)
	f.program.Env = append(program.Env, "CUPEL_FUZZ_RECORD="+f.record, "CUPEL_FUZZ_TIMEOUT="+job.Timeout.String())
	return f
}

func (f *fuzzer) command(limit time.Duration, args ...string) process.Spec {
	spec := f.program
	spec.Args, spec.Env = slices.Concat(spec.Args, args), slices.Clip(spec.Env)
	spec.Timeout = limit + grace
	return spec
}

// fuzzCommand takes each amount as a time, or as a count such as 20x.
func (f *fuzzer) fuzzCommand(corpus string, limit time.Duration, fuzzing, minimizing string) process.Spec {
	return f.command(limit, "-test.run=^$", "-test.fuzz=^"+f.name+"$", "-test.parallel=1",
		"-test.fuzzcachedir="+filepath.Dir(corpus), "-test.fuzztime="+fuzzing, "-test.fuzzminimizetime="+minimizing)
}

func (f *fuzzer) Fuzz(ctx context.Context, corpus string, limit time.Duration) (fuzz.Round, error) {
	var log progress
	round, err := f.fuzzFor(ctx, corpus, limit, limit.String(), &log)
	if !errors.Is(err, errNoInput) || !log.began {
		return round, err
	}
	// The time ended before the corpus did. As with libFuzzer, all of it runs.
	again, err := f.fuzzFor(ctx, corpus, limit, fmt.Sprintf("%dx", log.corpus+1), &progress{})
	again.Time += round.Time
	return again, err
}

func (f *fuzzer) fuzzFor(ctx context.Context, corpus string, limit time.Duration, amount string, log *progress) (fuzz.Round, error) {
	_, _ = os.Remove(f.record), os.Remove(f.record+".runs")
	// The fuzzer minimises each input with new coverage too, by default for up to a
	// minute, and tries nothing new meanwhile.
	spec := f.fuzzCommand(corpus, limit, amount, "20x")
	for _, arg := range f.job.Args {
		spec.Args = append(spec.Args, testFlag.ReplaceAllString(arg, "-test.$1"))
	}
	// Only the debugging output counts coverage.
	spec.Env = append(spec.Env, "GODEBUG="+strings.TrimPrefix(process.Getenv(spec.Env, "GODEBUG")+",fuzzdebug=1", ","))
	spec.Tee = &lines.Writer{Each: log.read}
	run, err := process.Run(ctx, spec)
	if log.Time = run.Duration; err != nil {
		return log.Round, err
	}
	if count, err := os.ReadFile(f.record + ".runs"); err == nil {
		log.Runs, _ = strconv.ParseInt(string(count), 10, 64)
	}
	output := withoutProgress(run.Output)
	switch {
	case log.failedSeed != "":
		log.Input, err = f.seed(ctx, log.failedSeed)
	case log.written != "":
		log.Input, err = f.takeWritten(log.written)
	// The fuzzer sometimes takes the end of its own time for a failure.
	case run.ExitCode != 0 && !endedOnTime.MatchString(run.Output):
		return log.Round, fmt.Errorf("the fuzzer stopped without naming an input:\n%s", process.Tail(output, 20))
	default:
		return f.checkUnfinished(ctx, log.Round, output)
	}
	if err != nil {
		return log.Round, fmt.Errorf("an input failed, and is lost (%w):\n%s", err, process.Tail(output, 20))
	}
	log.Failure = explain(f.job.Suite.Workspace, output)
	return log.Round, nil
}

// checkUnfinished replays an input that was still running at the end, which Go's
// fuzzer passes over.
func (f *fuzzer) checkUnfinished(ctx context.Context, round fuzz.Round, output string) (fuzz.Round, error) {
	input, err := os.ReadFile(f.record)
	if err == nil && len(input) > 0 {
		round.Input = input
		if round.Failure, err = f.Replay(ctx, input); err != nil || round.Failure != nil {
			return round, err
		}
	}
	if round.Runs == 0 {
		return round, fmt.Errorf("%w\n%s", errNoInput, process.Tail(output, 20))
	}
	return round, nil
}

// seed returns the content of a seed, which is a file or a call of f.Add.
func (f *fuzzer) seed(ctx context.Context, name string) ([]byte, error) {
	if content, err := os.ReadFile(filepath.Join(f.seeds, name)); err == nil {
		return content, nil
	}
	spec := f.command(0, "-test.run=^"+f.name+"$/^"+name+"$", "-test.timeout="+f.job.Timeout.String())
	spec.Env = append(spec.Env, "CUPEL_FUZZ_RECORD_ALWAYS=1")
	if _, err := process.Run(ctx, spec); err != nil {
		return nil, err
	}
	return os.ReadFile(f.record)
}
