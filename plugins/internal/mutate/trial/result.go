// Package trial describes one run of tests, with a mutant on or without, and how long it may take.
package trial

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
)

// A Result is a run of tests with the time that it took.
type Result struct {
	*engine.TestRun
	Elapsed time.Duration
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

// Contended matches the usual words for a port or a database that another process holds.
var Contended = regexp.MustCompile(`(?i)address (is )?already in use|EADDRINUSE|only one usage of each socket|database (table )?is locked|SQLITE_BUSY`)

// LooksContended reports whether the run failed with such words.
func (r Result) LooksContended() bool {
	if r.TestRun == nil {
		return false
	}
	_, failure := r.FirstFailure()
	return failure != nil && (Contended.MatchString(failure.Message) || Contended.MatchString(r.Output))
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
