package mutate

import (
	"context"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate/trial"
)

// readersExperiment has a job's worker run the tests that read a mutant's file as text, with the mutant both on and written.
func (x *execution) readersExperiment(job *job, mutant *Mutant) trial.Experiment {
	batches, e := x.coverage.Readers(mutant.File), trial.Experiment{Crowded: x.crowded()}
	for _, tests := range batches {
		e.Expected += x.coverage.Expected(tests)
	}
	e.Run = func(ctx context.Context, mutated bool, limit time.Duration) (run trial.Result, err error) {
		run.TestRun, err = &engine.TestRun{}, x.startWorker(job)
		for _, tests := range batches {
			if err != nil || run.Failed() {
				break
			}
			asked := x.coverage.Control(tests)
			if mutated {
				asked = x.coverage.Trial(tests)
				asked.Mutant, asked.Timeout = mutant.number, max(asked.Timeout, limit)
				err = job.woven.suite.Workspace.Write(mutant.File, []byte(mutant.source[:mutant.Start]+mutant.Replacement+mutant.source[mutant.End:]))
			}
			if err == nil {
				run, err = job.woven.run(ctx, asked)
				mutant.Took += run.Elapsed
			}
		}
		return run, err
	}
	return e
}
