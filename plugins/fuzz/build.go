package fuzz

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/cupel/cupel/engine"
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
	return guarded{fuzzer, job}, err
}

// guarded is a Fuzzer that has its services and its sandbox, and whose failures read the same for all engines and workspaces.
type guarded struct {
	Fuzzer
	job Job
}

func (g guarded) Fuzz(ctx context.Context, corpus string, limit time.Duration) (round Round, err error) {
	g.job.Suite.Allow(corpus)
	err = g.job.Suite.Fit(ctx, engine.Never, func() (_ string, err error) {
		round, err = g.Fuzzer.Fuzz(ctx, corpus, limit)
		return "", err
	})
	g.reword(round.Failure)
	return round, err
}

func (g guarded) Replay(ctx context.Context, input []byte) (failure *Failure, err error) {
	err = g.job.Suite.Fit(ctx, engine.Never, func() (_ string, err error) {
		failure, err = g.Fuzzer.Replay(ctx, input)
		return "", err
	})
	if errors.As(err, new(*engine.Refusal)) {
		return nil, err
	}
	g.reword(failure)
	return failure, err
}

func (g guarded) reword(failure *Failure) {
	switch {
	case failure == nil:
		return
	case failure.Message != "":
	case failure.Kind == schema.FindingTimeout:
		failure.Message = "one input passed the time limit"
	case failure.Kind == schema.FindingMemory:
		failure.Message = fmt.Sprintf("the process needed more than %s", humanize.IBytes(uint64(g.job.Memory)))
	}
	dir := g.job.Suite.Workspace.Dir + string(filepath.Separator)
	relative := strings.NewReplacer("file://"+filepath.ToSlash(dir), "", dir, "", filepath.ToSlash(dir), "")
	failure.Message, failure.Output = relative.Replace(failure.Message), relative.Replace(failure.Output)
}
