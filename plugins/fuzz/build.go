package fuzz

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

func (b *block) build(ctx context.Context, one target, workspace *world.Workspace) (Fuzzer, error) {
	job := Job{
		Suite:   b.call.Suite(one.test, workspace),
		Target:  one.Target,
		Timeout: b.Timeout.Duration,
		Memory:  b.Memory,
		Args:    b.Args,
		Seed:    b.call.Seed,
	}
	fuzzer, err := one.engine.Build(ctx, job)
	return worded{fuzzer, job}, err
}

// worded is a Fuzzer whose failures read the same for all engines and workspaces.
type worded struct {
	Fuzzer
	job Job
}

func (w worded) Fuzz(ctx context.Context, corpus string, limit time.Duration) (Round, error) {
	round, err := w.Fuzzer.Fuzz(ctx, corpus, limit)
	w.reword(round.Failure)
	return round, err
}

func (w worded) Replay(ctx context.Context, input []byte) (*Failure, error) {
	failure, err := w.Fuzzer.Replay(ctx, input)
	w.reword(failure)
	return failure, err
}

func (w worded) reword(failure *Failure) {
	switch {
	case failure == nil:
		return
	case failure.Message != "":
	case failure.Kind == schema.FindingTimeout:
		failure.Message = "one input passed the time limit"
	case failure.Kind == schema.FindingMemory:
		failure.Message = fmt.Sprintf("the process needed more than %s", humanize.IBytes(uint64(w.job.Memory)))
	}
	dir := w.job.Suite.Workspace.Dir + string(filepath.Separator)
	relative := strings.NewReplacer("file://"+filepath.ToSlash(dir), "", dir, "", filepath.ToSlash(dir), "")
	failure.Message, failure.Output = relative.Replace(failure.Message), relative.Replace(failure.Output)
}
