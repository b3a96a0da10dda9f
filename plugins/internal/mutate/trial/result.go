// Package trial describes one run of tests, with a mutant on or without, and how long it may take.
package trial

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
)

// A Result is a run of tests with the time that it took.
type Result struct {
	*engine.TestRun
	Elapsed time.Duration
}

// Join gives the traces of several groups as one, as if they had run in turn.
func Join(traces []Result) Result {
	if len(traces) == 1 {
		return traces[0]
	}
	whole := Result{TestRun: &engine.TestRun{Startup: map[string][]int{}, Read: map[string][]string{}, Readers: map[string][]string{}}}
	for _, part := range traces {
		whole.Tests, whole.Ran, whole.Elapsed = append(whole.Tests, part.Tests...), whole.Ran+part.Ran, whole.Elapsed+part.Elapsed
		maps.Copy(whole.Startup, part.Startup)
		maps.Copy(whole.Read, part.Read)
		maps.Copy(whole.Readers, part.Readers)
		if whole.Failure == nil && part.Failed() {
			whole.Failure, whole.Output = part.Failure, part.Output
		}
	}
	return whole
}

// Failed reports whether a test failed, or the run as a whole.
func (r Result) Failed() bool {
	_, failure := r.FirstFailure()
	return failure != nil
}

// FailedBy reports whether the first failure is of a kind.
func (r Result) FailedBy(kind engine.FailureKind) bool {
	_, failure := r.FirstFailure()
	return failure != nil && failure.Kind == kind
}

// contention has the usual words for a port or a database that another process holds.
var contention = []string{
	"address already in use", "address is already in use", "eaddrinuse", "only one usage of each socket",
	"database is locked", "database table is locked", "sqlite_busy",
}

// Contended reports whether a text has such words.
func Contended(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(contention, func(words string) bool { return strings.Contains(text, words) })
}

// LooksContended reports whether the run failed with such words.
func (r Result) LooksContended() bool {
	if r.TestRun == nil {
		return false
	}
	_, failure := r.FirstFailure()
	return failure != nil && (Contended(failure.Message) || Contended(r.Output))
}

// undecided is the error of a trial that says nothing about its mutant.
type undecided struct{ error }

// Undecided marks an error as one that costs a mutant its result on this path, and does not end the run.
func Undecided(cause error) error { return undecided{cause} }

// Undecidedf is Undecided with a new error.
func Undecidedf(format string, args ...any) error { return undecided{fmt.Errorf(format, args...)} }

// IsUndecided reports whether an error comes from Undecided.
func IsUndecided(err error) bool { return errors.As(err, new(undecided)) }

// Fatal returns an error unless it comes from Undecided.
func Fatal(err error) error {
	if IsUndecided(err) {
		return nil
	}
	return err
}

// NameOf returns what a person knows a test by.
func NameOf(test *engine.TestResult) string {
	if test.Name == "" {
		return test.ID
	}
	return test.Name
}

// Brief keeps a message from growing with what a mutant makes a test print.
func Brief(message string) string {
	const limit = 400
	if message = strings.TrimSpace(message); len(message) > limit {
		message = message[:limit] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(message, ""))
}
