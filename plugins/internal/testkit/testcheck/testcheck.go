// Package testcheck has the checks that the tests of all plugins use.
package testcheck

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A Fataler is a test, or one example of a property.
type Fataler interface {
	Helper()
	Fatal(...any)
}

// Must ends a test at an error.
func Must(t Fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal checks a value against the one that is wanted.
func Equal[T any](t testing.TB, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// Slow skips, under -short, a test that spends its time in a real tool.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts a real tool")
	}
}
