package engine

import (
	"fmt"
	"runtime/debug"
)

// Guarded calls a plugin. Its panic becomes an error, so that the other results survive.
func Guarded[T any](call func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in cupel or a plugin: panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return call()
}
