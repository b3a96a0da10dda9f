package gofuzz

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/internal/testoutput/lines"
)

func (f *fuzzer) Replay(ctx context.Context, input []byte) (*fuzz.Failure, error) {
	if err := f.job.Suite.Workspace.Write(path.Join(f.job.Target.SeedFolder, replayName), input); err != nil {
		return nil, err
	}
	defer os.Remove(filepath.Join(f.seeds, replayName))
	// The test's timeout is for a target that package watch does not see.
	spec := f.command(f.job.Timeout, "-test.v", "-test.run=^"+f.name+"$/^"+replayName+"$", "-test.timeout="+(f.job.Timeout+grace/4).String())
	run, err := process.Run(ctx, spec)
	_, output, started := strings.Cut(run.Output, "=== RUN   "+f.name+"/"+replayName)
	switch {
	case err != nil:
		return nil, err
	case !started:
		return nil, fmt.Errorf("the target did not run the input:\n%s", process.Tail(run.Output, 20))
	case run.ExitCode == 0:
		return nil, nil
	}
	return explain(f.job.Suite.Workspace, output), nil
}

// Minimize gives the fuzzer a corpus of this one input, which it finds to fail.
func (f *fuzzer) Minimize(ctx context.Context, input []byte, _ fuzz.Failure) ([]byte, error) {
	corpus := filepath.Join(f.job.Suite.Workspace.Scratch, "minimize", f.name)
	defer os.RemoveAll(corpus)
	if err := errors.Join(os.MkdirAll(corpus, 0o700), os.WriteFile(filepath.Join(corpus, replayName), input, 0o600)); err != nil {
		return nil, err
	}
	var log progress
	spec := f.fuzzCommand(corpus, 2*minimizeTime, (2 * minimizeTime).String(), minimizeTime.String())
	spec.Tee = &lines.Writer{Each: log.read}
	if _, err := process.Run(ctx, spec); err != nil || !log.minimized || log.written == "" {
		return nil, err
	}
	return f.takeWritten(log.written)
}

// takeWritten removes a failing input from among the seeds, where the fuzzer puts it.
func (f *fuzzer) takeWritten(name string) ([]byte, error) {
	file := filepath.Join(f.seeds, name)
	defer os.Remove(file)
	return os.ReadFile(file)
}
