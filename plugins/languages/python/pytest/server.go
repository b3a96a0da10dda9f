package pytest

import (
	"context"
	"errors"
	"os"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/worker/warm"
)

// A server is a pytest process that forks for each trial.
type server struct {
	*launch
	warm.Worker
	// answered is set once it has run a trial.
	answered bool
}

// server returns the worker's server with a role. Its first trial starts it.
func (w *worker) server(ctx context.Context, as role, survey *survey) (*server, error) {
	if w.servers[as] == nil {
		l, err := w.newLaunch(ctx)
		if err != nil {
			return nil, err
		}
		if err := l.ask(request{Role: as, FailFast: true, Modules: survey.Modules, Patterns: survey.Patterns, Deselected: survey.Deselected}); err != nil {
			return nil, err
		}
		w.servers[as] = &server{launch: l, Worker: warm.Worker{Spec: l.command(), Detail: func(trial engine.Trial) any { return w.direct && !trial.Trace }}}
	}
	return w.servers[as], nil
}

// run reads the result from the log, where the server adds how the fork ended.
func (s *server) run(ctx context.Context, trial engine.Trial) (*record, error) {
	if err := os.Truncate(s.file("events"), 0); err != nil {
		return nil, err
	}
	if _, err := s.Run(ctx, trial); err != nil {
		return nil, err
	}
	s.answered = true
	record, err := s.readRecord()
	if err != nil {
		return nil, err
	}
	if record.exit == nil {
		return nil, errors.New("pytest stopped answering")
	}
	record.end(*record.exit, true)
	return record, nil
}
